//! The way into the room. With invitations, only a request under a seat's link gets through.

use std::sync::mpsc::SyncSender;

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use tokio::sync::{oneshot, watch};

use super::guard::refuse;
use crate::web::links::Links;
use crate::web::room::Room;
use crate::web::room::window::Caller;

type Job = Box<dyn FnOnce(&mut Room) + Send>;

#[derive(Clone)]
pub struct Door {
    pub queue: SyncSender<Job>,
    pub revisions: watch::Receiver<u64>,
    pub links: Option<Links>,
}

/// Whoever has been let in.
#[derive(Clone)]
pub struct Visitor {
    pub door: Door,
    token: Option<String>,
}

/// A wrong link and an old one are answered alike.
pub fn not_found() -> Response {
    refuse(StatusCode::NOT_FOUND, "there is no such page")
}

pub fn busy() -> Response {
    refuse(StatusCode::SERVICE_UNAVAILABLE, "the table is busy")
}

impl FromRequestParts<Door> for Visitor {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, door: &Door) -> Result<Self, Response> {
        let named = RawPathParams::from_request_parts(parts, door).await.map_err(|_| not_found())?;
        let token = named.iter().find(|(name, _)| *name == "token").map(|(_, token)| token.to_string());
        Some(Self { door: door.clone(), token }).filter(|visitor| visitor.caller().is_some()).ok_or_else(not_found)
    }
}

impl Visitor {
    /// Nobody, once the link has been taken away.
    pub fn caller(&self) -> Option<Caller> {
        match (&self.door.links, &self.token) {
            (None, None) => Some(Caller::Screen),
            (Some(links), Some(token)) => links.seat_of(token).map(Caller::Seat),
            _ => None,
        }
    }

    pub async fn in_turn<T: Send + 'static>(
        self,
        work: impl FnOnce(&mut Room, Caller) -> T + Send + 'static,
    ) -> Result<T, Box<Response>> {
        let ((sender, answer), queue) = (oneshot::channel(), self.door.queue.clone());
        let job = move |room: &mut Room| {
            // Nobody is waiting for a request that timed out or was given up.
            if !sender.is_closed() {
                let _ = sender.send(self.caller().map(|caller| work(room, caller)));
            }
        };
        // A job that finds the queue full is dropped, and its sender with it.
        drop(queue.try_send(Box::new(job)));
        answer.await.map_err(|_| busy())?.ok_or_else(|| not_found().into())
    }
}
