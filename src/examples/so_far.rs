//! `so far`: a position that is reached by playing, for one that `given` cannot describe.

use super::steps::fitting;
use crate::bits::Bits;
use crate::diagnostic::Diagnostic;
use crate::engine::{Chance, ChanceOutcome, GameInstance, Rng, Status};
use crate::game::Game;
use crate::model::{CardId, World};
use crate::render;
use crate::source::Span;

/// Whoever's line is an outcome of chance.
pub const CHANCE: &str = "chance";
/// What is drawn for a `?` can make a later move illegal, so the lines get this many tries.
const TRIES: u64 = 300;

/// `begin` starts the game without a generator. What each `?` becomes follows from the order of `cards`.
pub fn play(
    game: &Game,
    instance: &mut GameInstance,
    lines: &[(Span, String)],
    cards: &[CardId],
    begin: impl Fn(&mut GameInstance) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let seed = cards.iter().fold(0, |seed, card| crate::model::fingerprint::mix(seed, card.index() as u64));
    let (mut rng, mut furthest) = (Rng::for_chance(seed, 0), None);
    let tries = if lines.iter().any(|(_, line)| line.contains('?')) { TRIES } else { 1 };
    for _ in 0..tries {
        begin(instance)?;
        let fault = lines.iter().enumerate().find_map(|(at, (span, line))| {
            follow(game, instance, line, &mut rng)
                .err()
                .map(|fault| (at, Diagnostic { labels: Vec::new(), ..fault }.also(*span, "")))
        });
        let Some(fault) = fault else { return Ok(()) };
        furthest = furthest.filter(|(at, _)| *at >= fault.0).or(Some(fault));
    }
    furthest.map_or(Ok(()), |(_, fault)| Err(fault))
}

fn follow(game: &Game, instance: &mut GameInstance, line: &str, rng: &mut Rng) -> Result<(), Diagnostic> {
    let world = &game.model().world;
    let Some((who, what)) = line.split_once(':').map(|(who, what)| (who.trim(), what.trim())) else {
        return Err(Diagnostic::unplaced("this does not say who moved")
            .hint(format!("write `PLAYER: MOVE` or `{CHANCE}: OUTCOME`")));
    };
    match *instance.status() {
        Status::Chance(_) if who == CHANCE => settle(world, instance, what, rng)
            .ok_or_else(|| Diagnostic::unplaced(format!("chance cannot come out as `{what}` here"))),
        Status::Decision(player) if who == world.players[player].name => {
            let moves = if what == "?" { (0..instance.move_count()).collect() } else { fitting(instance, what) };
            if moves.is_empty() {
                return Err(render::refusal(game, instance, what).reason);
            }
            instance.play(moves[rng.below(moves.len() as u64) as usize]);
            Ok(())
        }
        _ => Err(Diagnostic::unplaced(format!(
            "this is a line for `{who}`, but here {}",
            render::status(game, instance)
        ))),
    }
}

/// A shuffle is written by its top cards, with the topmost last.
fn settle(world: &World, instance: &mut GameInstance, outcome: &str, rng: &mut Rng) -> Option<()> {
    let (Status::Chance(Chance::Shuffle { .. }), Some(ChanceOutcome::Order(drawn))) =
        (instance.status(), instance.draw(rng))
    else {
        return match outcome {
            "?" => instance.draw(rng).map(|outcome| instance.settle_as(outcome)),
            _ => instance.settle(&[outcome]).then_some(()),
        };
    };
    let mut left: Bits = drawn.iter().copied().collect();
    let mut named = vec![None; drawn.len().checked_sub(outcome.split_whitespace().count())?];
    for word in outcome.split_whitespace() {
        let card = if word == "?" { None } else { Some((world.cards_called(word) & left).cards().next()?) };
        card.inspect(|&card| left.remove(card));
        named.push(card);
    }
    let mut others = drawn.into_iter().filter(|&card| left.contains(card));
    let order = named.into_iter().map(|card| card.or_else(|| others.next())).collect::<Option<_>>()?;
    instance.settle_as(ChanceOutcome::Order(order));
    Some(())
}
