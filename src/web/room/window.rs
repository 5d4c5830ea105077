//! One page's side of the table: whose cards it shows, and what its user has chosen for themselves.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::screen::Screen;
use crate::model::PlayerId;
use crate::session::{Bookmark, Session};

/// Who a request is from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caller {
    /// Whoever is at the one screen of a table without invitations.
    Screen,
    Seat(PlayerId),
}

pub struct Window {
    pub screen: Screen,
    /// The same game at an earlier move.
    pub review: Option<Session>,
    pub remember: bool,
    /// Where the game stood when it was last sent here.
    pub last_sent: Option<Bookmark>,
    /// The faces that it has been shown. It can fetch no other's drawing or picture.
    pub faces_shown: BTreeSet<usize>,
    /// Each question that is being worked out for it holds a clone.
    pub questions: Arc<()>,
}

impl Window {
    pub fn new(screen: Screen, remember: bool) -> Self {
        let (review, last_sent, faces_shown, questions) = Default::default();
        Self { screen, review, remember, last_sent, faces_shown, questions }
    }
}
