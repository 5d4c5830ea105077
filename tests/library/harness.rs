//! One harness for every shipped game and variant, alone and with each house rule.

use houserule::{Game, Options, Play, Rules, Simulation, shipped_games};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::{build, houserule};

/// Each game alone and with each house rule, under a name to report it by.
fn every_configuration() -> impl Iterator<Item = (String, &'static str, Options)> {
    shipped_games().into_iter().flat_map(|name| {
        let houses = Rules::load(name).unwrap().house_rules();
        let with = move |house: String| (format!("{name} --with {house}"), name, Options::default().with(&house));
        std::iter::once((name.to_string(), name, Options::default())).chain(houses.into_iter().map(with))
    })
}

fn pick(moves: &[String], random: &mut Xoshiro256PlusPlus) -> String {
    moves[(random.next_u64() % moves.len() as u64) as usize].clone()
}

fn all_cards(play: &Play) -> Vec<String> {
    let view = play.state();
    let piles = |part: &str| view[part].as_object().unwrap().values().flat_map(|pile| pile.as_array().unwrap().clone());
    let mut cards: Vec<String> =
        piles("cells").map(|card| card["card"].clone()).chain(piles("zones")).map(|name| name.to_string()).collect();
    cards.sort();
    cards
}

fn text_of(name: &str) -> String {
    ["rules", "rules/variants"]
        .iter()
        .find_map(|folder| std::fs::read_to_string(format!("{folder}/{name}.rules")).ok())
        .unwrap()
}

#[test]
fn the_harness_sees_every_file_in_the_rules_folder() {
    let files = ["rules", "rules/variants"].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut names: Vec<String> = files
        .filter_map(|file| Some(file.unwrap().file_name().to_str()?.strip_suffix(".rules")?.to_string()))
        .collect();
    names.sort();
    assert_eq!(names, shipped_games());
}

#[test]
fn every_example_passes_and_every_game_has_some() {
    let report = houserule(&[&["test"], &shipped_games()[..]].concat());
    assert!(!report.contains(": 0 examples"), "{report}");
    assert_eq!(report.lines().count(), shipped_games().len(), "{report}");
}

#[test]
fn random_games_are_never_stuck_or_failed() {
    for (label, name, options) in every_configuration() {
        let summary = build(name, &options).simulate(&Simulation::new(100, 1).sample(0)).unwrap();
        assert_eq!((&summary["stuck"], &summary["failed"]), (&Value::from(0), &Value::from(0)), "{label} --seed 1");
    }
}

#[test]
fn the_optimiser_changes_no_game() {
    let mut passes = Vec::new();
    let _ = Options::default().passes(|name| {
        passes.push(name.to_string());
        true
    });
    for (label, name, options) in every_configuration() {
        let summary = |keep: &dyn Fn(&str) -> bool| {
            build(name, &options.clone().passes(keep)).simulate(&Simulation::new(8, 2).sample(2)).unwrap()
        };
        let expected = summary(&|_| true);
        assert_eq!(summary(&|_| false), expected, "{label} --no-pass all");
        for off in passes.iter().filter(|_| label == name) {
            assert_eq!(summary(&|pass| pass != off), expected, "{label} --no-pass {off}");
        }
    }
}

#[test]
fn every_position_is_sound() {
    for (label, name, options) in every_configuration() {
        let game = build(name, &options);
        let (games, moves) = if label == name { (2, 120) } else { (1, 60) };
        (0..games).for_each(|seed| walk(&game, seed, moves, &text_of(name), &format!("{label}, seed {seed}")));
    }
}

fn walk(game: &Game, seed: u64, most_moves: u64, rules: &str, label: &str) {
    let makes_cards = rules.lines().any(|line| line.contains("put ") && line.contains(" new "));
    let has_secret_pieces = rules.contains("secret piece");
    let (mut play, mut random) = (game.start(seed), Xoshiro256PlusPlus::seed_from_u64(seed));
    let (mut cards, mut twin) = (all_cards(&play), play.clone());
    for step in 0..most_moves {
        let Some(mover) = play.to_move() else { break };
        let (label, legal) = (format!("{label}, move {step}"), play.legal_moves());
        assert!(legal.windows(2).all(|pair| pair[0] < pair[1]), "{label}: texts repeat or are unsorted: {legal:?}");
        let earlier = std::mem::replace(&mut cards, all_cards(&play));
        assert!(makes_cards || cards == earlier, "{label}: a card was lost or doubled");
        assert_eq!(
            (twin.state(), twin.legal_moves()),
            (play.state(), legal.clone()),
            "{label}: a clone went its own way"
        );

        let viewer = if step % 2 == 0 { mover } else { step as usize / 2 % game.players().len() };
        let mut other = play.seat_of(viewer).unwrap().imagine(step);
        assert_eq!(
            other.seat_of(viewer).unwrap().view(),
            play.seat_of(viewer).unwrap().view(),
            "{label}: hidden cards changed a view"
        );
        // How many secret pieces have been made can be a secret too.
        let can_differ = makes_cards && has_secret_pieces;
        assert!(can_differ || all_cards(&other) == cards, "{label}: dealing afresh lost or doubled a card");
        let chosen = pick(&legal, &mut random);
        if viewer == mover {
            assert_eq!(other.legal_moves(), legal, "{label}: hidden cards changed the legal moves");
            other.play(&chosen).unwrap();
            assert!(
                other.result().is_none_or(|end| end["outcome"] != "failed"),
                "{label}: `{chosen}` failed after a fresh deal"
            );
        }
        if step % 10 == 0 {
            for text in &legal {
                assert_eq!(&play.clone().play(text).unwrap()[mover], text, "{label}: a text meant another move");
            }
            twin = play.clone();
        }
        assert_eq!(play.play(&chosen).unwrap()[mover], chosen, "{label}: a text meant another move");
        twin.play(&chosen).unwrap();
    }
    assert_eq!(twin.result(), play.result(), "{label}: a clone ended differently");
}

/// The moves and result of the shortest of four games, and the totals of one game with each house rule.
#[test]
fn a_whole_game_of_each_goes_like_this() {
    for name in shipped_games() {
        let stream = houserule(&["run", name, "--seed", "1", "--games", "4", "--json"]);
        let lines: Vec<Value> = stream.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let games = lines.split_inclusive(|line| line["type"] == "end");
        let shortest = games.min_by_key(|game| game.len()).unwrap();
        let told = shortest.iter().map(|line| match line["type"].as_str() {
            Some("move") => format!(
                "{}: {} (of {})",
                line["player"].as_str().unwrap(),
                line["move"].as_str().unwrap(),
                line["legal"].as_array().unwrap().len()
            ),
            _ => line.to_string(),
        });
        let with_each = Rules::load(name).unwrap().house_rules().into_iter().map(|house| {
            let game =
                build(name, &Options::default().with(&house)).simulate(&Simulation::new(1, 1).sample(0)).unwrap();
            let ending = game["endings"].as_object().unwrap().iter().find(|(_, games)| **games == 1);
            let (moves, branching) = (game["moves"]["mean"].as_f64().unwrap(), game["branching"].as_f64().unwrap());
            let ending = ending.map_or("unfinished", |(reason, _)| reason);
            format!("with {house}: {moves} moves of {:.0} on offer, {ending}, {}", moves * branching, game["wins"])
        });
        let told = told.chain(with_each);
        insta::with_settings!({ snapshot_path => "../snapshots/games", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, told.collect::<Vec<_>>().join("\n"));
        });
    }
}
