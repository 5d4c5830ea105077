//! A layer of a network as a table with a row for each input, and its training.

use serde::{Deserialize, Serialize};

use super::kernels::{self, Input, Row};
use crate::engine::Rng;

/// How slowly a row forgets the size of its gradients.
const MEMORY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<f32>", into = "Vec<f32>")]
pub struct Layer<const W: usize>(Vec<Row<W>>);

/// The outputs of a layer that are above 0, as inputs for the next. A last input of 1 is for that one's bias.
#[derive(Default)]
pub struct Rectified(Vec<Input>);

impl Rectified {
    #[inline(always)]
    fn set<const W: usize>(&mut self, sums: &Row<W>) {
        self.0.resize(W + 1, (0, 0.0));
        let mut count = 0;
        for (index, &sum) in sums.0.iter().enumerate() {
            self.0[count] = (index as u32, sum);
            count += usize::from(sum > 0.0);
        }
        self.0[count] = (W as u32, 1.0);
        self.0.truncate(count + 1);
    }

    pub fn inputs(&self) -> &[Input] {
        &self.0
    }
}

impl<const W: usize> Layer<W> {
    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// Adds rows of random weights, none larger than `size`.
    pub fn grow(&mut self, height: usize, size: f32, rng: &mut Rng) {
        self.0
            .resize_with(height, || Row(std::array::from_fn(|_| size * rng.roll(-1 << 16, 1 << 16) as f32 / 65_536.0)));
    }

    #[inline(always)]
    pub fn apply(&self, inputs: &[Input], out: &mut Row<W>) {
        kernels::gather(&self.0, inputs, out);
    }

    #[inline(always)]
    pub fn rectify(&self, inputs: &[Input], out: &mut Rectified) {
        let mut sums = Row::default();
        self.apply(inputs, &mut sums);
        out.set(&sums);
    }

    /// Adds to the layer's gradient, and gives the slope of the sums that its inputs were rectified from.
    #[inline(always)]
    pub fn back<const N: usize>(&self, inputs: &Rectified, slope: &Row<W>, gradient: &mut Gradient<W>) -> Row<N> {
        let mut before = Row::default();
        kernels::project(&self.0, &inputs.0[..inputs.0.len() - 1], slope, &mut before.0);
        gradient.add(&inputs.0, slope);
        before
    }
}

impl<const W: usize> From<Vec<f32>> for Layer<W> {
    fn from(weights: Vec<f32>) -> Self {
        Self(weights.as_chunks().0.iter().copied().map(Row).collect())
    }
}

impl<const W: usize> From<Layer<W>> for Vec<f32> {
    fn from(layer: Layer<W>) -> Self {
        layer.0.iter().flat_map(|row| row.0).collect()
    }
}

/// The way in which a layer should change. Only the rows that have been touched are kept.
#[derive(Default)]
pub struct Gradient<const W: usize> {
    /// For each row of the layer, its place in `rows` and 1, or else 0.
    places: Vec<u32>,
    numbers: Vec<u32>,
    rows: Vec<Row<W>>,
    scratch: Vec<Input>,
}

impl<const W: usize> Gradient<W> {
    #[inline(always)]
    pub fn add(&mut self, inputs: &[Input], slope: &Row<W>) {
        self.scratch.resize(self.scratch.len().max(inputs.len()), (0, 0.0));
        for (at, &(row, weight)) in inputs.iter().enumerate() {
            let place = match self.places.get(row as usize) {
                Some(&place @ 1..) => place,
                _ => self.touch(row),
            };
            self.scratch[at] = (place - 1, weight);
        }
        kernels::scatter(&mut self.rows, &self.scratch[..inputs.len()], slope);
    }

    #[inline(never)]
    fn touch(&mut self, row: u32) -> u32 {
        self.places.resize(self.places.len().max(row as usize + 1), 0);
        self.numbers.push(row);
        self.rows.push(Row::default());
        self.places[row as usize] = self.rows.len() as u32;
        self.rows.len() as u32
    }

    fn clear(&mut self) {
        self.numbers.drain(..).for_each(|row| self.places[row as usize] = 0);
        self.rows.clear();
    }
}

/// RMSProp, with one running mean of squares for each row. A row that a batch did not touch is left alone.
#[derive(Default)]
pub struct Optimiser<const W: usize> {
    /// Each with the weight that it has gathered, which corrects its start from 0.
    squares: Vec<(f32, f32)>,
}

impl<const W: usize> Optimiser<W> {
    /// Moves the layer along the sum of the gradients, which it takes in order and clears.
    pub fn step<'a>(
        &mut self,
        layer: &mut Layer<W>,
        mut gradients: impl Iterator<Item = &'a mut Gradient<W>>,
        rate: f32,
    ) {
        let Some(sum) = gradients.next() else { return };
        for gradient in gradients {
            gradient.numbers.iter().zip(&gradient.rows).for_each(|(&row, slope)| sum.add(&[(row, 1.0)], slope));
            gradient.clear();
        }
        self.squares.resize(layer.height(), (0.0, 0.0));

        for (&row, slope) in sum.numbers.iter().zip(&sum.rows) {
            let ((mean, weight), square) = (&mut self.squares[row as usize], kernels::squared_length(slope) / W as f32);
            (*mean, *weight) = (MEMORY * *mean + (1.0 - MEMORY) * square, MEMORY * *weight + (1.0 - MEMORY));
            kernels::blend(
                &mut layer.0[row as usize],
                1.0 - rate * WEIGHT_DECAY,
                slope,
                rate / (*mean / *weight + 1e-6).sqrt(),
            );
        }
        sum.clear();
    }
}
