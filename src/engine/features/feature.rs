//! A sparse input for a learner, and the ways to make one.

use crate::model::fingerprint::mix;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    /// A hash of what it stands for.
    pub id: u32,
    pub weight: f32,
}

/// What a feature is about. It keeps the hashes of different kinds apart.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Topic {
    Seat,
    Turn,
    Offered,
    Recent,
    Run,
    Variable,
    Amount,
    Size,
    Face,
    Copies,
    Top,
    Holding,
    Property,
    Piece,
    Material,
    Action,
    Choice,
    Place,
    Beneath,
    Gap,
    Standing,
    Pairs,
    Matches,
    Told,
    Cell,
    Occupant,
    Line,
    Neighbours,
    Ring,
    Distance,
    Step,
    Contest,
    Subject,
    /// What only the true game shows.
    Hidden,
}

/// The part of a feature's hash that several share, such as the action and the choice that they are about.
#[derive(Clone, Copy, Default)]
pub struct Context(u64);

impl Context {
    #[inline(always)]
    pub fn about(self, topic: Topic, a: usize, b: usize) -> Self {
        Self(mix(self.0, (topic as u64) << 56 ^ (a as u64) << 28 ^ b as u64))
    }

    #[inline(always)]
    pub fn weighing(self, weight: f32) -> Feature {
        Feature { id: self.0 as u32, weight }
    }
}

/// A list of features that is being written.
#[derive(Default)]
pub struct Features {
    pub all: Vec<Feature>,
    /// Those that say that a number has reached some size, or that a truth holds.
    pub milestones: Vec<u32>,
}

impl Features {
    #[inline(always)]
    pub fn flag(&mut self, context: Context, topic: Topic, a: usize, b: usize) {
        self.weigh(context, topic, a, b, 1.0);
    }

    #[inline(always)]
    pub fn weigh(&mut self, context: Context, topic: Topic, a: usize, b: usize, weight: f32) {
        self.all.push(context.about(topic, a, b).weighing(weight));
    }

    /// A number in proportion, for sums and differences. 0 has no feature.
    #[inline(always)]
    pub fn amount(&mut self, context: Context, number: i64, scale: f32) {
        if number != 0 {
            self.weigh(context, Topic::Amount, 0, 0, (number as f32 * scale).clamp(-4.0, 4.0));
        }
    }

    /// A number in proportion, and by its bucket, for thresholds.
    #[inline(always)]
    pub fn number(&mut self, context: Context, number: i64, scale: f32) {
        self.amount(context, number, scale);
        self.milestone(context.about(Topic::Size, usize::from(number < 0), bucket(number.unsigned_abs())));
    }

    #[inline(always)]
    pub fn milestone(&mut self, context: Context) {
        self.all.push(context.weighing(1.0));
        self.milestones.push(context.weighing(1.0).id);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.milestones.clear();
    }
}

/// Small numbers each have their own, and larger ones have four to each doubling.
#[inline(always)]
pub fn bucket(number: u64) -> usize {
    let dropped = (number | 4).ilog2() - 2;
    (4 * u64::from(dropped) + (number >> dropped)) as usize
}
