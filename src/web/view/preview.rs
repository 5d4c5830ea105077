//! What a move would do, as far as the mover can know. It is tried only in games dealt afresh, never in the true one.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::engine::{EventKind, GameInstance, Imaginer, Outcome, Rng, TraceEvent};
use crate::game::Game;
use crate::model::rules::EXPOSED;
use crate::model::{PlaceId, PlayerId, Type};

const TRIALS: u64 = 120;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Preview {
    r#move: String,
    marks: Vec<Mark>,
    endings: Vec<Ending>,
    /// The least and the most that the mover's score changes by.
    gain: Option<(i64, i64)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Mark {
    cell: String,
    what: &'static str,
    share: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Ending {
    what: &'static str,
    share: f64,
}

/// Games that the player to move could not tell from the true one.
pub struct Rehearsal<'a> {
    truth: &'a GameInstance,
    player: PlayerId,
    instance: GameInstance,
    imaginer: Imaginer,
}

impl<'a> Rehearsal<'a> {
    pub fn new(game: &Game, truth: &'a GameInstance, player: PlayerId) -> Self {
        Self { truth, player, instance: GameInstance::traced(&game.program), imaginer: Imaginer::default() }
    }

    /// Plays the move in trial `number`, up to the next decision. The generators owe nothing to the game's seed.
    pub fn play(&mut self, number: u64, text: &str) -> Option<Vec<TraceEvent>> {
        *self.instance.rng() = Some(Rng::for_chance(0, number));
        let mut rng = Rng::for_player(0, number, PlayerId::default());
        self.imaginer.imagine(self.truth, self.player, &mut rng, &mut self.instance).then_some(())?;
        let index = self.instance.notation().find(text)?;
        self.instance.take_history();
        self.instance.play(index);
        Some(self.instance.take_history().into_iter().filter(|event| event.reaches(Some(self.player))).collect())
    }
}

/// The share of trials in which each thing happens to each cell, the move ends the game, or the mover's score changes.
pub fn preview(game: &Game, truth: &GameInstance, player: PlayerId, text: &str) -> Preview {
    let world = &game.model().world;
    let mut rehearsal = Rehearsal::new(game, truth, player);
    let (mut marks, mut endings) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new());
    let (mut tried, mut gains) = (0, BTreeSet::new());
    for number in 0..TRIALS {
        let Some(history) = rehearsal.play(number, text) else { continue };
        tried += 1;
        touched(world.board.size(), &history).into_iter().for_each(|mark| *marks.entry(mark).or_default() += 1);
        gains.extend(rehearsal.instance.score(player).zip(truth.score(player)).map(|(after, before)| after - before));
        if let Some(outcome @ Outcome::Ended { winners, .. }) = rehearsal.instance.outcome() {
            let lost = if winners == 0 && world.players.len() > 1 { "draws" } else { "loses" };
            *endings.entry(if outcome.winners().contains(player) { "wins" } else { lost }).or_default() += 1;
        }
    }
    let share = |count: u32| f64::from(count) / f64::from(tried);
    let marks =
        marks.into_iter().map(|((cell, what), count)| Mark { cell: world.place_name(cell), what, share: share(count) });
    let endings = endings.into_iter().map(|(what, count)| Ending { what, share: share(count) });
    let gain = gains.first().copied().zip(gains.last().copied());
    Preview { r#move: text.to_string(), marks: marks.collect(), endings: endings.collect(), gain }
}

/// The cells that something happens to, each with a word for what.
fn touched(cells: usize, history: &[TraceEvent]) -> BTreeSet<(PlaceId, &'static str)> {
    let (mut marks, mut arrivals) = (BTreeSet::new(), BTreeMap::new());
    for event in history {
        match &event.kind {
            EventKind::Moved { cards, to, .. } => {
                for &(card, from) in cards {
                    if arrivals.remove(&card).is_none() && to.index() >= cells {
                        marks.insert((from, "removed"));
                    }
                    arrivals.extend((to.index() < cells).then_some((card, *to)));
                }
            }
            EventKind::Turned { cards, .. } => marks.extend(cards.iter().map(|&(_, place)| (place, "turned"))),
            EventKind::Captured { card, place, .. } if !arrivals.contains_key(card) => {
                _ = marks.insert((*place, "captured"))
            }
            EventKind::Event { event, values } if *event > EXPOSED => {
                let named = values.iter().filter(|(ty, _)| matches!(*ty, Type::CELL | Type::CELLS));
                marks.extend(named.flat_map(|(_, value)| value.members().iter()).map(|cell| (cell.into(), "hit")));
            }
            _ => {}
        }
    }
    marks.extend(arrivals.into_values().map(|cell| (cell, "filled")));
    marks.retain(|(place, _)| place.index() < cells);
    marks
}
