//! Games in words and pictures, for people.

pub mod board;
pub mod json;
pub mod narration;
pub mod overview;
mod refusal;

pub use refusal::{Refusal, refusal};

use crate::engine::{Outcome, Status, Table};
use crate::game::Game;

/// Who is to move, or how the game ended.
pub fn status(game: &Game, table: &Table) -> String {
    let model = game.model();
    let name = |player: usize| &model.world.players[player].name;
    match *table.status() {
        Status::Decision(player) => format!("{} is to play", name(player)),
        Status::Chance(_) => "chance is to decide".to_string(),
        Status::Over(Outcome::Ended { winners: 0, ending }) if model.world.players.len() == 1 => {
            format!("the game is not won: {}", model.endings[ending])
        }
        Status::Over(Outcome::Ended { winners: 0, ending }) => format!("the game is drawn: {}", model.endings[ending]),
        Status::Over(outcome @ Outcome::Ended { ending, .. }) => {
            let verb = if outcome.winners().len() == 1 { "wins" } else { "win" };
            format!("{} {verb}: {}", model.world.player_names(outcome.winners()), model.endings[ending])
        }
        Status::Over(Outcome::Unfinished) => "the game is cut off, unfinished".to_string(),
        Status::Over(Outcome::Stuck { player, site }) => {
            format!(
                "the game is stuck: {} has no legal move at {}",
                name(player),
                game.sources.place(game.program.sites[site as usize].span)
            )
        }
        Status::Over(Outcome::Failed(failure)) => {
            format!("a rule failed: {}", failure.explain(&game.program, &game.sources).message)
        }
    }
}
