//! Small games with secrets, played in every possible way, to hold imagined games against exact enumeration.

use std::collections::BTreeMap;

use houserule::{Game, Play};
use serde_json::Value as Json;

use crate::dice::Dice;

const FURNITURE: &str = "game \"Secrets\"
players ann, bob
property colour = red as R, blue as B
property rank = 1..2
cards pack = each colour and rank
board 3 by 1
secret piece spy
zone deck hidden, holds pack
zone hand per player, seen by owner
zone brow per player, seen by others
zone pile open
zone grave hidden
variable own per player = 0, seen by owner
variable vault = 0, hidden
variable open = 0
variable marked: card
variable dents per card = 0
action wait
action lay(card in me.hand): put card on pile
action follow(card in (me.hand where it.colour == red) otherwise me.hand): put card on pile
action lay_red(card in me.hand where card.colour == red): put card on pile
action bury(card in me.hand): put card on grave
action give(card in me.hand): put card on opponent.hand
action mark(card in me.hand): marked = card
action pull(card in deck): put card on pile
secret action hide(n in 1..3): me.own = n
action claim(high in 0..1, secret n in 1..3 where n > high): me.own = n
action bid(n in 1..2) {
  open = open * 3 + n
  if me == ann: ask ann to wait
}
secret action sneak(to in board) {
  put me.cells.cards away
  put new spy on to
}
";

/// What can happen between two pauses. `P` is a player, `Q` the other one, and `N` is new each time.
const EVENTS: &[&str] = &[
    "deal 1 from deck to P.hand",
    "deal 2 from deck to P.hand",
    "deal 1 from deck to P.brow",
    "deal 1 from P.hand to deck",
    "shuffle deck",
    "put P.hand on deck\nshuffle deck",
    "put (P.hand where it.colour == red) on grave",
    "put (deck where it.rank == 1) on grave\nshuffle grave",
    "show P.hand to Q",
    "show deck.top otherwise pile.top otherwise R1 to P",
    "reveal card in P.hand where card.rank == 1",
    "tell P which card in P.brow + deck where card.colour == red",
    "tell P \"{count(Q.hand where it.colour == red)}\"",
    "open = sum(card.rank for card in P.hand)",
    "vault = deck.top.rank otherwise 0",
    "P.own = deck.bottom.rank otherwise 0",
    "P.own = random(1..2)",
    "open = (vault + P.own) mod 2",
    "if any(P.hand where it.rank == 2): open += 1",
    "if any(deck) and deck.top.colour == red: vault += 1",
    "if any(deck): marked = deck.top",
    "if any(deck where it == R2): marked = first(deck where it == R2)",
    "if any(deck): deck.top.dents += 1",
    "let keptN = deck.top.rank otherwise 0\nask ann to wait\nvault += keptN",
    "let secret keptN = random(1..2)\ntell P \"{keptN}\"\nvault += keptN",
    "if any(deck) and deck.top.rank == 1 {\nask ann to wait\nvault = 1\n} else {\nask ann to wait\nvault = 2\n}",
    "if any(P.hand): put random(P.hand) on Q.hand",
    "ask P to lay otherwise: open += 10",
    "ask P to follow otherwise: open += 10",
    "ask P to lay_red otherwise: open += 10",
    "ask P to bury otherwise: open += 10",
    "ask P to give otherwise: open += 10",
    "ask P to mark otherwise: open += 10",
    "ask P to pull otherwise: open += 10",
    "ask P to hide",
    "ask P to claim",
    "ask players to bid at once",
    "ask P to sneak",
    "ask P to sneak\nask Q to wait\nif any(a1): show a1.cards",
];

pub fn game(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let mut text = format!("{FURNITURE}play {{\nshuffle deck\ndeal {} from deck to bob.hand\n", dice.roll(0..=2));
    for number in 0..dice.roll(2..=4) {
        let (one, other) = if dice.percent(70) { ("bob", "ann") } else { ("ann", "bob") };
        let event = dice.pick(EVENTS).replace('P', one).replace('Q', other).replace('N', &number.to_string());
        text += &format!("{event}\nask ann to wait\n");
    }
    text + "draw \"over\"\n}\n"
}

/// One way for a game to go, as far as some decision.
struct History {
    play: Play,
    /// Chance counts by its odds. A move counts in full, or shares that with the others which look like it.
    weight: f64,
    /// All that ann has seen.
    seen: String,
}

fn orders<'a>(cards: &[&'a str]) -> Vec<Vec<&'a str>> {
    let starting_with = |at: usize| {
        let rest = orders(&[&cards[..at], &cards[at + 1..]].concat());
        rest.into_iter().map(move |order| [&[cards[at]], &order[..]].concat())
    };
    if cards.is_empty() { vec![Vec::new()] } else { (0..cards.len()).flat_map(starting_with).collect() }
}

