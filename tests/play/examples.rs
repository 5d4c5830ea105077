//! A position can be pasted into a rule file.

use crate::desk::{Desk, assert_says};

/// The example that `play` writes after so many random moves, for the player who is then to move.
fn example(desk: &Desk, game: &str, moves: usize) -> Option<String> {
    desk.ok(&format!("run {game} --seed 5 --max-moves {moves} --record saved.toml"));
    desk.write("saved.toml", desk.read("saved.toml").replacen(&format!("max_moves = {moves}"), "max_moves = 999", 1));
    let out = desk.typing("play --resume saved.toml --bots human --seed 1", "example\n").out;
    let text = &out[out.find("example \"")?..];
    Some(text[..text.find("\n}\n").unwrap() + 3].to_string())
}

#[test]
fn a_position_of_every_shipped_game_passes_as_an_example() {
    let desk = Desk::new();
    for game in houserule::shipped_games() {
        let text = [9, 1].into_iter().find_map(|moves| example(&desk, game, moves)).unwrap();
        desk.write("mine.rules", format!("game \"Mine\" extends {game}\n{text}"));
        assert_says(&desk.ok("test mine.rules --only 'the position after' --verbose"), "the position after");
        let has_position = text.contains("\n  given ") || text.contains("\n  so far ");
        assert!(has_position && !text.contains("cannot say: given"), "{game}:\n{text}");
    }
}

#[test]
fn it_has_the_house_rules_and_names_only_known_cards() {
    let desk = Desk::new();
    insta::assert_snapshot!(example(&desk, "breach --with aces --set cards_per_turn=3", 9).unwrap());
}

#[test]
fn a_game_with_nothing_hidden_starts_from_it_just_as_it_stood() {
    let desk = Desk::new();
    for game in ["hex", "breakthrough", "pig"] {
        desk.write("mine.rules", format!("game \"Mine\" extends {game}\n{}", example(&desk, game, 9).unwrap()));
        let first_move = &desk.json_lines("run mine.rules --from 'the position after' --max-moves 1")[1];
        assert_eq!(first_move["state"], desk.json_lines("replay saved.toml").pop().unwrap()["state"], "{game}");
    }
}

#[test]
fn a_game_that_would_deal_again_or_is_in_the_middle_of_a_turn_starts_from_it_just_as_it_stood() {
    let desk = Desk::new();
    for (game, lengths) in
        [("leduc-poker", [1, 2]), ("goofspiel", [4, 5]), ("golf", [3, 9]), ("cuttle", [7, 12]), ("hearts", [2, 23])]
    {
        for moves in lengths {
            let text = example(&desk, game, moves).unwrap();
            desk.write("mine.rules", format!("game \"Mine\" extends {game}\n{text}"));
            let mover = text.split("expect ").last().unwrap().split(' ').next().unwrap();
            let states = |call: &str| {
                desk.json_lines(&format!("{call} --view {mover}"))
                    .into_iter()
                    .filter_map(|line| line.get("state").cloned())
            };
            let begun = states("run mine.rules --from 'the position after' --seed 2").next();
            assert_eq!(begun, states("replay saved.toml").next_back(), "{text}");
            assert!(!text.contains("Play starts from its top"), "{text}");
        }
    }
}
