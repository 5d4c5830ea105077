//! Bots against small games in which a leak, or a clue that is missed, decides who wins.

use houserule::{Options, Simulation};
use serde_json::Value;

use crate::{number, written};

const CARDS: &str = "players ann, bob
property n = 1..4
cards pack = each n
zone deck hidden, holds pack
zone hand per player, seen by owner
zone pile open
variable said = 0
action wait
action guess(k in 1..4): said = k
";

fn report(rules: &str, games: u64) -> Value {
    let game = written(&format!("{CARDS}{rules}"), &Options::default());
    game.simulate(&Simulation::new(games, 1).bots(&["ismcts:60", "random"])).unwrap()
}

/// How often ann names the number after `opening`.
fn guesses(declarations: &str, opening: &str, answer: &str) -> f64 {
    let play = format!(
        "play {{\nshuffle deck\n{opening}\nask ann to guess\nif said == {answer}: win ann \"right\"\nwin bob \"wrong\"\n}}"
    );
    number(&report(&format!("{declarations}\n{play}"), 400)["wins"]["ann"]) / 400.0
}

#[test]
fn nothing_that_came_from_a_secret_helps_a_guess() {
    for (declarations, opening, answer) in [
        ("", "let answer = deck.top.n\nrepeat 5: ask ann to wait", "answer"),
        ("", "let answer = deck.top.n\nshuffle deck\nput deck on pile", "answer"),
        ("", "let first_up = deck.top\nshuffle deck", "count(deck where it in above(first_up)) + 1"),
        ("", "let secret die = random(1..4)", "die"),
        ("variable die = 0, seen by bob", "die = random(1..4)", "die"),
        ("variable prize: card", "prize = first(deck where n == 3)", "count(above(prize)) + 1"),
        ("variable copy per card = 0", "for card in deck: card.copy = card.n", "deck.top.copy"),
        ("variable kept = 0, hidden\nsecret action hide(k in 1..4): kept = k", "ask bob to hide", "kept"),
        ("variable kept = 0, hidden\naction hide(secret k in 1..4): kept = k", "ask bob to hide", "kept"),
        (
            "variable held: card\naction keep(card in me.hand): held = card",
            "for card in pack: put card on bob.hand\nask bob to keep",
            "held.n",
        ),
        (
            "board 4 by 1\nsecret piece spy\nsecret action hide(to in board): put new spy on to",
            "ask bob to hide",
            "first(bob.cells).column",
        ),
    ] {
        let rate = guesses(declarations, opening, answer);
        // Three and a half standard errors.
        assert!((rate - 0.25).abs() < 0.076, "{rate} after {opening}");
    }
}

#[test]
fn a_branch_that_a_secret_chose_helps_no_guess() {
    let branches: String = (1..=4)
        .map(|n| format!("if deck.top.n == {n} {{\nask ann to guess\nif said == {n}: win ann \"right\"\n}}\n"))
        .collect();
    let wins = number(&report(&format!("play {{\nshuffle deck\n{branches}win bob \"wrong\"\n}}"), 400)["wins"]["ann"]);
    assert!((wins - 100.0).abs() < 30.0, "{wins}");
}

#[test]
fn a_sealed_choice_stays_secret_while_another_is_carried_out() {
    let rules = "variable pick per player = 0
action choose(k in 1..4) {
  me.pick = k
  if me == ann: ask ann to guess
}
play {
  ask players to choose at once
  if said == bob.pick: win ann \"right\"
  win bob \"wrong\"
}";
    let wins = number(&report(rules, 400)["wins"]["ann"]);
    assert!((wins - 100.0).abs() < 30.0, "{wins}");
}

#[test]
fn what_is_certain_is_used() {
    let lowest = "action lay(card in me.hand where card in lowest(me.hand by n)): put card on pile";
    let odd = "action lay(card in (me.hand where it.n == 1) otherwise me.hand): put card on pile";
    let walk = "board 4 by 1\nsecret piece spy\nsecret action walk(to in board where to.column == first(me.cells).column + 1): put me.cards on to";
    for (declarations, opening, answer) in [
        ("", "let die = random(1..4)", "die"),
        ("", "let secret die = random(1..4)\ntell ann \"{die}\"", "die"),
        ("variable die = 0, seen by ann", "die = random(1..4)", "die"),
        ("", "deal 3 from deck to bob.hand\nsay \"{sum(bob.hand by n)}\"", "deck.top.n"),
        (
            "",
            "tell ann which card in deck where card.n > 2\ntell ann which card in deck where card.n mod 2 == 0",
            "deck.top.n",
        ),
        (lowest, "deal 3 from deck to bob.hand\nrepeat 3: ask bob to lay", "deck.top.n"),
        (odd, "deal 3 from deck to bob.hand\nask bob to lay\nif pile.top.n == 1: win ann \"no test\"", "deck.top.n"),
        (walk, "put new spy on a1 for bob\nrepeat 2: ask bob to walk", "first(bob.cells).column"),
    ] {
        assert_eq!(guesses(declarations, opening, answer), 1.0, "after {opening}");
    }
}

#[test]
fn a_bot_that_can_imagine_no_game_does_not_search_and_the_report_says_so() {
    let rules = "play {
  let secret key = random(1..1000000000)
  say \"{key / 4}\"
  ask ann to guess
  if said == key mod 4 + 1: win ann \"right\"
  win bob \"wrong\"
}";
    let report = report(rules, 8);
    assert_eq!(report["guesswork"]["unsearched"], 8);
    assert!(report["notes"].to_string().contains("At 8 of 8 moves, a bot found no game"), "{}", report["notes"]);
}

#[test]
fn a_player_who_has_not_followed_suit_is_dealt_none_of_it() {
    let (game, mut voids_tried) = (crate::game("hearts"), 0);
    for seed in 0..4 {
        let (mut play, mut random) = (game.start(seed), game.bot("random", seed).unwrap());
        let (mut led, mut voids) = (' ', Vec::new());
        for number in 0..51 {
            let (player, text) = (play.to_move().unwrap(), random.choose(&play.seat().unwrap()).unwrap());
            let suit = text.chars().last().unwrap();
            led = if number % 4 == 0 { suit } else { led };
            voids.extend((suit != led).then_some((player, led)));
            play.play(&text).unwrap();
            let imagined = play.seat().unwrap().imagine(number).state();
            for &(player, suit) in &voids {
                assert!(!imagined["zones"][format!("{}.hand", game.players()[player])].to_string().contains(suit));
                voids_tried += 1;
            }
        }
    }
    assert!(voids_tried > 500, "{voids_tried}");
}
