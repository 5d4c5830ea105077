//! What every game that compiles must stand.

use houserule::{Game, Options, Play, Rules, Simulation};
use serde_json::{Value as Json, json};

use crate::dice::Dice;

const MOVES_FOLLOWED: usize = 25;
/// Listing more moves than this as texts is slow, and shows nothing new.
const MOST_MOVES: usize = 2_000;

/// The game must play alike with every pass of the optimiser, with none, and with some.
pub fn optimiser_changes_nothing(rules: &Rules, options: &Options, seed: u64, games: u64) {
    let mut dice = Dice::new(seed);
    let some: Vec<bool> = (0..32).map(|_| dice.percent(60)).collect();
    let stories = |is_lazy: bool, others: &[bool]| {
        let mut others = others.iter().cycle();
        let options = options.clone().passes(|name| if name == "lazy" { is_lazy } else { *others.next().unwrap() });
        let game = rules.build(&options).unwrap_or_else(|problems| panic!("{problems}"));
        // Only the games past the sample run whole as machine code.
        let report = |sample| game.simulate(&Simulation::new(games, seed).sample(sample)).unwrap();
        (options, [followed(&game, seed), vec![report(0), report(1)]].concat())
    };
    let (plain, optimised) = (stories(false, &[false]), stories(true, &[true]));
    assert_alike(&plain, &stories(false, &some));
    // A random player who tests only the moves that it draws meets no rule error in the others.
    if plain.1.iter().any(|story| story["failed"].as_u64() > Some(0)) {
        assert_alike(&plain, &stories(false, &[true]));
        assert_alike(&stories(true, &[false]), &optimised);
    } else {
        assert_alike(&plain, &optimised);
    }
}

fn assert_alike((one, expected): &(Options, Vec<Json>), (other, found): &(Options, Vec<Json>)) {
    for (expected, found) in expected.iter().zip(found) {
        // Exactly where an endless rule is stopped depends on the optimiser.
        if expected != found && [expected, found].iter().any(|story| story.to_string().contains("does not stop")) {
            break;
        }
        assert!(expected == found, "with {one:?}:\n{expected}\nwith {other:?}:\n{found}");
    }
}

/// All that the players are offered and shown, move by move.
fn followed(game: &Game, seed: u64) -> Vec<Json> {
    let (mut play, mut dice, mut story) = (game.start(seed), Dice::new(seed), Vec::new());
    for number in 0..MOVES_FOLLOWED {
        let legal = play.legal_moves();
        let views = [play.state(), play.seat_of(number % game.players().len()).unwrap().view()];
        story.push(json!({ "mover": play.to_move(), "legal": legal, "views": views, "result": play.result() }));
        if !(1..=MOST_MOVES).contains(&legal.len()) {
            break;
        }
        story.push(make_move(&mut play, &dice.pick(&legal)).into());
    }
    story
}

/// In a game from `games::lookahead`, trying a move must find what making it does.
pub fn trying_agrees_with_making(game: &Game, seed: u64) {
    let (mut play, mut dice) = (game.start(seed), Dice::new(seed));
    for _ in 0..MOVES_FOLLOWED / 5 {
        let legal = play.legal_moves();
        if legal.is_empty() {
            return;
        }
        for text in legal.iter().filter(|text| text.starts_with("go ")).take(40) {
            let mut after = play.clone();
            make_move(&mut after, text);
            let is_allowed = legal.contains(&text.replacen("go", "dare", 1));
            assert_eq!(after.state()["variables"]["verdict"], is_allowed, "{text}");
        }
        make_move(&mut play, &dice.pick(&legal));
    }
}

/// A bot must deal afresh, play on in its head, and come back with a legal move.
pub fn a_bot_plays(game: &Game, seed: u64) {
    let (mut play, mut bot) = (game.start(seed), game.bot("ismcts:4", seed).unwrap());
    for _ in 0..MOVES_FOLLOWED {
        let Some(seat) = play.seat() else { return };
        let text = bot.choose(&seat).unwrap();
        make_move(&mut play, &text);
    }
}

fn make_move(play: &mut Play, text: &str) -> Vec<String> {
    play.play(text).unwrap_or_else(|problems| panic!("`{text}` was on offer, but:\n{problems}"))
}
