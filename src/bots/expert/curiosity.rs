//! Where no game is won and no point is scored, there is nothing to learn from. Until that changes, a game is rewarded
//! for each *milestone* that few others reach, such as a variable's value.

/// Milestones share a slot if their hashes agree.
const SLOTS: usize = 1 << 12;
/// About how many games a milestone's share is taken over.
const MEMORY: f32 = 2_000.0;
/// For one that all but no game reaches, where a win is worth 1.
const GREATEST_REWARD: f32 = 0.2;
const RAREST: f32 = 0.002;

/// For each milestone, the share of recent games that have reached it.
pub struct Curiosity(Vec<f32>);

/// The milestones that one game has reached.
pub struct Reached([u64; SLOTS / 64]);

impl Default for Curiosity {
    fn default() -> Self {
        Self(vec![0.0; SLOTS])
    }
}

impl Default for Reached {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Curiosity {
    /// The reward for those that are new to the game. Their slots are added to `firsts`.
    pub fn reward(&self, milestones: &[u32], reached: &mut Reached, firsts: &mut Vec<usize>) -> f32 {
        let mut reward = 0.0;
        for slot in milestones.iter().map(|&id| id as usize % SLOTS) {
            let (word, bit) = (&mut reached.0[slot / 64], 1 << (slot % 64));
            if std::mem::replace(word, *word | bit) & bit == 0 {
                firsts.push(slot);
                reward += GREATEST_REWARD * RAREST.sqrt() * (1.0 / (self.0[slot] + RAREST).sqrt() - 1.0).max(0.0);
            }
        }
        reward
    }

    /// Takes in the `firsts` of so many more games, and empties the list.
    pub fn count(&mut self, firsts: &mut Vec<usize>, games: u64) {
        firsts.drain(..).for_each(|slot| self.0[slot] += 1.0 / MEMORY);
        self.0
            .iter_mut()
            .for_each(|share| *share = if *share > 1e-9 { *share * MEMORY / (MEMORY + games as f32) } else { 0.0 });
    }
}
