//! Plays a few random games, to find how long a game is and what its score means.

use crate::engine::{GameInstance, Limits, Outcome, Rng, Status};
use crate::game::Calibration;
use crate::game::Game;
use crate::model::PlayerId;

/// Bounds on the games, on the length of one, and on the moves that they make and offer together.
const MOST_GAMES: u64 = 400;
const LONGEST: u64 = 2_000;
const MOVES_IN_ALL: u64 = 40_000;
const OFFERED_IN_ALL: u64 = 20_000_000;

/// The games are always the same, and owe nothing to the one being played.
pub fn calibrate(game: &Game, lead: impl Fn(&GameInstance, PlayerId) -> f64) -> Calibration {
    let (mut instance, players) = (GameInstance::untraced(&game.program).busy(), &game.model().world.players);
    instance.set_limits(Limits { turns: LONGEST, moves: LONGEST });
    let (mut shortest, mut leads, mut moves, mut offered) = (None::<u64>, Vec::new(), 0, 0);
    let total = |instance: &GameInstance| players.keys().filter_map(|player| instance.score(player)).sum::<i64>();
    let opening = total(&instance);
    let mut is_for_stakes = game.model().world.sides() > 1;
    for number in 0..MOST_GAMES {
        let mut rngs: Vec<Rng> = players.keys().map(|player| Rng::for_player(0, number, player)).collect();
        instance.begin(Some(Rng::for_chance(0, number)));
        while let Status::Decision(player) = *instance.status()
            && offered <= OFFERED_IN_ALL
        {
            let draw = instance.random_move(&mut rngs[player.index()]);
            offered += draw.offered;
            instance.play_random(draw, &mut rngs);
        }
        let (outcome, length) =
            (instance.outcome().unwrap_or(Outcome::Unfinished), instance.tally().moves.max(instance.tally().turns));
        leads.extend(players.keys().map(|player| (lead(&instance, player), outcome.winners().contains(player))));
        moves += length;
        is_for_stakes &= total(&instance) == opening;
        match outcome {
            Outcome::Ended { .. } => shortest = Some(shortest.map_or(length, |least| least.min(length))),
            // An endless rule is slow to fail.
            Outcome::Failed(_) => break,
            _ => {}
        }
        if moves > MOVES_IN_ALL || offered > OFFERED_IN_ALL {
            break;
        }
    }
    is_for_stakes &= leads.iter().any(|&(lead, _)| lead != 0.0);
    Calibration { shortest, typical_lead: typical_lead(&leads), is_for_stakes }
}

/// Given each player's lead at the end of each game, and whether they won it.
fn typical_lead(leads: &[(f64, bool)]) -> f64 {
    let count = leads.len() as f64;
    let mean = leads.iter().map(|(lead, _)| lead).sum::<f64>() / count;
    let variance = leads.iter().map(|(lead, _)| (lead - mean) * (lead - mean)).sum::<f64>() / count;
    let winners_edge: f64 = leads.iter().filter(|(_, won)| *won).map(|(lead, _)| lead - mean).sum();
    variance.sqrt().max(0.5) * if winners_edge < -1e-6 { -1.0 } else { 1.0 }
}
