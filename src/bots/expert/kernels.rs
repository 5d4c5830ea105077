//! The arithmetic that takes the time. Each function is small and takes its slices apart, so that it is vectorised.
//!
//! Sums are made in a fixed order, with no fused multiplication, so every processor gives the same digits.

use multiversion::multiversion;

const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Row<const W: usize>(pub [f32; W]);

/// The number of a row, and how much of it to take.
pub type Input = (u32, f32);

impl<const W: usize> Default for Row<W> {
    fn default() -> Self {
        Self([0.0; W])
    }
}

impl<const W: usize> Row<W> {
    #[inline(always)]
    fn add(&mut self, other: &Self, times: f32) {
        for index in 0..W {
            self.0[index] += other.0[index] * times;
        }
    }

    #[inline(always)]
    fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; LANES];
        for start in (0..W).step_by(LANES) {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += self.0[start + lane] * other.0[start + lane];
            }
        }
        // Kept whole up to here, or the products are made one by one.
        let sums = std::hint::black_box(sums);
        ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
    }
}

/// The weighted sum of some rows.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn gather<const W: usize>(rows: &[Row<W>], inputs: &[Input], out: &mut Row<W>) {
    let mut sum = Row::default();
    for &(row, weight) in inputs {
        sum.add(&rows[row as usize], weight);
    }
    *out = sum;
}

/// Adds a multiple of `slope` to some rows.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn scatter<const W: usize>(rows: &mut [Row<W>], inputs: &[Input], slope: &Row<W>) {
    for &(row, weight) in inputs {
        rows[row as usize].add(slope, weight);
    }
}

/// Writes the product of `other` with each of some rows, at that row's number.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn project<const W: usize>(rows: &[Row<W>], inputs: &[Input], other: &Row<W>, out: &mut [f32]) {
    for &(row, _) in inputs {
        out[row as usize] = rows[row as usize].dot(other);
    }
}

/// Sums the parts of a move, rectifies that, and gives its product with `taste`.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn score<const W: usize>(rows: &[Row<W>], parts: &[u32], taste: &Row<W>, hidden: &mut Row<W>) -> f32 {
    let mut sum = Row::default();
    for &part in parts {
        sum.add(&rows[part as usize], 1.0);
    }
    for index in 0..W {
        hidden.0[index] = if sum.0[index] > 0.0 { sum.0[index] } else { 0.0 };
    }
    hidden.dot(taste)
}

/// Takes the slope of a [`score`] back to its parts and to `taste`.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn unscore<const W: usize>(
    rows: &mut [Row<W>],
    parts: &[u32],
    taste: &Row<W>,
    hidden: &Row<W>,
    slope: f32,
    taste_slope: &mut Row<W>,
) {
    let mut live = Row::default();
    for index in 0..W {
        live.0[index] = taste.0[index] * if hidden.0[index] > 0.0 { slope } else { 0.0 };
    }
    taste_slope.add(hidden, slope);
    for &part in parts {
        rows[part as usize].add(&live, 1.0);
    }
}

#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn squared_length<const W: usize>(row: &Row<W>) -> f32 {
    row.dot(row)
}

/// Keeps a share of a row, and adds a multiple of `slope`.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
pub fn blend<const W: usize>(row: &mut Row<W>, kept: f32, slope: &Row<W>, times: f32) {
    for index in 0..W {
        row.0[index] = row.0[index] * kept + slope.0[index] * times;
    }
}
