//! A running server, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value as Json, json};

use crate::desk::Desk;

pub struct Server {
    pub child: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
    /// How each path begins: nothing, or a seat's `/seat/TOKEN`.
    pub root: String,
    /// Those of all the seats, if there are invitations.
    pub roots: Vec<String>,
}

pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(desk: &Desk, args: &str) -> Self {
        let mut command = desk.command(&format!("serve {args} --port 0"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut printed = BufReader::with_capacity(1 << 16, child.stdout.take().unwrap());
        let mut line = String::new();
        printed.read_line(&mut line).unwrap();
        // The links come in one write.
        line += &String::from_utf8_lossy(printed.buffer());
        let addresses: Vec<&str> = line.lines().filter_map(|line| Some(line.split_once("http://")?.1)).collect();
        let host = addresses.first().and_then(|address| address.split('/').next()).unwrap_or_default().to_string();
        let roots: Vec<String> =
            addresses.iter().map(|address| address[host.len()..].trim_end_matches('/').to_string()).collect();
        let server = Self { child, host, root: roots.first().cloned().unwrap_or_default(), roots };
        assert!(server.host.starts_with("127.0.0.1:"), "serve {args} said: {line}");
        server
    }

    /// From now on it asks as the person with that link.
    pub fn sit(&mut self, link: usize) -> &Self {
        self.root.clone_from(&self.roots[link]);
        self
    }

    /// `headers` come each with its line end, and must include the host.
    pub fn send(&self, method_and_path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request = format!(
            "{method_and_path} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn request(&self, method_and_path: &str, headers: &str, body: &str) -> Response {
        let (mut stream, mut text) = (self.send(method_and_path, headers, body), String::new());
        // A server that refuses a body unread may reset the connection once it has answered.
        let _ = stream.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.to_string(), body: body.to_string() }
    }

    pub fn get(&self, path: &str) -> Response {
        self.request(&format!("GET {path}"), &format!("Host: {}\r\n", self.host), "")
    }

    pub fn json_headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\n", self.host)
    }

    pub fn post(&self, body: &str) -> Response {
        self.request(&format!("POST {}/table", self.root), &self.json_headers(), body)
    }

    #[track_caller]
    pub fn ask(&self, command: Json) -> Json {
        let response = self.post(&command.to_string());
        assert_eq!(response.status, 200, "{command}: {}", response.body);
        serde_json::from_str(&response.body).unwrap()
    }

    /// A command that takes nothing more.
    #[track_caller]
    pub fn act(&self, command: &str) -> Json {
        self.ask(json!({ "do": command }))
    }

    #[track_caller]
    pub fn play(&self, text: &str) -> Json {
        self.ask(json!({ "do": "play", "move": text }))
    }

    #[track_caller]
    pub fn refused(&self, command: Json) -> String {
        let response = self.post(&command.to_string());
        assert_eq!(response.status, 400, "{command}: {}", response.body);
        response.body
    }

    /// Does whatever the table waits for, making one of the legal moves for a person.
    pub fn go_on(&self, table: &Json) -> Option<Json> {
        match table["waiting"].as_str().unwrap() {
            "you" => {
                let moves = table["moves"].as_array().unwrap();
                let number = table["version"].as_u64().unwrap() as usize * 7 % moves.len();
                Some(self.play(moves[number]["text"].as_str().unwrap()))
            }
            "bot" | "cover" => Some(self.act("advance")),
            "handover" => Some(self.act("uncover")),
            _ => None,
        }
    }

    /// The table now, and after each of so many further commands.
    pub fn tables(&self, commands: usize) -> Vec<Json> {
        let mut tables = vec![self.act("look")];
        for _ in 0..commands {
            tables.extend(self.go_on(&tables[tables.len() - 1]));
        }
        tables
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The names of the cards in a place, with `?` for a back.
pub fn names(piles: &Json, place: &str) -> Vec<String> {
    let cards = piles[place].as_array().into_iter().flatten();
    cards.map(|card| card["name"].as_str().unwrap_or("?").to_string()).collect()
}
