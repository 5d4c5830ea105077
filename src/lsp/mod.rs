//! The language server.

mod completion;
mod hover;
mod names;
mod outline;
mod parts;
mod project;
mod rename;
mod reports;
mod requests;
mod server;
mod text;
mod transport;
mod workspace;

use lsp_server::{Connection, Message};
use serde_json::json;

use crate::diagnostic::Problems;
use crate::stack;
pub use server::Server;
pub use workspace::Workspace;

/// Serves one editor on standard input and output. Gives whether it said goodbye.
pub fn serve() -> anyhow::Result<bool> {
    let (connection, threads) = transport::stdio();
    match stack::for_compiling(move || converse(&connection)).map_err(Problems::from)? {
        Ok(was_shut_down) => Ok(threads.join().map(|()| was_shut_down)?),
        Err(error) if error.channel_is_disconnected() => Ok(threads.join().map(|()| false)?),
        Err(error) => Err(error.into()),
    }
}

fn converse(connection: &Connection) -> Result<bool, lsp_server::ProtocolError> {
    let (id, _) = connection.initialize_start()?;
    let about = json!({ "name": "houserule", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": server::capabilities(), "serverInfo": about }))?;
    let sender = connection.sender.clone();
    let mut server = Server::new(Workspace::default(), Box::new(move |message| drop(sender.send(message))));
    loop {
        // Keystrokes that have piled up are taken in together, and checked once.
        let message = match connection.receiver.try_recv() {
            Ok(message) => message,
            Err(_) if server.report_next() => continue,
            Err(_) if let Ok(message) = connection.receiver.recv() => message,
            Err(_) => return Ok(false),
        };
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(true),
            Message::Notification(notice) if notice.method == "exit" => return Ok(false),
            message => server.handle(message),
        }
    }
}
