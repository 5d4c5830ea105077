//! What a bot does depends on what its player knows, on all of that, and on nothing else.

use std::collections::BTreeMap;

use houserule::{Game, Options, Play, Rules, shipped_games};

use crate::{build, game, number, simulate};

fn choice(game: &Game, bot: &str, play: &Play, seed: u64) -> String {
    game.bot(bot, seed).unwrap().choose(&play.seat().unwrap()).unwrap()
}

#[test]
fn games_that_look_the_same_get_the_same_move() {
    let mut differing = 0;
    for name in shipped_games() {
        let every_rule =
            Rules::load(name).unwrap().house_rules().into_iter().map(|house| Options::default().with(&house));
        for (options, seed) in std::iter::once(Options::default()).chain(every_rule).zip(0..) {
            let game = build(name, &options);
            let (mut play, mut random) = (game.start(seed), game.bot("random", seed).unwrap());
            // Each pair of bots has had the same past, so they stay in step only while every choice agrees.
            let bots = ["ismcts:12", "flat:12", "random", "expert:0:1", "expert:6:1"];
            let bots = bots.iter().take(if seed == 0 { bots.len() } else { 3 });
            let mut pairs: Vec<_> = bots.map(|bot| [(); 2].map(|()| game.bot(bot, seed).unwrap())).collect();
            for step in 0..if seed == 0 { 100 } else { 30 } {
                let Some(seat) = play.seat() else { break };
                let mut other = seat.imagine(step);
                // Those who have chosen in secret choose again.
                while let Some(earlier) = other.seat().filter(|earlier| earlier.player() != seat.player()) {
                    other.play(&random.choose(&earlier).unwrap()).unwrap();
                }
                assert_eq!(other.seat().unwrap().view(), seat.view(), "{name} {options:?}, move {step}");
                differing += u32::from(other.state() != play.state());
                for [first, second] in pairs.iter_mut().filter(|_| step % 3 == 0) {
                    let moves = (first.choose(&seat).unwrap(), second.choose(&other.seat().unwrap()).unwrap());
                    assert_eq!(moves.0, moves.1, "{name} {options:?}, move {step}");
                }
                play.play(&random.choose(&seat).unwrap()).unwrap();
            }
        }
    }
    assert!(differing > 1_000, "only {differing} pairs of games really differed");
}

/// These games are dealt apart, so the dealer plays no part in making them look alike.
#[test]
fn other_deals_of_the_hidden_cards_get_the_same_move() {
    for name in ["breach", "kuhn-poker", "leduc-poker", "goofspiel"] {
        let (game, mut by_view) = (game(name), BTreeMap::<String, (String, String)>::new());
        let mut compared = 0;
        for seed in 0..60 {
            let play = game.start(seed);
            let (seat, truth) = (play.seat().unwrap(), play.state().to_string());
            let chosen = choice(&game, "ismcts:30", &play, 5);
            let first =
                by_view.entry(format!("{} {}", seat.player(), seat.view())).or_insert((truth.clone(), chosen.clone()));
            assert_eq!(first.1, chosen, "{name}, seed {seed}");
            compared += u32::from(first.0 != truth);
        }
        assert!(compared >= 5, "{name}: only {compared} deals looked like another");
    }
}

#[test]
fn pure_guessing_scores_a_half() {
    // The hider's choice is a card put face down, a choice made at once, or the luck of a shuffle.
    for name in ["guess-the-card", "matching-pennies", "pick-the-red"] {
        for bot in ["ismcts:100", "flat:100", "expert:0:20000", "expert:20:20000", "cfr"] {
            let wins = number(&simulate(name, &["random", bot], 2_000)["wins"]["guesser"]);
            // Three and a half standard errors.
            assert!((wins - 1_000.0).abs() < 78.0, "{bot} won {wins} of 2,000 games of {name}");
        }
    }
}

#[test]
fn what_was_seen_is_remembered_and_what_is_left_is_deduced() {
    for house in ["peek", "show_the_rest"] {
        let game = build("tests/lab/games/pick-the-red.rules", &Options::default().with(house));
        let report = game.simulate(&houserule::Simulation::new(200, 1).bots(&["ismcts:30"])).unwrap();
        assert_eq!(report["wins"]["guesser"], 200, "{house}");
    }
}

#[test]
fn a_deal_keeps_decks_apart_and_knows_what_was_reshuffled() {
    let game = game("two-decks");
    let mut play = game.start(1);
    play.play("wait").unwrap();
    let (truth, mut seen) = (play.state(), BTreeMap::<String, u32>::new());
    let sorted = |view: &serde_json::Value, zone: &str| {
        let mut cards: Vec<String> =
            view["zones"][zone].as_array().unwrap().iter().map(|card| card.to_string()).collect();
        cards.sort();
        cards
    };
    for seed in 0..900 {
        let dealt = play.seat_of(0).unwrap().imagine(seed).state();
        assert_eq!(sorted(&dealt, "reshuffled"), sorted(&truth, "reshuffled"));
        assert!(
            sorted(&dealt, "from_hearts")[0].contains('H') && sorted(&dealt, "from_spades")[0].contains('S'),
            "{dealt}"
        );
        *seen.entry(sorted(&dealt, "from_hearts").remove(0)).or_default() += 1;
    }
    // Three of the six hearts were shown, and each of the others is as likely as the next.
    assert_eq!(seen.len(), 3, "{seen:?}");
    assert!(seen.values().all(|&times| (250..350).contains(&times)), "{seen:?}");
}

#[test]
fn a_value_that_is_printed_on_a_card_is_as_secret_as_the_card() {
    let game = game("beasts");
    let mut play = game.start(1);
    play.play(&play.legal_moves()[0]).unwrap();
    let (seat, mut wounded) = (play.seat_of(1).unwrap(), BTreeMap::new());
    assert_eq!(seat.view()["variables"].as_object().unwrap().len(), 2, "only those of bob's own card");
    for state in (0..30).map(|seed| seat.imagine(seed).state()) {
        for (name, life) in [("rat", 1), ("wolf", 3), ("bear", 5), ("drake", 9)] {
            let is_hit = state["zones"]["ann.hand"][0] == name;
            assert_eq!(state["variables"][format!("{name}.hp")], life - i64::from(is_hit), "{state}");
            assert_eq!(state["variables"][format!("{name}.strong")], life > 4, "{state}");
            wounded.extend(is_hit.then_some((name, life)));
        }
    }
    assert_eq!(wounded.len(), 3);
}
