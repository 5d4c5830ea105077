//! Generated rule files and mutations of the shipped ones. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try others.

#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
mod dice;
mod formulas;
mod games;
mod journeys;
mod layouts;
mod mutations;
mod phrases;
mod rules;
mod secrets;
mod trials;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

use houserule::{Options, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use desk::Desk;
use dice::Dice;

/// Hundreds of times what a case needs.
const PATIENCE: Duration = Duration::from_secs(300);

/// A smaller seed is no simpler a game, so nothing is shrunk.
fn cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() }
}

/// If the trial panics or hangs, the file is kept for whoever must mend the fault.
fn on_trial<T: Send + 'static>(seed: u64, text: String, trial: impl FnOnce(&str) -> T + Send + 'static) -> T {
    let ((done, verdict), copy) = (mpsc::channel(), text.clone());
    thread::spawn(move || _ = done.send(trial(&copy)));
    verdict.recv_timeout(PATIENCE).unwrap_or_else(|error| {
        let path = format!("{}/{seed}.rules", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&path, text).unwrap();
        panic!("{path} {}", if error == RecvTimeoutError::Timeout { "hangs" } else { "fails" })
    })
}

fn generated(text: &str) -> Rules {
    Rules::from_text(text).unwrap_or_else(|problems| panic!("{problems}"))
}

fn shipped_files(extension: &str) -> Vec<PathBuf> {
    let entries = ["rules", "rules/variants"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    paths
}

/// Gives whether the mutant compiles.
fn try_mutant(text: &str, seed: u64) -> bool {
    let (desk, mut dice) = (Desk::with("mutant.rules", text), Dice::new(seed));
    for table in shipped_files("csv") {
        desk.write(&table.file_name().unwrap().to_string_lossy(), fs::read(&table).unwrap());
    }
    let compiled = Rules::load(&desk.path("mutant.rules").to_string_lossy()).and_then(|rules| {
        let houses = rules.house_rules().into_iter().filter(|_| dice.percent(15));
        let options = houses.fold(Options::default(), |options, house| options.with(&house));
        rules.build(&options).map(|_| trials::optimiser_changes_nothing(&rules, &options, seed, 2))
    });
    compiled.inspect_err(|problems| assert!(problems.to_string().contains("error"))).is_ok()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn the_optimiser_changes_no_generated_game(seed: u64) {
        on_trial(seed, games::game(seed), move |text| {
            trials::optimiser_changes_nothing(&generated(text), &Options::default(), seed, 6);
        });
    }

    #[test]
    fn compiled_formulas_agree_with_the_evaluator(seed: u64) {
        on_trial(seed, games::formulas_with_examples(seed), |text| {
            let reply = Desk::with("g.rules", text).call("test g.rules --json");
            let report: serde_json::Value = serde_json::from_str(&reply.out).expect(&reply.err);
            for example in report["games"][0]["examples"].as_array().unwrap() {
                // A formula may fail in the action, and then there is nothing to compare.
                let fails_in_play = example["diagnostics"].to_string().contains("in the action `probe_");
                assert!(example["passed"] == true || fails_in_play, "{example}");
            }
        });
    }

    #[test]
    fn a_mutant_of_a_shipped_game_is_refused_or_plays_alike(seed: u64) {
        let mut dice = Dice::new(seed);
        let original = fs::read_to_string(dice.pick(&shipped_files("rules"))).unwrap();
        // Each has its own seed, or all would share house rules that may exclude one another.
        let mut seeds = (0..200).map(|attempt| seed.wrapping_add(attempt));
        let compiles = |seed| on_trial(seed, mutations::mutant(&original, &mut dice), move |text| try_mutant(text, seed));
        assert!(seeds.any(compiles), "no mutant compiles");
    }
}

proptest! {
    #![proptest_config(cases(16))]

#[test]
fn the_optimiser_changes_no_crowded_game(seed: u64) {
 on_trial(seed, games::crowded(seed), move |text| {
   trials::optimiser_changes_nothing(&generated(text), &Options::default(), seed, 6);
 });
}

    #[test]
    fn trying_a_move_finds_what_making_it_does(seed: u64) {
        on_trial(seed, games::lookahead(seed), move |text| {
            let rules = generated(text);
            trials::optimiser_changes_nothing(&rules, &Options::default(), seed, 2);
            trials::trying_agrees_with_making(&rules.build(&Options::default()).unwrap(), seed);
        });
    }

    #[test]
    fn formatting_changes_no_generated_game(seed: u64) {
        for game in [games::game(seed), games::formulas_with_examples(seed), secrets::game(seed), journeys::game(seed)] {
            on_trial(seed, layouts::spoilt(&game, &mut Dice::new(seed)), layouts::formatting_is_harmless);
        }
    }

    #[test]
    fn a_generated_game_has_a_rulebook_and_can_be_printed(seed: u64) {
        let parts = ["rank", "suit", "hop", "picture \"{name}.png\""].into_iter().filter(|part| part.len() as u64 != seed % 7);
        let face = format!("face plain = {} for pack where rank > {}\n", parts.collect::<Vec<_>>().join(", "), seed % 5);
        on_trial(seed, layouts::spoilt(&(games::game(seed) + &face), &mut Dice::new(seed)), |text| {
            let desk = Desk::with("g.rules", text);
            assert!(desk.ok("rulebook g.rules").contains("MOVES"));
            assert!(desk.json("print g.rules --html g.html")["cards"].as_u64() >= Some(20));
        });
    }

    #[test]
    fn the_optimiser_changes_no_journey_and_no_strategy(seed: u64) {
        on_trial(seed, journeys::game(seed), move |text| {
            trials::optimiser_changes_nothing(&generated(text), &Options::default(), seed, 3);
            let desk = Desk::with("g.rules", text);
            desk.ok("test g.rules");
            let played = |passes: &str| desk.ok(&format!("run g.rules --bots strategy:plan --games 3 --seed 1 {passes}"));
            assert_eq!(played(""), played("--no-pass all"));
            desk.ok("run g.rules --bots ismcts:10:plan --from later --seed 1");
        });
    }

    #[test]
    fn a_bot_plays_generated_games(seed: u64) {
        on_trial(seed, games::game(seed), move |text| {
            let game = generated(text).build(&Options::default()).unwrap_or_else(|problems| panic!("{problems}"));
            trials::a_bot_plays(&game, seed);
        });
    }
}

#[test]
fn formatting_changes_no_shipped_game() {
    for path in shipped_files("rules") {
        let text = fs::read_to_string(&path).unwrap();
        let in_tables = |line: &&str| line.starts_with("cards ") && line.ends_with('{') && !line.contains(" where ");
        if !text.lines().any(|line| in_tables(&line)) {
            layouts::formatting_is_harmless(&layouts::spoilt(&text, &mut Dice::new(1)));
        }
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn imagined_games_are_those_that_look_the_same_each_as_often_as_it_should_be(seed: u64) {
        on_trial(seed, secrets::game(seed), move |text| {
            let game = generated(text).build(&Options::default()).unwrap_or_else(|problems| panic!("{problems}"));
            assert!(secrets::imagining_is_exact(&game, seed) > 0);
        });
    }
}
