//! Two small networks over sparse features. The *actor* weighs the moves by what the mover knows. The *critic* values a
//! made-up game, secrets included, as it would go between such actors.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::kernels::{self, Input, Row};
use super::layer::{Gradient, Layer, Optimiser, Rectified};
use super::vocabulary::Vocabulary;
use crate::engine::{Description, Feature, Rng};
use crate::limits::PLAYERS;

const WIDE: usize = 64;
const NARROW: usize = 32;
/// For each player, counted from the mover: what is still to be gained, and then the chance of winning.
pub const OUTPUTS: usize = 2 * PLAYERS;
/// Marks a feature of the actor's favourite move, which the critic is shown. It tells of threats that a position hides.
const OF_FAVOURITE: u32 = 0x9e37_79b9;
/// A move's gradient is left out if it is smaller than this share of the advantage's usual size.
const NEGLIGIBLE: f32 = 1e-3;

/// Declares the layers, and the types that have something for each.
macro_rules! layers {
    ($($(#[$doc:meta])* $name:ident: $width:expr,)*) => {
        #[derive(Clone, Default, Serialize, Deserialize)]
        struct Layers { $($(#[$doc])* $name: Layer<$width>,)* }

        #[derive(Default)]
        pub struct Gradients { $($name: Gradient<$width>,)* }

        #[derive(Default)]
        pub struct Optimisers { $($name: Optimiser<$width>,)* }

        impl Optimisers {
            pub fn step(&mut self, network: &mut Network, all: &mut [&mut Gradients], rate: f32) {
                $(let mut $name = Vec::new();)*
                for gradients in all {
                    $($name.push(&mut gradients.$name);)*
                }
                rayon::scope(|scope| {
                    $(let (optimiser, layer) = (&mut self.$name, &mut network.layers.$name);
                    scope.spawn(move |_| optimiser.step(layer, $name.into_iter(), rate));)*
                });
            }
        }
    };
}

layers! {
    actor: WIDE,
    /// From the actor's view of the position to what it looks for in a move.
    taste: NARROW,
    moves: NARROW,
    critic: WIDE,
    judgement: NARROW,
    verdict: OUTPUTS,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    of_positions: Vocabulary,
    of_moves: Vocabulary,
    layers: Layers,
}

/// One position's way through the network.
#[derive(Default)]
pub struct Activations {
    /// The chance of each described move, and its logarithm.
    pub policy: Vec<f32>,
    pub logits: Vec<f32>,
    pub outputs: Row<OUTPUTS>,
    /// The actor's are the first `seen`.
    inputs: Vec<Input>,
    seen: usize,
    part_inputs: Vec<Input>,
    part_ranges: Vec<Range<usize>>,
    parts: Vec<Row<NARROW>>,
    moves: Vec<Row<NARROW>>,
    actor: Rectified,
    taste: Row<NARROW>,
    critic: Rectified,
    judgement: Rectified,
}

/// The features of positions and of moves that had no row.
pub type Unknown = [Vec<u32>; 2];

impl Network {
    pub fn new(rng: &mut Rng) -> Self {
        let mut layers = Layers::default();
        layers.taste.grow(WIDE + 1, 0.05, rng);
        layers.judgement.grow(WIDE + 1, 0.25, rng);
        layers.verdict.grow(NARROW + 1, 0.05, rng);
        Self { of_positions: Vocabulary::default(), of_moves: Vocabulary::default(), layers }
    }

    /// Gives rows to the features, and empties the lists.
    pub fn admit(&mut self, [of_positions, of_moves]: &mut Unknown, rng: &mut Rng) {
        of_positions.drain(..).for_each(|id| self.of_positions.admit(id));
        of_moves.drain(..).for_each(|id| self.of_moves.admit(id));
        self.layers.actor.grow(self.of_positions.size(), 0.1, rng);
        self.layers.critic.grow(self.of_positions.size(), 0.1, rng);
        self.layers.moves.grow(self.of_moves.size(), 0.15, rng);
    }

    /// Whether every row that it could look up is there.
    pub fn is_whole(&self) -> bool {
        let Layers { actor, taste, moves, critic, judgement, verdict } = &self.layers;
        [actor.height(), critic.height(), moves.height(), taste.height(), judgement.height(), verdict.height()]
            == [
                self.of_positions.size(),
                self.of_positions.size(),
                self.of_moves.size(),
                WIDE + 1,
                WIDE + 1,
                NARROW + 1,
            ]
    }

    /// Fills in the policy and its logits.
    pub fn weigh_moves(&self, description: &Description, out: &mut Activations, unknown: &mut Unknown) {
        let (layers, seen) = (&self.layers, &description.position()[..description.seen]);
        out.inputs.clear();
        self.of_positions.look_up(seen.iter().copied(), &mut out.inputs, &mut unknown[0]);
        out.seen = out.inputs.len();
        layers.actor.rectify(&out.inputs, &mut out.actor);
        layers.taste.apply(out.actor.inputs(), &mut out.taste);
        out.part_inputs.clear();
        out.part_ranges.clear();
        out.parts.resize(description.part_ends.len(), Row::default());
        for (part, sum) in out.parts.iter_mut().enumerate() {
            let start = out.part_inputs.len();
            self.of_moves.look_up(description.part(part).iter().copied(), &mut out.part_inputs, &mut unknown[1]);
            out.part_ranges.push(start..out.part_inputs.len());
            layers.moves.apply(&out.part_inputs[start..], sum);
        }
        out.moves.resize(description.moves.len(), Row::default());
        out.logits.clear();
        for (described, hidden) in description.moves.iter().zip(&mut out.moves) {
            out.logits.push(kernels::score(&out.parts, description.parts_of(described), &out.taste, hidden));
        }
        softmax(&mut out.logits, &mut out.policy);
    }

    /// Fills in the outputs, once the moves have been weighed.
    pub fn value(&self, description: &Description, out: &mut Activations, unknown: &mut Unknown) {
        let (layers, positions, logits) = (&self.layers, &self.of_positions, &out.logits);
        positions.look_up(description.position()[description.seen..].iter().copied(), &mut out.inputs, &mut unknown[0]);
        let favourite = (0..logits.len()).reduce(|best, other| if logits[other] > logits[best] { other } else { best });
        for &part in favourite.map_or(&[][..], |favourite| description.parts_of(&description.moves[favourite])) {
            let mark = |feature: &Feature| Feature { id: feature.id ^ OF_FAVOURITE, weight: 0.5 * feature.weight };
            positions.look_up(description.part(part as usize).iter().map(mark), &mut out.inputs, &mut unknown[0]);
        }
        layers.critic.rectify(&out.inputs, &mut out.critic);
        layers.judgement.rectify(out.critic.inputs(), &mut out.judgement);
        layers.verdict.apply(out.judgement.inputs(), &mut out.outputs);
    }

    /// Adds the gradient that raises each output by its slope.
    pub fn teach_critic(&self, activations: &Activations, slopes: &Row<OUTPUTS>, gradients: &mut Gradients) {
        let slope = self.layers.verdict.back(&activations.judgement, slopes, &mut gradients.verdict);
        let slope = self.layers.judgement.back(&activations.critic, &slope, &mut gradients.judgement);
        gradients.critic.add(&activations.inputs, &slope);
    }

    /// Adds the gradient that raises each logit by its slope.
    pub fn teach_actor(
        &self,
        description: &Description,
        activations: &mut Activations,
        slopes: &[f32],
        gradients: &mut Gradients,
    ) {
        let Activations { inputs, seen, part_inputs, part_ranges, parts, moves, actor, taste, .. } = activations;
        // The parts' sums have been used, and now gather their slopes.
        parts.fill(Row::default());
        let mut taste_slope = Row::default();
        for ((described, hidden), &slope) in description.moves.iter().zip(&*moves).zip(slopes) {
            if slope.abs() > NEGLIGIBLE {
                kernels::unscore(parts, description.parts_of(described), taste, hidden, slope, &mut taste_slope);
            }
        }
        for (range, slope) in part_ranges.iter().zip(&*parts).filter(|(_, slope)| kernels::squared_length(slope) > 0.0)
        {
            gradients.moves.add(&part_inputs[range.clone()], slope);
        }
        let slope = self.layers.taste.back(actor, &taste_slope, &mut gradients.taste);
        gradients.actor.add(&inputs[..*seen], &slope);
    }
}

/// Shifts the logits to be the logarithms of the chances.
#[inline(always)]
pub fn softmax(logits: &mut [f32], chances: &mut Vec<f32>) {
    let greatest = logits.iter().fold(f32::MIN, |greatest, &logit| if logit > greatest { logit } else { greatest });
    chances.clear();
    chances.extend(logits.iter().map(|logit| exp(logit - greatest)));
    let total: f32 = chances.iter().sum();
    let (shift, share) = (greatest + libm::logf(total), 1.0 / total);
    logits.iter_mut().for_each(|logit| *logit -= shift);
    chances.iter_mut().for_each(|chance| *chance *= share);
}

/// For a number that is not positive, to within 2% down to -3. Unlike `libm`'s, it works on many numbers at once.
#[inline(always)]
fn exp(number: f32) -> f32 {
    let small = if number > -20.0 { number } else { -20.0 } / 64.0;
    (0..6).fold(1.0 + small + 0.5 * small * small, |power, _| power * power)
}

/// One of the places, each with its chance.
pub fn sample(chances: &[f32], rng: &mut Rng) -> usize {
    let mut left = rng.below(1 << 24) as f32 / (1 << 24) as f32;
    let is_reached = |chance: &f32| {
        left -= chance;
        left < 0.0
    };
    chances.iter().position(is_reached).unwrap_or(chances.len() - 1)
}
