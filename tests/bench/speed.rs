//! `cargo bench --bench speed`: games a second on one core, against hand-written Rust and OpenSpiel's C++.
//!
//! After `--`, the name of a part runs only that.

mod models;
mod openspiel;
mod race;
mod scaling;

use houserule::{Game, Options, Rules, Simulation, shipped_games};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use models::{Playout, breach, gatewar, money};
use openspiel::OpenSpiel;
use race::{ROUNDS, at_random, median, race, timed, with_bots};

type Model = fn(&mut Xoshiro256PlusPlus) -> Playout;

/// A shipped game, or a file in `games/`.
fn load(name: &str) -> Rules {
    let path = format!("{}/tests/bench/games/{name}", env!("CARGO_MANIFEST_DIR"));
    Rules::load(if name.ends_with(".rules") { &path } else { name }).unwrap()
}

fn build(name: &str) -> Game {
    load(name).build(&Options::default()).unwrap()
}

fn by_hand() {
    println!("\n| game | games a second | a dedicated program's | times its time |\n| --- | --- | --- | --- |");
    let all_houses = load("breach").house_rules().iter().fold(Options::default(), |options, house| options.with(house));
    let modelled: [(_, _, _, Model); 5] = [
        ("Breach", build("breach"), "random", breach::play_random_game::<{ breach::BASE }>),
        (
            "Breach, all house rules",
            load("breach").build(&all_houses).unwrap(),
            "random",
            breach::play_random_game::<{ breach::ALL_HOUSE_RULES }>,
        ),
        ("Gatewar", build("gatewar"), "random", gatewar::play_random_game),
        ("Money", build("money.rules"), "random", money::play_game),
        ("Realm, `money` against `money`", build("realm"), "strategy:money", money::play_game),
    ];
    for (name, game, bot, model) in modelled {
        models::assert_same_game(model, &game.simulate(&Simulation::new(20_000, 1).sample(0).bots(&[bot])).unwrap());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let rival = timed(move |games| (0..games).for_each(|_| _ = std::hint::black_box(model(&mut random))));
        let [ours, theirs, ratio] = race([with_bots(&game, bot, 1), rival]);
        println!("| {name} | {ours:.0} | {theirs:.0} | {:.2} |", 1.0 / ratio);
    }
}

fn openspiel() {
    let mut openspiel = match OpenSpiel::start() {
        Ok(started) => started,
        Err(reason) => return eprintln!("OpenSpiel is left out: {reason}"),
    };
    println!(
        "\n| game | games a second | OpenSpiel's | times its speed | interpreted |\n| --- | --- | --- | --- | --- |"
    );
    let pairs = [
        ("connect-four", None, "connect_four"),
        ("breakthrough", None, "breakthrough"),
        ("hearts", None, "hearts"),
        ("tic-tac-toe", None, "tic_tac_toe"),
        ("morris", None, "nine_mens_morris"),
        ("chess", None, "chess"),
        ("go", Some(9), "go(board_size=9)"),
        ("go", Some(19), "go(board_size=19)"),
        ("plain-chess.rules", None, "chess"),
        ("plain-go.rules", Some(9), "go(board_size=9)"),
        ("plain-walls.rules", None, "quoridor"),
    ];
    for (name, size, rival) in pairs {
        let [[ours, theirs, ratio], [.., interpreted]] = ["", "native"].map(|without| {
            let options = size
                .iter()
                .fold(Options::default().passes(|pass| pass != without), |options, size| options.set("size", size));
            race([
                at_random(&load(name).build(&options).unwrap()),
                Box::new(|games| openspiel.ask(&format!("{rival} {games}"))[0]),
            ])
        });
        let size = size.map_or(String::new(), |size| format!(", size {size}"));
        println!("| {name}{size} | {ours:.0} | {theirs:.0} | {ratio:.1} | {interpreted:.1} |");
    }
}

fn engine() {
    let game = build("breach");
    println!("\ntwo threads: {:.2} times one", race([with_bots(&game, "random", 2), at_random(&game)])[2]);
    let without = |off: &str| load("breach").build(&Options::default().passes(|pass| pass != off)).unwrap();
    let (interpreted, portable) = (without("native"), without("processor"));
    println!("machine code: {:.2} times the interpreter", race([at_random(&game), at_random(&interpreted)])[2]);
    println!(
        "bit instructions: {:.2} times the portable interpreter",
        race([at_random(&interpreted), at_random(&portable)])[2]
    );
    let to_first_move = |name: &str| median((0..ROUNDS).map(|_| timed(|_| _ = build(name).start(1).legal_moves())(1)));
    let (seconds, slowest) =
        shipped_games().into_iter().map(|name| (to_first_move(name), name)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("from rule file to first move: {:.1} ms at most, for {slowest}", 1000.0 * seconds);
    let mut run = at_random(&game);
    println!("ten times the games: {:.1} times the time", median((0..3).map(|_| run(100_000) / run(10_000))));
}

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("by-hand", by_hand),
        ("openspiel", openspiel),
        ("one-more", scaling::one_more),
        ("card-rules", scaling::card_rules),
        ("authoring", scaling::authoring),
        ("engine", engine),
    ];
    let named: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    parts
        .iter()
        .filter(|(name, _)| named.is_empty() || named.iter().any(|word| word == name))
        .for_each(|(_, part)| part());
}
