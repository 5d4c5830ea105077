//! What a square table of match-ups says.

use std::collections::VecDeque;

/// An equilibrium of the symmetric game in which a row gains so much against a column, by regret matching+ (Tammelin, 2014).
pub fn best_mix(gains: &[Vec<f64>], rounds: u32) -> Vec<f64> {
    let shares = |weights: &[f64]| -> Vec<f64> {
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| if total > 0.0 { weight / total } else { 1.0 / weights.len() as f64 }).collect()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut regrets, mut average) = ([0, 1].map(|_| vec![0.0; gains.len()]), vec![0.0; gains.len()]);
    for round in 1..=rounds {
        for player in 0..2 {
            let [own, other] = [player, 1 - player].map(|player| shares(&regrets[player]));
            let values: Vec<f64> = gains.iter().map(|row| dot(row, &other)).collect();
            let value = dot(&values, &own);
            regrets[player].iter_mut().zip(values).for_each(|(regret, one)| *regret = (*regret + one - value).max(0.0));
            average.iter_mut().zip(other).for_each(|(sum, share)| *sum += f64::from(round) * share);
        }
    }
    shares(&average)
}

/// The shortest cycle through each entrant that is in one, with no cycle twice. Each beats the next, and the last the first.
pub fn cycles(count: usize, beats: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let through = |start: usize| {
        let (mut paths, mut is_met) = (VecDeque::from([vec![start]]), vec![false; count]);
        while let Some(path) = paths.pop_front() {
            for next in (0..count).filter(|&next| beats(path[path.len() - 1], next)) {
                if next == start {
                    return Some(path);
                } else if !std::mem::replace(&mut is_met[next], true) {
                    paths.push_back([&path[..], &[next]].concat());
                }
            }
        }
        None
    };
    let mut all: Vec<Vec<usize>> = (0..count).filter_map(through).collect();
    for cycle in &mut all {
        let first = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or(0);
        cycle.rotate_left(first);
    }
    all.sort();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::{best_mix, cycles};

    #[test]
    fn each_is_brought_by_the_size_of_the_win_that_it_has_no_part_in() {
        let gains = [[0.0, 0.1, -0.2, 0.3], [-0.1, 0.0, 0.3, 0.3], [0.2, -0.3, 0.0, -0.1], [-0.3, -0.3, 0.1, 0.0]];
        let mix = best_mix(&gains.map(Vec::from), 20_000);
        let wanted = [3.0 / 6.0, 2.0 / 6.0, 1.0 / 6.0, 0.0];
        assert!(mix.iter().zip(wanted).all(|(share, wanted)| (share - wanted).abs() < 1e-3), "{mix:?}");
    }

    #[test]
    fn a_long_cycle_is_found_once_and_a_pecking_order_has_none() {
        assert_eq!(cycles(5, |row, column| row < 4 && column == (row + 1) % 4), [[0, 1, 2, 3]]);
        assert!(cycles(5, |row, column| row < column).is_empty());
    }
}
