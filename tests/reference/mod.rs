//! Holds the engine to the reference interpreter. These are unit tests of the library, since they need its model.
//!
//! `REFERENCE_CASES=5000 cargo test --lib reference -- --nocapture` tries more generated games and mutants.

#[path = "../generated/dice.rs"]
mod dice;
#[path = "../generated/formulas.rs"]
mod formulas;
#[path = "../generated/games.rs"]
mod games;
mod lock_step;
#[path = "../generated/mutations.rs"]
mod mutations;
mod notation;
#[path = "../generated/phrases.rs"]
mod phrases;
#[path = "../generated/rules.rs"]
mod rules;
mod teeth;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};

use dice::Dice;
use lock_step::Verdict;
use trial::{Tally, Trial};

/// Turns after which a game is cut off. Most games are kept short, so that more rule files can be tried.
const WHOLE: u32 = 1_000;
const OPENING: u32 = 80;

fn files_in(folders: &[&str], extension: &str) -> Vec<PathBuf> {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    paths
}

fn cases(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("REFERENCE_CASES").map_or(usual, |cases| cases.parse().expect("a number of cases"))
}

/// Plays each file as it stands, with each house rule of its own switched over, and with some of all that it has.
fn every_file_agrees(folder: &str, games: u64) {
    let mut tally = Tally::default();
    for (seed, path) in files_in(&[folder], "rules").iter().enumerate() {
        let (trial, text) = (Trial::load(path).unwrap(), fs::read_to_string(path).unwrap());
        let (houses, mut dice) = (trial.house_rules(), Dice::new(seed as u64));
        tally.add(path, trial.run(&[], WHOLE, 0..games).unwrap());
        for house in houses.iter().filter(|house| text.contains(&format!("house {house} "))) {
            // Some house rules exclude one that is on.
            trial.run(std::slice::from_ref(house), OPENING, 0..1).into_iter().for_each(|games| tally.add(path, games));
        }
        let mut mixes = (0..20).map(|_| houses.iter().filter(|_| dice.percent(40)).cloned().collect::<Vec<_>>());
        let mixed = mixes.find_map(|mix| (mix.len() > 1).then(|| trial.run(&mix, OPENING, 0..1).ok())?);
        mixed.into_iter().for_each(|games| tally.add(path, games));
    }
    tally.conclude(folder);
}

#[test]
fn shipped_games_agree() {
    every_file_agrees("rules", 2);
}

#[test]
fn shipped_variants_agree() {
    every_file_agrees("rules/variants", 1);
}

#[test]
fn the_games_of_the_language_tests_agree() {
    every_file_agrees("tests/language", 2);
}

#[test]
fn the_corners_of_the_language_agree() {
    every_file_agrees("tests/reference/corners", 12);
}

/// In these files the engine departs from `docs/language.md`. Once one is mended, it moves to `corners/`.
#[test]
fn the_known_faults_are_still_noticed() {
    for path in files_in(&["tests/reference/faults"], "rules") {
        let games = Trial::load(&path).and_then(|trial| trial.run(&[], OPENING, 0..1)).unwrap();
        assert!(games[0].is_err(), "{} no longer differs", path.display());
    }
}

/// A file that differs is left in a temporary folder, for whoever must mend the fault.
fn written_games_agree(title: &str, usual: u64, write: impl Fn(u64) -> String) -> Tally {
    let (mut tally, mut folder) = (Tally::default(), tempfile::tempdir().unwrap());
    for seed in cases(usual) {
        let path = folder.path().join(format!("{seed}.rules"));
        fs::write(&path, write(seed)).unwrap();
        tally.add(&path, Trial::load(&path).and_then(|trial| trial.run(&[], OPENING, 0..3)).unwrap());
    }
    folder.disable_cleanup(tally.has_differences());
    tally.conclude(title);
    tally
}

#[test]
fn generated_games_agree() {
    let tally = written_games_agree("generated games", 40, games::game);
    assert!(tally.count(|verdict| matches!(verdict, Verdict::Failed(_))) > 0, "no failure was compared");
}

#[test]
fn crowded_games_agree() {
    written_games_agree("crowded games", 12, games::crowded);
}

#[test]
fn generated_trials_agree() {
    written_games_agree("generated trials", 10, games::lookahead);
}

#[test]
fn generated_formulas_agree() {
    written_games_agree("generated formulas", 10, |seed| {
        games::formulas_with_examples(seed).replace("turn: repeat: ask", "turn {\ntire\nask").replacen(
            "to probing\n",
            "to probing\n}\n",
            1,
        )
    });
}

#[test]
fn mutants_of_shipped_games_agree() {
    let (mut tally, mut folder) = (Tally::default(), tempfile::tempdir().unwrap());
    let shipped = |extension| files_in(&["rules", "rules/variants"], extension);
    for table in shipped("csv") {
        fs::copy(&table, folder.path().join(table.file_name().unwrap())).unwrap();
    }
    for seed in cases(40) {
        let (mut dice, path) = (Dice::new(seed), folder.path().join(format!("{seed}.rules")));
        let original = fs::read_to_string(dice.pick(&shipped("rules"))).unwrap();
        let mut attempt = |path: &Path| {
            fs::write(path, mutations::mutant(&original, &mut dice)).unwrap();
            let trial = Trial::load(path).ok()?;
            let houses: Vec<_> = trial.house_rules().into_iter().filter(|_| dice.percent(15)).collect();
            trial.run(&houses, OPENING, seed..seed + 1).ok()
        };
        tally.add(&path, (0..200).find_map(|_| attempt(&path)).expect("some mutant compiles"));
    }
    folder.disable_cleanup(tally.has_differences());
    tally.conclude("mutants");
}
