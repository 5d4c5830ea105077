//! Who plays each player.

use std::fmt;
use std::str::FromStr;

use crate::bots::{Budget, Spec};
use crate::diagnostic::{Diagnostic, counted};
use crate::model::PlayerId;
use crate::render::find_player;
use crate::session::Session;

/// The opponent that nobody chose, and the giver of hints.
pub const USUAL_BOT: Spec = Spec::Ismcts(Budget::USUAL, None);

#[derive(Clone, PartialEq)]
pub enum Occupant {
    Human,
    Bot(Spec),
}

impl Occupant {
    pub fn bot(&self) -> Option<&Spec> {
        if let Occupant::Bot(spec) = self { Some(spec) } else { None }
    }
}

impl FromStr for Occupant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "human" => Ok(Occupant::Human),
            _ => text.parse().map(Occupant::Bot).map_err(|error| format!("{error} (a person is `human`)")),
        }
    }
}

impl fmt::Display for Occupant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Occupant::Human => write!(f, "human"),
            Occupant::Bot(spec) => spec.fmt(f),
        }
    }
}

/// Who gives hints at a table: `usual`, unless an expert sits there and so has learnt the game.
pub fn adviser(seats: &[Occupant], usual: Spec) -> Spec {
    let learnt =
        |spec: &Spec| if let Spec::Expert(_, schooling) = spec.last_resort() { Some(*schooling) } else { None };
    let expert = seats.iter().filter_map(Occupant::bot).find_map(learnt);
    expert.map_or(usual, |schooling| Spec::Expert(schooling.games.map(|_| Budget::USUAL), schooling))
}

/// One occupant for each player, from `--bots`, `--as` and the seats of a saved game.
pub fn assign(session: &Session, bots: &[Occupant], people: &[String]) -> Result<Vec<Occupant>, Diagnostic> {
    let players = &session.game().model().world.players;
    let count = players.len();
    let saved = |player: PlayerId| session.seats.get(player.index()).filter(|_| session.seats.len() == count);
    let mut people: Vec<PlayerId> =
        people.iter().map(|name| find_player(session.game(), name)).collect::<Result<_, _>>()?;
    if people.is_empty() && bots.len() <= 1 {
        people.extend(players.keys().filter(|&player| saved(player).is_some_and(|seat| seat == "human")));
        people.extend(people.is_empty().then_some(PlayerId::default()));
    }
    let occupant = |player: PlayerId| match bots {
        _ if people.contains(&player) => Ok(Occupant::Human),
        [] => saved(player)
            .filter(|seat| *seat != "human")
            .map_or(Ok(USUAL_BOT), |seat| saved_bot(seat))
            .map(Occupant::Bot),
        [one] => Ok(one.clone()),
        each if each.len() == count => Ok(each[player.index()].clone()),
        each => Err(Diagnostic::unplaced(format!(
            "this game has {}, but {} are named",
            counted(count, "player"),
            each.len()
        ))
        .hint("name `human` or a bot for each player, or one bot for all of your opponents")),
    };
    players.keys().map(occupant).collect()
}

/// Anyone can write a saved game, so it may not choose a program for us to run.
fn saved_bot(seat: &str) -> Result<Spec, Diagnostic> {
    let cause = match seat.parse::<Spec>() {
        Ok(spec) if !spec.is_outside() => return Ok(spec),
        Ok(_) => "a saved game may not start a program".to_string(),
        Err(cause) => cause,
    };
    Err(Diagnostic::unplaced(format!("this game was saved with the bot `{seat}`, but {cause}"))
        .hint("say who plays with `--bots`"))
}
