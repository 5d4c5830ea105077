//! The server. Requests wait in a short queue for the room, which takes them one at a time.

mod connections;
mod door;
mod guard;
mod routes;

use std::io;
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::middleware;
use tokio::sync::watch;

use super::room::Room;
use crate::limits;
use connections::accept_all;
use door::Door;
use guard::{Site, guard};

/// How soon the room is tended again, and how soon while a bot thinks.
const IDLE: Duration = Duration::from_millis(100);
const EAGER: Duration = Duration::from_millis(5);

/// Answers requests until `stop` is set.
pub fn serve(listener: TcpListener, room: &mut Room, stop: &AtomicBool) -> io::Result<()> {
    let ((queue, jobs), (herald, revisions)) =
        (mpsc::sync_channel(limits::WAITING_REQUESTS), watch::channel(room.revision()));
    let door = Door { queue, revisions, links: room.invitation().map(|invitation| invitation.links.clone()) };
    let network = listen(listener, door, Duration::from_secs(limits::REQUEST_SECONDS))?;
    while !stop.load(Ordering::Relaxed) {
        let wait = if room.tend() { EAGER } else { IDLE };
        herald.send_if_modified(|told| std::mem::replace(told, room.revision()) != room.revision());
        match jobs.recv_timeout(wait) {
            Ok(job) => job(room),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return network.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
    }
    Ok(())
}

/// Starts the thread that takes requests and puts them in the queue.
fn listen(listener: TcpListener, door: Door, timeout: Duration) -> io::Result<JoinHandle<io::Result<()>>> {
    let origin = door.links.as_ref().map(|links| links.origin().to_string());
    let site = Site { port: listener.local_addr()?.port(), origin, timeout };
    let routes = routes::all(door)
        .layer(DefaultBodyLimit::max(limits::REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(site, guard));
    listener.set_nonblocking(true)?;
    // Hints and the like have threads of their own, and the compiler's recursion can come into them.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(limits::PARSER_STACK_BYTES)
        .enable_all()
        .build()?;
    std::thread::Builder::new().spawn(move || {
        runtime.block_on(async { accept_all(tokio::net::TcpListener::from_std(listener)?, routes, timeout).await })
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{Ipv4Addr, TcpStream};

    use super::*;

    /// Sends each part after a pause, to a table that never answers. Gives what comes back before the connection closes.
    fn exchange(timeout: Duration, pause: Duration, parts: &[&str]) -> String {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (host, (queue, _)) = (listener.local_addr().unwrap(), mpsc::sync_channel(1));
        listen(listener, Door { queue, revisions: watch::channel(0).1, links: None }, timeout).unwrap();
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        for part in parts {
            std::thread::sleep(pause);
            let _ = stream.write_all(part.replace("HOST", &format!("Host: {host}\r\n")).as_bytes());
        }
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let closed = stream.read_to_string(&mut reply).map_err(|error| error.kind());
        assert!(matches!(closed, Ok(_) | Err(io::ErrorKind::ConnectionReset)), "{parts:?} is kept open");
        reply
    }

    const POST: &str = "POST /table HTTP/1.1\r\nHOSTContent-Type: application/json\r\n";

    #[test]
    fn a_half_sent_request_is_cut_off() {
        for (request, status) in [
            (String::new(), ""),
            ("GET /ta".into(), ""),
            (POST.into(), ""),
            (format!("{POST}Content-Length: 13\r\n\r\n{{\"do\":"), "408"),
            (format!("{POST}Transfer-Encoding: chunked\r\n\r\n1\r\n{{\r\n"), "408"),
            ("GET / HTTP/1.1\r\nHOSTContent-Length: 13\r\n\r\n{".into(), "200"),
            ("GET / HTTP/1.1\r\nHOST\r\nGET /ta".into(), "200"),
        ] {
            let reply = exchange(Duration::from_millis(500), Duration::ZERO, &[&request]);
            assert_eq!(reply.get(9..12).unwrap_or_default(), status, "{request:?}");
        }
    }

    /// Whole and in time, it would be told that the table is busy.
    #[test]
    fn headers_and_body_share_one_timeout() {
        let parts = [&format!("{POST}Content-Length: 13\r\n\r\n"), r#"{"do":"poll"}"#];
        let reply = exchange(Duration::from_millis(900), Duration::from_millis(700), &parts);
        assert!(reply.is_empty() || reply.starts_with("HTTP/1.1 408"), "{reply}");
    }
}
