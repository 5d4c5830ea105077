//! Messages on standard input and output. The library would set aside whatever length a header claims, so that is looked at first.

use std::io::{self, BufRead, Read};
use std::thread::{self, JoinHandle};

use lsp_server::{Connection, Message};

use crate::limits::EDITOR_MESSAGE_BYTES;

const MOST_HEADER_BYTES: u64 = 4 << 10;

pub struct Threads([JoinHandle<io::Result<()>>; 2]);

pub fn stdio() -> (Connection, Threads) {
    let (own, Connection { sender, receiver }) = Connection::memory();
    let reader = thread::spawn(move || {
        while let Some(message) = read(&mut io::stdin().lock())? {
            let is_last = matches!(&message, Message::Notification(notice) if notice.method == "exit");
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
        Ok(())
    });
    let writer =
        thread::spawn(move || receiver.into_iter().try_for_each(|message| message.write(&mut io::stdout().lock())));
    (own, Threads([writer, reader]))
}

impl Threads {
    /// Waits until all has been written, and the input has ended or said `exit`.
    pub fn join(self) -> io::Result<()> {
        self.0.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let (mut header, mut start) = (String::new(), input.by_ref().take(MOST_HEADER_BYTES));
    while !header.ends_with("\n\r\n") && start.read_line(&mut header)? > 0 {}
    let mut lengths = header.lines().filter_map(|line| line.split_once(": ")?.1.parse::<usize>().ok());
    if start.limit() == 0 || lengths.any(|length| length > EDITOR_MESSAGE_BYTES) {
        return Err(io::Error::other(format!(
            "a message from the editor can have at most {EDITOR_MESSAGE_BYTES} bytes"
        )));
    }
    Message::read(&mut header.as_bytes().chain(input))
}
