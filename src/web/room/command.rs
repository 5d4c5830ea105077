//! What the page may ask for, and how a request can fail.

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Problems};

#[derive(Deserialize)]
pub struct Request {
    /// The version of the table that the page shows. A request made at an older one is refused.
    pub version: Option<u64>,
    #[serde(flatten)]
    pub command: Command,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
pub enum Command {
    Look {},
    /// Just the version, and the progress of a comparison.
    Poll {},
    /// The table, with what has happened since this seat last had it to be played out.
    Follow {},
    Play {
        r#move: String,
    },
    /// Has a bot move, or hides the cards because another person is to move.
    Advance {},
    /// The person to move has the screen to themselves.
    Uncover {},
    Undo {},
    /// Answers another's request to go back, or withdraws one's own.
    Consent {
        agree: bool,
    },
    Deal {},
    /// Gives a seat a new link, and so shuts out whoever has the old one.
    Relink {
        player: usize,
    },
    Seat {
        player: usize,
        who: String,
    },
    House {
        name: String,
        on: bool,
    },
    Set {
        name: String,
        value: String,
    },
    Remember {
        on: bool,
    },
    /// Shows the table after so many moves, or as it is now.
    Review {
        moves: Option<usize>,
    },
    /// Plays on from the position under review.
    Branch {},
    Preview {
        r#move: String,
    },
    Hint {},
    Example {},
    Save {},
    /// The drawings of some cards that this seat has been shown.
    Faces {
        names: Vec<String>,
    },
    Rulebook {},
    Explain {
        action: Option<String>,
        effect: Option<String>,
    },
    Compare {
        bots: Option<String>,
    },
    /// Stops the comparison.
    Cancel {},
}

impl Command {
    pub fn is_for_the_host(&self) -> bool {
        use Command::*;
        match self {
            Deal {} | Relink { .. } | Seat { .. } | House { .. } | Set { .. } | Branch {} => true,
            Example {} | Save {} | Compare { .. } | Cancel {} => true,
            Look {} | Poll {} | Follow {} | Play { .. } | Advance {} | Uncover {} | Undo {} | Consent { .. } => false,
            Remember { .. } | Review { .. } | Preview { .. } | Hint {} => false,
            Faces { .. } | Rulebook {} | Explain { .. } => false,
        }
    }
}

pub const CLOSING: &str = "the table is closing";

pub enum Refusal {
    /// The table has changed since the page last looked.
    Stale,
    OnlyTheHost,
    Busy,
    Because(String),
}

impl From<&str> for Refusal {
    fn from(why: &str) -> Self {
        Self::Because(why.to_string())
    }
}

impl From<Problems> for Refusal {
    fn from(problems: Problems) -> Self {
        Self::Because(problems.to_string())
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Because(diagnostic.message)
    }
}
