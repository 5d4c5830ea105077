//! Speaks to `houserule lsp` as an editor would. In a text, `¶` is the cursor.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::Message;
use serde_json::{Value as Json, json};

use crate::desk::Desk;

pub struct Editor<'a> {
    desk: &'a Desk,
    server: Child,
    output: BufReader<ChildStdout>,
    pub notices: Vec<lsp_server::Notification>,
    pub text: String,
    name: String,
    cursor: Json,
    version: i32,
}

impl<'a> Editor<'a> {
    pub fn start(desk: &'a Desk) -> Self {
        let mut server = desk.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (notices, text, name, cursor, version)) =
            (BufReader::new(server.stdout.take().unwrap()), Default::default());
        let mut editor = Self { desk, server, output, notices, text, name, cursor, version };
        editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        editor.send(json!({ "method": "initialized", "params": {} }));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        lsp_types::Uri::from_file_path(self.desk.path(name)).unwrap().to_string()
    }

    pub fn send(&mut self, message: Json) {
        let text = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Json) -> Result<Json, String> {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        loop {
            if let Some(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn receive(&mut self) -> Option<lsp_server::Response> {
        match Message::read(&mut self.output).unwrap().expect("the server is running") {
            Message::Response(response) => return Some(response),
            Message::Notification(notice) => self.notices.push(notice),
            Message::Request(request) => panic!("{request:?}"),
        }
        None
    }

    /// Opens that file with this text, or changes it to that. Nothing is saved.
    pub fn edit(&mut self, name: &str, marked: &str) -> &mut Self {
        let before: Vec<&str> = marked.split('¶').next().unwrap().split('\n').collect();
        self.cursor = json!({ "line": before.len() - 1, "character": before[before.len() - 1].encode_utf16().count() });
        (self.text, self.version) = (marked.replace('¶', ""), self.version + 1);
        let document =
            json!({ "uri": self.uri(name), "version": self.version, "languageId": "houserule", "text": self.text });
        let method = if self.name == name { "textDocument/didChange" } else { "textDocument/didOpen" };
        self.send(json!({ "method": method, "params": { "textDocument": document, "contentChanges": [{ "text": self.text }] } }));
        self.name = name.to_string();
        self
    }

    pub fn try_ask(&mut self, method: &str, new_name: &str) -> Result<Json, String> {
        let params = json!({
            "textDocument": { "uri": self.uri(&self.name) }, "position": self.cursor, "newName": new_name,
            "range": { "start": self.cursor, "end": self.cursor }, "options": { "tabSize": 2, "insertSpaces": true },
            "context": { "triggerKind": 1, "includeDeclaration": true, "diagnostics": [] },
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str) -> Json {
        self.try_ask(method, "").unwrap()
    }

    /// Those of the text as it is now: after the quick checks for 1, and after the slow ones for 2.
    pub fn diagnostics(&mut self, stage: usize) -> Vec<Json> {
        loop {
            let mut current = self.notices.iter().filter(|notice| notice.params["version"] == self.version);
            if let Some(notice) = current.nth(stage - 1) {
                return notice.params["diagnostics"].as_array().unwrap().clone();
            }
            self.receive();
        }
    }

    /// The labels, in the order in which they are shown.
    pub fn completions(&mut self) -> Vec<String> {
        let mut items = self.ask("completion").as_array().unwrap().clone();
        items.sort_by_key(|item| item["sortText"].to_string());
        items.iter().map(|item| item["label"].as_str().unwrap().to_string()).collect()
    }

    pub fn quit(mut self) -> Option<i32> {
        self.request("shutdown", Json::Null).unwrap();
        self.send(json!({ "method": "exit" }));
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn offset(text: &str, position: &Json) -> usize {
    let [line, units] = ["line", "character"].map(|field| position[field].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start + String::from_utf16(&text[start..].encode_utf16().take(units).collect::<Vec<_>>()).unwrap().len()
}

pub fn marked<'t>(text: &'t str, range: &Json) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn edited(text: &str, edits: &Json) -> String {
    let mut changed = text.to_string();
    for edit in edits.as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|end| offset(text, &edit["range"][end]));
        changed.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    changed
}
