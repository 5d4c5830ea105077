//! Sets skill against luck, with games between bots of different strengths.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::round::Round;
use super::runner::{Fixture, Runner};
use crate::bits::Bits;
use crate::bots::{Budget, Spec};
use crate::engine::Outcome;
use crate::game::Game;
use crate::lab::metrics::Family;
use crate::lab::results::Rung;
use crate::lab::stats::FirstGame;

/// The iterations of the bots.
const STRENGTHS: [u32; 3] = [10, 50, 250];

/// Each bot with the one before it. The first plays `random`.
pub fn ladder() -> impl Iterator<Item = [Spec; 2]> {
    let bot = |rung: usize| Spec::Ismcts(Budget::Iterations(STRENGTHS[rung]), None);
    (0..STRENGTHS.len()).map(move |rung| [bot(rung), rung.checked_sub(1).map_or(Spec::Random, bot)])
}

pub fn play_rung(round: &Round, game: &Game, [stronger, weaker]: [Spec; 2], games: u64) -> Rung {
    let world = &game.model().world;
    let players = || 0..world.players.len();
    // Each side has the stronger bot equally often, however many players it has.
    let sides: Vec<Bits> = world.each_side().collect();
    let seating =
        |side: &Bits| players().map(|player| if side.contains(player) { &stronger } else { &weaker }.clone()).collect();
    let fixture = Fixture::new(game, sides.iter().map(seating).collect());
    let [stronger_wins, side_wins] = [0, 0].map(AtomicU64::new);
    let upset = AtomicU64::new(u64::MAX);
    let count = |number: u64, runners: &[Runner]| {
        let winners = runners[0].outcome().map_or(Bits::EMPTY, Outcome::winners);
        let has_won = |side: &&Bits| !(**side & winners).is_empty();
        side_wins.fetch_add(sides.iter().filter(has_won).count() as u64, Relaxed);
        match has_won(&&sides[((number - 1) % sides.len() as u64) as usize]) {
            true => stronger_wins.fetch_add(1, Relaxed),
            false => upset.fetch_min(number, Relaxed),
        };
    };
    let round = Round { fixtures: std::slice::from_ref(&fixture), recipes: &[], ..*round };
    let totals = &round.play_all(0..games, count).totals[0];
    Rung {
        stronger: stronger.to_string(),
        weaker: (sides.len() > 1).then(|| weaker.to_string()),
        seatings: fixture.bot_names(),
        games: totals.games,
        stronger_wins: stronger_wins.into_inner(),
        // The first player starts with the stronger bot, so the weaker is the second to be measured.
        weaker_wins: totals.family(Family::BotWins).nth(1).map_or(0, |(_, sums)| sums.nonzero),
        side_wins: side_wins.into_inner(),
        failed: totals.sums(Family::Failed).nonzero,
        score: totals.family(Family::Scores).next().filter(|_| sides.len() == 1).map(|(_, sums)| *sums),
        are_low_scores_better: game.calibration.get().is_some_and(|calibration| calibration.typical_lead < 0.0),
        upset: FirstGame(Some(upset.into_inner()).filter(|&number| number != u64::MAX)),
    }
}
