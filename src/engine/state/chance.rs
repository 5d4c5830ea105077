//! The chance events that a game can wait at, and how they come out.

use super::memory::Memory;
use crate::bits::Bits;
use crate::bytecode::address::Label;
use crate::bytecode::program::Program;
use crate::engine::rng::Rng;
use crate::model::{CardId, Kind, Type, ZoneId};

/// A chance event that a game without a generator waits at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chance {
    Shuffle {
        zone: ZoneId,
    },
    Pick {
        options: Bits,
        kind: Kind,
    },
    Roll {
        least: i64,
        most: i64,
    },
    /// Its outcome is the number of a face, from 1.
    Throw {
        die: usize,
    },
}

/// How a chance event came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChanceOutcome {
    /// The zone's cards from bottom to top.
    Order(Vec<CardId>),
    Value(i64),
}

impl Chance {
    /// The roll that goes on at `resume`.
    #[cold]
    pub(in crate::engine) fn of_roll(program: &Program, resume: Label, least: i64, most: i64) -> Self {
        let throw = program.throws.iter().find(|(label, _)| *label == resume);
        throw.map_or(Chance::Roll { least, most }, |&(_, die)| Chance::Throw { die })
    }

    /// The outcome with these names, if it is possible: a shuffle's cards from bottom to top, or the thing picked.
    pub(in crate::engine) fn read(&self, program: &Program, memory: &Memory, names: &[&str]) -> Option<ChanceOutcome> {
        let (layout, world) = (&program.layout, &program.model.world);
        match (self, names) {
            (Chance::Shuffle { zone }, names) => {
                world.cards_in_order(names, memory.cards_in(layout, world.zone_place(*zone))).map(ChanceOutcome::Order)
            }
            (Chance::Pick { options, kind }, [name]) => {
                let is_named = |&option: &usize| match kind {
                    Kind::Card => world.cards_called(name).contains(option),
                    _ => world.describe(Type::One(*kind), &option.into()) == *name,
                };
                options.iter().find(is_named).map(|option| ChanceOutcome::Value(option as i64))
            }
            (Chance::Roll { least, most }, [number]) => {
                number.parse().ok().filter(|number| (*least..=*most).contains(number)).map(ChanceOutcome::Value)
            }
            (Chance::Throw { die }, [name]) => {
                let die = &world.dice[*die];
                let face = die.faces.iter().position(|face| world.describe(die.ty, face) == *name)?;
                Some(ChanceOutcome::Value(face as i64 + 1))
            }
            _ => None,
        }
    }

    /// Whether a pick or a roll can come out so.
    pub(in crate::engine) fn allows(&self, program: &Program, outcome: i64) -> bool {
        match *self {
            Chance::Shuffle { .. } => false,
            Chance::Pick { options, .. } => options.iter().any(|option| option as i64 == outcome),
            Chance::Roll { least, most } => (least..=most).contains(&outcome),
            Chance::Throw { die } => (1..=program.model.world.dice[die].faces.len() as i64).contains(&outcome),
        }
    }

    pub(in crate::engine) fn draw(&self, program: &Program, memory: &Memory, rng: &mut Rng) -> ChanceOutcome {
        match *self {
            Chance::Shuffle { zone } => {
                let mut order: Vec<CardId> =
                    memory.cards_in(&program.layout, program.model.world.zone_place(zone)).cards().collect();
                rng.shuffle(&mut order);
                ChanceOutcome::Order(order)
            }
            Chance::Pick { options, .. } => ChanceOutcome::Value(rng.pick(options) as i64),
            Chance::Roll { least, most } => ChanceOutcome::Value(rng.roll(least, most)),
            Chance::Throw { die } => {
                ChanceOutcome::Value(rng.roll(1, program.model.world.dice[die].faces.len() as i64))
            }
        }
    }
}
