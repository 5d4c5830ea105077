//! What the library promises beyond its doc tests.

use houserule::{Bot, Game, Json, Options, Play, Problems, Rules, Seat, Simulation};

use crate::build;

/// Plays by its seed and by how often it has moved, so that reusing one for another game would show.
struct Counting(u64);

impl Bot for Counting {
    fn choose(&mut self, seat: &Seat) -> Result<String, Problems> {
        self.0 = self.0 / 3 + 7;
        let mut moves = seat.legal_moves();
        Ok(moves.swap_remove((self.0 % moves.len() as u64) as usize))
    }
}

struct Answering(Result<&'static str, &'static str>);

impl Bot for Answering {
    fn choose(&mut self, _: &Seat) -> Result<String, Problems> {
        self.0.map(String::from).map_err(Problems::error)
    }
}

fn usual(name: &str) -> Game {
    build(name, &Options::default())
}

#[test]
fn everything_can_cross_threads_and_be_printed() {
    fn shared<T: Send + Sync + std::fmt::Debug>() {}
    shared::<(Rules, Options, Game, Play, Seat, Simulation, Problems)>();
    let play = usual("kuhn-poker").start(1);
    assert_eq!(format!("{:?}", play.seat().unwrap()), "Seat { player: 0, .. }");
}

#[test]
fn a_bot_of_ones_own_plays_the_same_games_on_any_number_of_threads() {
    let (game, simulation) = (usual("kuhn-poker"), Simulation::new(300, 1).define_bot("own", Counting));
    let report = |threads: usize| -> Json {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| game.simulate(&simulation.clone().bots(&["own"])).unwrap())
    };
    assert_eq!(report(1), report(5));
    assert_ne!(report(1)["moves"]["sd"], 0.0, "every game had the same seed");
}

#[test]
fn a_bots_fault_ends_a_simulation_and_is_named() {
    let fault = |answer| {
        let simulation = Simulation::new(5, 1).define_bot("own", move |_| Answering(answer)).bots(&["random", "own"]);
        usual("tic-tac-toe").simulate(&simulation).unwrap_err().to_string()
    };
    assert_eq!(fault(Ok("mark z9")), "error: o's bot `own` played `mark z9`, which is not legal");
    let failed = fault(Err("no model is loaded"));
    assert!(failed.contains("o's bot `own` failed") && failed.contains("no model is loaded"), "{failed}");
}

#[test]
fn wrong_calls_are_errors() {
    let (game, other) = (usual("tic-tac-toe"), usual("pig"));
    let (mut play, simulation) = (game.start(1), Simulation::new(1, 1));
    assert!(play.seat_of(2).is_none());
    let short = build("tic-tac-toe", &Options::default().max_turns(2));
    let choice = |game: &Game, player| game.bot("flat:1", 1).unwrap().choose(&play.seat_of(player).unwrap());
    let errors = [
        (choice(&game, 1).unwrap_err(), "this seat has no move to choose"),
        (choice(&other, 0).unwrap_err(), "made for another game"),
        (play.settle(&["1"]).unwrap_err(), "chance has nothing to decide"),
        (game.bot("cmd:true", 1).err().unwrap(), "starts no programs"),
        (game.simulate(&Simulation::new(0, 1)).unwrap_err(), "from 1 to"),
        (game.simulate(&Simulation::new(u64::MAX, 1)).unwrap_err(), "from 1 to"),
        (game.simulate(&simulation.clone().bots(&["random"; 3])).unwrap_err(), "has 2 players"),
        (game.compare(&[], &simulation).unwrap_err(), "no other game"),
        (game.compare(&[("short", &short)], &simulation).unwrap_err(), "`max_turns`"),
        (game.compare(&vec![("same", &game); 256], &simulation).unwrap_err(), "at most 256 arms"),
    ];
    for (error, words) in errors {
        assert!(error.to_string().contains(words), "expected `{words}` in:\n{error}");
    }
}

#[test]
fn limits_hold_in_clones_imagined_games_and_simulations() {
    let game = build("tic-tac-toe", &Options::default().max_moves(1));
    let play = game.start(1);
    for mut copy in [play.clone(), play.seat_of(1).unwrap().imagine(1)] {
        copy.play("mark a1").unwrap();
        assert_eq!(copy.result().unwrap()["outcome"], "unfinished");
    }
    assert_eq!(game.simulate(&Simulation::new(4, 1)).unwrap()["unfinished"], 4);
}

#[test]
fn a_seat_can_imagine_a_game_that_waits_for_chance_or_is_over() {
    let waiting = usual("kuhn-poker").start_with_manual_chance();
    let mut play = waiting.seat_of(1).unwrap().imagine(1);
    assert_eq!((play.chance(), play.to_move()), (None, Some(0)));
    ["bet", "fold"].iter().for_each(|text| drop(play.play(text).unwrap()));
    assert_eq!(play.seat_of(1).unwrap().imagine(2).winners(), [0]);
}

#[test]
fn a_failed_game_says_which_rule_failed() {
    let rules = Rules::from_text("game \"G\"\nplayers a\nvariable n = 0\nturn: n = 1 / n\n").unwrap();
    let result = rules.build(&Options::default()).unwrap().start(1).result().unwrap();
    assert_eq!((&result["outcome"], &result["failure"]["places"][0]["line"]), (&"failed".into(), &4.into()));
}
