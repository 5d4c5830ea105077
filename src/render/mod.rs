//! Games in words and pictures, for people.

pub mod board;
pub mod descriptions;
pub mod forgetting;
pub mod graph_layout;
pub mod json;
pub mod narration;
pub mod overview;
pub mod pictures;
mod reasons;
mod refusal;
mod routes;
pub mod style;

pub use refusal::{Refusal, refusal};

use crate::diagnostic::{Diagnostic, counted, listed};
use crate::engine::{GameInstance, Outcome, Status};
use crate::game::Game;
use crate::load::text::normalise;
use crate::model::{Kind, PlayerId};

/// The player with that name.
pub fn find_player(game: &Game, name: &str) -> Result<PlayerId, Diagnostic> {
    let (name, names) = (normalise(name), || game.model().world.players.iter().map(|player| &player.name));
    game.model().world.players.position(|known| known.name == name).ok_or_else(|| {
        Diagnostic::unplaced(format!("there is no player called `{name}`")).suggest_or_list(&name, "players", names())
    })
}

/// A game's title, with the house rules that are on.
pub fn heading(title: &str, houses: &[String]) -> String {
    if houses.is_empty() { title.to_string() } else { format!("{title} with {}", listed(houses, "and")) }
}

/// The last sentence of a game.
pub fn verdict(game: &Game, instance: &GameInstance, viewer: Option<PlayerId>) -> String {
    let turns = counted(instance.tally().turns as usize, "turn");
    style::styled(style::BOLD, format!("After {turns}, {}.", status_for(game, instance, viewer)))
}

/// Who is to move, or how the game ended.
pub fn status(game: &Game, instance: &GameInstance) -> String {
    status_for(game, instance, None)
}

/// The error of the rule that failed, if one has, as far as `viewer` may know it.
pub fn failure(game: &Game, instance: &GameInstance, viewer: Option<PlayerId>) -> Option<Diagnostic> {
    let Outcome::Failed(failure) = instance.outcome()? else { return None };
    Some(match viewer {
        Some(_) => failure.explain_to_a_player(&game.program, &game.sources),
        None => failure.explain(&game.program, &game.sources),
    })
}

pub fn status_for(game: &Game, instance: &GameInstance, viewer: Option<PlayerId>) -> String {
    let model = game.model();
    let name = |player: PlayerId| &model.world.players[player].name;
    match *instance.status() {
        Status::Decision(player) => format!("{} is to play", name(player)),
        Status::Chance(_) => "chance is to decide".to_string(),
        Status::Over(Outcome::Ended { winners: 0, ending, is_loss: true }) => {
            format!("the game is lost: {}", model.endings[ending])
        }
        Status::Over(Outcome::Ended { winners: 0, ending, .. }) if model.world.players.len() == 1 => {
            format!("the game is not won: {}", model.endings[ending])
        }
        Status::Over(Outcome::Ended { winners: 0, ending, .. }) => {
            format!("the game is drawn: {}", model.endings[ending])
        }
        Status::Over(outcome @ Outcome::Ended { ending, .. }) => {
            let losers = model.world.every(Kind::Player) - outcome.winners();
            let is_outlasted = model.knockouts.contains(&ending) && losers.len() > 1;
            let (players, verb) = match model.winning_endings.contains(&ending) || is_outlasted || losers.is_empty() {
                true => (outcome.winners(), "win"),
                false => (losers, "lose"),
            };
            let s = if players.len() == 1 { "s" } else { "" };
            let who = if is_outlasted { "the last to go out " } else { "" };
            format!("{} {verb}{s}: {who}{}", model.world.player_names(players), model.endings[ending])
        }
        Status::Over(Outcome::Unfinished) => "the game is cut off, unfinished".to_string(),
        Status::Over(Outcome::Stuck { player, site }) => {
            format!(
                "the game is stuck: {} has no legal move at {}",
                name(player),
                game.sources.place(game.program.sites[site as usize].span)
            )
        }
        Status::Over(Outcome::Failed(_)) => {
            format!("a rule failed: {}", failure(game, instance, viewer).map_or(String::new(), |error| error.message))
        }
    }
}
