//! Plays one game on the reference and on engines at once, with the same random moves and luck.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde_json::{Value as Json, json};

use super::dice::Dice;
use super::notation;
use crate::api::{Game, Play};
use crate::model::eval::Fault;
use crate::model::world::{Die, TURN_NUMBER};
use crate::model::{CardId, Model, PlayerId, Position, Type, Value, ZoneId};
use crate::reference::{self, Chooser, Halt, Move, Run};

/// Decisions and chance events, since a loop that asks or rolls for ever passes no limit here.
const MOST_PAUSES: usize = 1_500;
/// Listing more moves than this as texts is slow, and shows nothing new.
const MOST_MOVES: usize = 2_000;

/// How a game went in which nothing differed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Won or drawn.
    Ended,
    Unfinished,
    Stuck,
    Failed(Cause),
    /// Only one side passed this limit, which each measures in its own way.
    Excused(Cause),
    /// It was left at [`MOST_PAUSES`] or [`MOST_MOVES`].
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Missing,
    Overflow,
    DivisionByZero,
    NoResult,
    NoSpares,
    Steps,
    Waiting,
    LegalMoves,
    ListOfFor,
}

impl Cause {
    fn of_reference(halt: Halt) -> Option<Self> {
        Some(match halt {
            Halt::Failed(Fault::Missing) => Self::Missing,
            Halt::Failed(Fault::Overflow) => Self::Overflow,
            Halt::Failed(Fault::DivisionByZero) => Self::DivisionByZero,
            Halt::Failed(Fault::OutOfSteps | Fault::EndlessRun) => Self::Steps,
            Halt::Failed(Fault::NoSpares) => Self::NoSpares,
            Halt::Failed(fault) => panic!("the reference cannot fail with {fault:?}"),
            Halt::NoResult => Self::NoResult,
            Halt::TooMuchWaiting => Self::Waiting,
            Halt::TooManyMoves => Self::LegalMoves,
            Halt::Ended { .. } | Halt::Unfinished | Halt::Stuck | Halt::Left => return None,
        })
    }

    fn of_engine(play: &Play) -> Option<Self> {
        let failure = play.result()?.get("failure")?.to_string();
        let wordings = [
            ("there is nothing at", Self::Missing),
            ("is too large", Self::Overflow),
            ("divides by zero", Self::DivisionByZero),
            ("the order of play ran out", Self::NoResult),
            ("there is no spare", Self::NoSpares),
            ("off without end", Self::Waiting),
            ("steps without a decision", Self::Steps),
            ("moves in a row", Self::Steps),
            ("ever more effects or replies", Self::Waiting),
            ("legal moves", Self::LegalMoves),
            ("too many things for a `for`", Self::ListOfFor),
        ];
        let found = wordings.into_iter().find(|(words, _)| failure.contains(words));
        Some(found.unwrap_or_else(|| panic!("an unknown kind of failure: {failure}")).1)
    }

    /// The limit that explains why the two sides differ, if one does.
    fn excuse(reference: Option<Self>, engine: Option<Self>) -> Option<Self> {
        match (reference, engine) {
            // These are measured in the engine's words of memory, which the reference knows nothing of.
            (_, Some(Self::Waiting | Self::ListOfFor)) => engine,
            // An engine may go further than the reference before it meets these limits.
            (Some(Self::Steps | Self::LegalMoves | Self::Waiting), _) => reference,
            _ => None,
        }
    }
}

/// Gives the number of decisions and how the game went, or the first difference with all that led to it.
///
/// The engines must have been built with the same `max_turns`.
pub fn compare(model: &Model, engines: &[Game], max_turns: u32, seed: u64) -> Result<(usize, Verdict), String> {
    let plays = engines.iter().map(Game::start_with_manual_chance).collect();
    let mut step = LockStep { model, plays, dice: Dice::new(seed), story: Vec::new(), decisions: 0, verdict: None };
    let (halt, position) = reference::play(model, max_turns, &mut step);
    if halt != Halt::Left {
        _ = step.finish(halt, &position);
    }
    let verdict = step.verdict.expect("every way out gives a verdict");
    verdict
        .map(|verdict| (step.decisions, verdict))
        .map_err(|difference| format!("{difference}\nwith seed {seed}, after: {}", step.story.join(", ")))
}

struct LockStep<'a> {
    model: &'a Model,
    plays: Vec<Play>,
    dice: Dice,
    /// The moves and luck so far.
    story: Vec<String>,
    decisions: usize,
    verdict: Option<Result<Verdict, String>>,
}

