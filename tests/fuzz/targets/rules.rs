#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const EDGE_NUMBERS: [&str; 10] = ["0", "1", "2", "-1", "16", "27", "64", "65", "513", "2147483647"];

fuzz_target!(|bytes: &[u8]| houserule::fuzzing::rules(bytes));

// Changes to bytes seldom get past the parser, so most changes are to whole words and lines.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut dice = SmallRng::seed_from_u64(seed.into());
    match reworded(&bytes[..size], &mut dice).filter(|changed| changed.len() <= most && dice.random_ratio(3, 4)) {
        Some(changed) => {
            bytes[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});

fn is_wordy(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Replaces what follows one token with what follows the same token elsewhere, which often fits.
fn reworded(text: &[u8], dice: &mut SmallRng) -> Option<Vec<u8>> {
    let tokens: Vec<&[u8]> = text.chunk_by(|last, next| *next == b' ' || (is_wordy(last) && is_wordy(next))).collect();
    let places: Vec<usize> = (1..tokens.len()).collect();
    let &at = places.choose(dice)?;
    let alike: Vec<usize> = places.into_iter().filter(|&other| tokens[other - 1] == tokens[at - 1]).collect();
    let &other = alike.choose(dice)?;
    let line_end = |from: usize| (from..tokens.len()).find(|&end| tokens[end][0] == b'\n').unwrap_or(tokens.len());
    let (new, end) = match dice.random_range(0..4) {
        _ if tokens[at][0].is_ascii_digit() => (format!("{} ", EDGE_NUMBERS.choose(dice)?).into_bytes(), at + 1),
        0 | 1 => (tokens[other].to_vec(), at + 1),
        2 => (tokens[other..line_end(other)].concat(), line_end(at)),
        // A whole line goes in after this one.
        _ => {
            let (from, at) = (line_end(other), line_end(at));
            return Some([&tokens[..at], &tokens[from..line_end(from + 1)], &tokens[at..]].concat().concat());
        }
    };
    Some([tokens[..at].concat(), new, tokens[end..].concat()].concat())
}