/// Every way for chance to go from here to the next decision.
fn settled(history: History) -> Vec<History> {
    let Some(chance) = history.play.chance() else {
        let seen =
            format!("{}\n{:?} {}", history.seen, history.play.to_move(), history.play.seat_of(0).unwrap().view());
        return vec![History { seen, ..history }];
    };
    let words = |list: &Json| list.as_array().unwrap().iter().map(|word| word.as_str().unwrap().to_string()).collect();
    let words: Vec<String> = match chance["kind"].as_str().unwrap() {
        "shuffle" => words(&chance["cards"]),
        "pick" => words(&chance["options"]),
        _ => (chance["least"].as_i64().unwrap()..=chance["most"].as_i64().unwrap())
            .map(|roll| roll.to_string())
            .collect(),
    };
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let outcomes =
        if chance["kind"] == "shuffle" { orders(&words) } else { words.chunks(1).map(<[_]>::to_vec).collect() };
    let after = |outcome: &Vec<&str>| {
        let mut play = history.play.clone();
        play.settle(outcome).unwrap();
        settled(History { play, weight: history.weight / outcomes.len() as f64, seen: history.seen.clone() })
    };
    outcomes.iter().flat_map(after).collect()
}

fn one_move_on(history: &History) -> Vec<History> {
    let make = |text: &String| {
        let mut play = history.play.clone();
        (play.play(text).unwrap().swap_remove(0), play)
    };
    let moves: Vec<(String, Play)> = history.play.legal_moves().iter().map(make).collect();
    let after = |(text, play): &(String, Play)| {
        let weight = history.weight / moves.iter().filter(|other| other.0 == *text).count() as f64;
        settled(History { play: play.clone(), weight, seen: format!("{}\n{text}", history.seen) })
    };
    moves.iter().flat_map(after).collect()
}

/// The whole game, but for the order of bob's hand. It is taken past a `wait`, to bring out what a `let` or a branch has kept.
fn truth(play: &Play) -> String {
    let mut states = vec![play.state()];
    let mut further = play.clone();
    further.play("wait").unwrap();
    states.push(further.state()["variables"]["vault"].clone());
    states[0]["zones"]["bob.hand"].as_array_mut().unwrap().sort_by_key(Json::to_string);
    // Its keys come in the order of the cards.
    states[0]["variables"].as_object_mut().unwrap().sort_keys();
    format!("{} {}", states[0], states[1])
}

const SAMPLES: u64 = 300;
const MOST_HISTORIES: usize = 1_500;

/// Gives how many positions it has tried.
pub fn imagining_is_exact(game: &Game, seed: u64) -> usize {
    let first = History { play: game.start_with_manual_chance(), weight: 1.0, seen: String::new() };
    let (mut level, mut dice, mut tried) = (settled(first), Dice::new(seed), 0);
    while (1..=MOST_HISTORIES).contains(&level.len()) {
        let waiting: Vec<&History> =
            level.iter().filter(|one| one.play.to_move() == Some(0) && one.play.legal_moves() == ["wait"]).collect();
        if !waiting.is_empty() {
            let seen = &dice.pick(&waiting).seen;
            let alike: Vec<&History> = waiting.iter().copied().filter(|other| other.seen == *seen).collect();
            compare(&alike, [dice.pick(&alike), dice.pick(&alike)]);
            tried += 1;
        }
        level = level.iter().flat_map(one_move_on).collect();
    }
    tried
}

fn compare(alike: &[&History], two: [&History; 2]) {
    let (seen, total) = (&alike[0].seen, alike.iter().map(|one| one.weight).sum::<f64>());
    let is_before_chance = |play: &Play| {
        let mut further = play.clone();
        further.play("wait").unwrap();
        further.chance().is_some()
    };
    // What chance does after the `wait` is no part of what was imagined.
    let describe = |play: &Play| {
        let whole = truth(play);
        if is_before_chance(&two[0].play) { whole.rsplit_once(' ').unwrap().0.to_string() } else { whole }
    };
    let mut odds = BTreeMap::<String, (f64, f64)>::new();
    alike.iter().for_each(|one| odds.entry(describe(&one.play)).or_default().0 += one.weight / total);
    let seats = two.map(|one| one.play.seat_of(0).unwrap());
    for sample in 0..SAMPLES {
        let imagined = seats[0].try_imagine(sample).unwrap_or_else(|| panic!("no game fits {seen}"));
        let whole = describe(&imagined);
        if sample < SAMPLES / 10 {
            assert_eq!(imagined.seat_of(0).unwrap().view(), seats[0].view(), "after {seen}");
            assert_eq!(whole, describe(&seats[1].imagine(sample)), "the truth shows through after {seen}");
        }
        odds.get_mut(&whole).unwrap_or_else(|| panic!("{whole} cannot be after {seen}")).1 += 1.0;
    }
    let expected = |share: f64| share * SAMPLES as f64;
    let chi_squared: f64 =
        odds.values().map(|&(share, times)| (times - expected(share)).powi(2) / expected(share)).sum();
    // Chance alone passes this bound less than once in 100,000 times (Laurent and Massart, 2000).
    let (freedom, rarity) = (odds.len() as f64 - 1.0, 100_000_f64.ln());
    let bound = freedom + 2.0 * (freedom * rarity).sqrt() + 2.0 * rarity;
    assert!(chi_squared < bound, "{chi_squared} for {odds:#?} after {seen}");
}