impl LockStep<'_> {
    fn leave<T>(&mut self, verdict: Result<Verdict, String>) -> Run<T> {
        self.verdict = Some(verdict);
        Err(Halt::Left)
    }

    fn expect<T: PartialEq + Debug>(&mut self, what: &str, expected: &T, found: impl Fn(&Play) -> T) -> Run {
        let Some((engine, found)) = self.plays.iter().map(found).enumerate().find(|(_, found)| found != expected)
        else {
            return Ok(());
        };
        let play = &self.plays[engine];
        self.leave(Err(format!("{what}: the reference has {expected:?}, but engine {engine} has {found:?}\n{play:?}")))
    }

    fn expect_state(&mut self, position: &Position) -> Run {
        let expected = notation::state(self.model, position);
        self.expect("differences in the state", &Vec::new(), |play| differences("", &expected, &play.state()))
    }

    /// The reference waits for an answer, so no engine may have failed.
    fn pause(&mut self) -> Run {
        self.expect_failure(None)?;
        if self.story.len() >= MOST_PAUSES { self.leave(Ok(Verdict::Left)) } else { Ok(()) }
    }

    fn expect_failure(&mut self, expected: Option<Cause>) -> Run {
        let differing = self.plays.iter().map(Cause::of_engine).filter(|found| *found != expected);
        let excuses: Option<Vec<Cause>> = differing.map(|found| Cause::excuse(expected, found)).collect();
        match excuses.as_deref() {
            Some([limit, ..]) => self.leave(Ok(Verdict::Excused(*limit))),
            _ => self.expect("the failure", &expected, Cause::of_engine),
        }
    }

    fn settle(&mut self, event: Json, outcome: Vec<String>) -> Run {
        self.pause()?;
        self.expect("the chance event", &Some(event), Play::chance)?;
        let words: Vec<&str> = outcome.iter().map(String::as_str).collect();
        self.plays.iter_mut().for_each(|play| play.settle(&words).expect("the engine offered this outcome"));
        self.story.push(format!("chance {}", words.join(" ")));
        Ok(())
    }

    fn finish(&mut self, halt: Halt, position: &Position) -> Run {
        let (world, cause) = (&self.model.world, Cause::of_reference(halt));
        self.expect_failure(cause)?;
        let (verdict, outcome, winners, reason) = match (halt, cause) {
            // How much of the failing statement has happened is not defined.
            (_, Some(cause)) => return self.leave(Ok(Verdict::Failed(cause))),
            (Halt::Ended { winners, ending, is_loss }, _) => {
                let names: Vec<_> = winners.players().map(|player| &world.players[player].name).collect();
                let outcome = if !names.is_empty() {
                    "won"
                } else if is_loss {
                    "lost"
                } else {
                    "drawn"
                };
                (Verdict::Ended, outcome, names, Some(&self.model.endings[ending]))
            }
            (Halt::Stuck, _) => (Verdict::Stuck, "stuck", Vec::new(), None),
            _ => (Verdict::Unfinished, "unfinished", Vec::new(), None),
        };
        let expected = json!([outcome, winners, reason, position.variables[TURN_NUMBER][0].one()]);
        let parts = |result: Json| json!(["outcome", "winners", "reason", "turns"].map(|part| &result[part]));
        self.expect("the result", &Some(expected), |play| play.result().map(parts))?;
        self.expect_state(position)?;
        self.leave(Ok(verdict))
    }
}

impl Chooser for LockStep<'_> {
    fn decide(&mut self, position: &Position, player: PlayerId, moves: &[Move]) -> Run<Move> {
        self.pause()?;
        self.expect("the mover", &Some(player.index()), Play::to_move)?;
        self.expect_state(position)?;
        if moves.len() > MOST_MOVES {
            return self.leave(Ok(Verdict::Left));
        }
        // Knowledge decides only how a card is written, so the engine's word is taken for it.
        let view = self.plays[0].seat().expect("a player is to move").view();
        let known = notation::known_in(&view, &self.model.world, position);
        let texts = notation::move_texts(self.model, position, player, known | position.face_up, moves);
        let mut sorted = texts.clone();
        sorted.sort();
        self.expect("the legal moves", &sorted, Play::legal_moves)?;
        let chosen = self.dice.below(moves.len());
        self.plays.iter_mut().for_each(|play| _ = play.play(&texts[chosen]).expect("the engine offered this move"));
        self.story.push(texts[chosen].clone());
        self.decisions += 1;
        Ok(moves[chosen].clone())
    }

    fn shuffle(&mut self, position: &Position, zone: ZoneId) -> Run<Vec<CardId>> {
        let world = &self.model.world;
        let names = |cards: &[CardId]| cards.iter().map(|&card| world.copy_name(card)).collect::<Vec<_>>();
        let mut cards = position.piles[world.zone_place(zone)].clone();
        let event = json!({ "kind": "shuffle", "zone": world.zones[zone].name, "cards": names(&cards) });
        (1..cards.len()).for_each(|last| cards.swap(last, self.dice.below(last + 1)));
        self.settle(event, names(&cards))?;
        Ok(cards)
    }

    fn pick(&mut self, ty: Type, members: &[Value]) -> Run<Value> {
        let words: Vec<_> = members.iter().map(|member| notation::chance_word(&self.model.world, ty, member)).collect();
        let picked = self.dice.below(members.len());
        self.settle(json!({ "kind": "pick", "options": words }), vec![words[picked].clone()])?;
        Ok(members[picked].clone())
    }

    fn throw(&mut self, die: &Die) -> Run<Value> {
        let words: Vec<_> = die.faces.iter().map(|face| self.model.world.describe(die.ty, face)).collect();
        let thrown = self.dice.below(words.len());
        self.settle(json!({ "kind": "pick", "die": die.name, "options": words }), vec![words[thrown].clone()])?;
        Ok(die.faces[thrown].clone())
    }

    fn roll(&mut self, numbers: RangeInclusive<i64>) -> Run<i64> {
        let (least, most) = numbers.into_inner();
        let rolled = self.dice.roll(least as i32..=most as i32);
        self.settle(json!({ "kind": "roll", "least": least, "most": most }), vec![rolled.to_string()])?;
        Ok(rolled.into())
    }
}

/// The parts of two states that differ, so that a report is short.
fn differences(path: &str, expected: &Json, found: &Json) -> Vec<String> {
    match (expected, found) {
        _ if expected == found => Vec::new(),
        (Json::Object(ours), Json::Object(theirs))
            if ours.keys().all(|key| theirs.contains_key(key)) && ours.len() == theirs.len() =>
        {
            ours.iter().flat_map(|(key, value)| differences(key, value, &theirs[key])).collect()
        }
        _ => vec![format!("{path} should be {expected}, and is {found}").replace('"', "")],
    }
}
