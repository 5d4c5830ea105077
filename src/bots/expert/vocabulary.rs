//! Gives a row of the network to each feature that has come up.

use serde::{Deserialize, Serialize};

use super::kernels::Input;
use crate::engine::Feature;

/// Two features share a row if their hashes agree in these bits.
const SLOTS: usize = 1 << 20;
/// It bounds the memory. Features that come up later are ignored.
const MOST_ROWS: usize = 40_000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub struct Vocabulary {
    /// For each slot, its row and 1, or else 0.
    rows: Box<[u16]>,
    ids: Vec<u32>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { rows: vec![0; SLOTS].into(), ids: Vec::new() }
    }
}

impl Vocabulary {
    pub fn size(&self) -> usize {
        self.ids.len()
    }

    pub fn admit(&mut self, id: u32) {
        let row = &mut self.rows[id as usize % SLOTS];
        if *row == 0 && self.ids.len() < MOST_ROWS {
            self.ids.push(id);
            *row = self.ids.len() as u16;
        }
    }

    /// Adds the features' rows to `inputs`, and those that have none to `unknown`.
    #[inline(always)]
    pub fn look_up(&self, features: impl Iterator<Item = Feature>, inputs: &mut Vec<Input>, unknown: &mut Vec<u32>) {
        let rows = &self.rows[..SLOTS];
        for Feature { id, weight } in features {
            match rows[id as usize % SLOTS] {
                0 => unknown.push(id),
                row => inputs.push((u32::from(row) - 1, weight)),
            }
        }
    }
}

impl From<Vec<u32>> for Vocabulary {
    fn from(ids: Vec<u32>) -> Self {
        let mut vocabulary = Self::default();
        ids.into_iter().for_each(|id| vocabulary.admit(id));
        vocabulary
    }
}

impl From<Vocabulary> for Vec<u32> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.ids
    }
}
