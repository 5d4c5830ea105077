//! Counts move sequences, the usual check of a game's rules against outside figures.

use crate::engine::{Failure, GameInstance, Outcome};

/// The number of sequences of exactly `depth` moves from here. A finished game is not extended.
pub fn perft(instance: &mut GameInstance, depth: u32) -> Result<u64, Failure> {
    if depth == 0 {
        return Ok(1);
    }
    // Each entry is a position, its chance generator, and how many of its moves are still to try.
    let (mut open, mut total) = (Vec::new(), 0);
    loop {
        match instance.outcome() {
            Some(Outcome::Failed(failure)) => return Err(failure),
            _ if open.len() + 1 == depth as usize => total += instance.move_count() as u64,
            _ => open.push((instance.snapshot(), instance.rng().clone(), instance.move_count())),
        }
        while open.pop_if(|(_, _, left)| *left == 0).is_some() {}
        let Some((state, chance, left)) = open.last_mut() else { return Ok(total) };
        *left -= 1;
        instance.rng().clone_from(chance);
        instance.restore(state);
        instance.play(*left);
    }
}
