//! How the time grows with a game's size. Each pair of games differs in one way, and plays as many moves.

use std::time::Instant;

use houserule::{Game, Options, Rules};

use crate::race::{at_random, race};

/// A name, and the rules that it has at some size.
type Scalable = (&'static str, fn(usize) -> String);

fn build(text: &str, without: &str) -> Game {
    Rules::from_text(text).unwrap().build(&Options::default().passes(|pass| pass != without)).unwrap()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

/// Forty turns of playing a card and drawing one. Only the first `dealt` cards are in the deck.
fn card_game(cards: usize, dealt: usize, zones: usize, rules: &str) -> String {
    let rows = lines(cards, |card| format!("c{card}, {}, {}", card % 7, u8::from(card < dealt)));
    format!(
        "game \"Cards\"\nplayers a, b\ncards things {{\nname, cost, used\n{rows}}}
        zone deck hidden, holds things where used == 1\nzone box open, holds things where used == 0
        zone hand per player, seen by owner\nzone field per player, open, in play\nzone pile[{}] open
        score life per player = 0\nstat cost
        setup {{\nshuffle deck\ndeal 5 from deck to players.hand\n}}
        turn {{\nask me to cast\ndeal 1 from deck to me.hand\nif turn_number == 40: win highest(players by life) \"life\"\n}}
        action cast(card in me.hand, heap in pile) {{\nput me.field on heap\nput card on me.field\nme.life += card.cost\n}}\n{rules}",
        zones - 6
    )
}

/// Forty turns of placing stones or stepping them, on a board with that many cells.
fn board_game(cells: usize) -> String {
    // Where the number is prime, the board is one column.
    let width = (1..=26).rev().find(|&width| cells.is_multiple_of(width)).unwrap();
    let height = cells / width;
    format!(
        "game \"Cells\"\nplayers a, b\nboard {width} by {height}\npiece stone\nzone bag per player, open, holds 20 of stone
        score size per player = 0
        turn {{\nask me to place, slip\nif turn_number == 40: win highest(players by size) \"size\"\n}}
        action place(cell in board where empty(cell)) {{\nput me.bag.top on cell\nme.size += count(overlap(adjacent(cell), me.cells))\n}}
        action slip(from in me.cells, to in adjacent(from) where empty(to)): put from.top on to"
    )
}

fn compare(without: &str, smaller: &str, larger: &str) -> f64 {
    race([at_random(&build(smaller, without)), at_random(&build(larger, without))])[2]
}

pub fn one_more() {
    println!(
        "\n| one more | at 64 | 128 | 192 | 256 | 320 | 384 | 448 |\n| --- | --- | --- | --- | --- | --- | --- | --- |"
    );
    let kinds: [Scalable; 3] = [
        ("card", |cards| card_game(cards, 60, 8, "")),
        ("cell", board_game),
        ("zone", |zones| card_game(60, 60, zones, "")),
    ];
    for without in ["", "native"] {
        for (kind, game) in kinds {
            let ratios =
                (64..512).step_by(64).map(|size| format!(" {:.2} |", compare(without, &game(size), &game(size + 1))));
            println!(
                "| {kind}{} |{}",
                if without.is_empty() { "" } else { ", interpreted" },
                ratios.collect::<String>()
            );
        }
    }
}

/// The cards with rules are in the game, but in the box.
pub fn card_rules() {
    println!("\n| 400 rules against 40, written as | times the time |\n| --- | --- |");
    let styles: [Scalable; 7] = [
        ("effects on one card", |card| format!("effect e{card} after cast(card) where card == c{card}: me.life += 1")),
        ("effects of a card in play", |card| {
            format!("effect e{card} after cast where c{card} in me.field: me.life += 1")
        }),
        ("effects in a phase", |card| {
            format!("effect e{card} after cast(card) where card == c{card} at late: me.life += 1")
        }),
        ("cards' own rules", |card| format!("card c{card} {{ after cast(this): me.life += 1 }}")),
        ("rules while in play", |card| format!("card c{card} {{ while in play: after cast: me.life += 1 }}")),
        ("modifiers that add", |card| format!("card c{card} {{ while in play: me.hand.cost += 1 }}")),
        ("modifiers that set", |card| format!("card c{card} {{ while in play: me.hand.cost = 1 }}")),
    ];
    for (style, rule) in styles {
        let game = |rules: usize| {
            card_game(460, 60, 8, &format!("timing after each cast: late\n{}", lines(rules, |card| rule(60 + card))))
        };
        println!("| {style} | {:.2} |", compare("", &game(40), &game(400)));
    }
}

/// `check` and `test` of a game with 500 cards.
pub fn authoring() {
    let houses = lines(10, |house| {
        format!("house h{house} {{ effect e{house} after cast(card) where card.cost == {house}: me.life += 1 }}")
    });
    let start = Instant::now();
    assert!(!Rules::from_text(&card_game(500, 500, 8, &houses)).unwrap().check(&Options::default()).has_errors());
    println!("\ncheck of 500 cards and 10 house rules: {:.2} s", start.elapsed().as_secs_f64());
    let effects = lines(500, |card| {
        format!("effect e{card} after cast(card) where card == c{card}: me.life += count(me.hand where cost > 1)")
    });
    let examples = lines(500, |card| {
        format!("example \"x{card}\" {{\ngiven a.hand = [c{card}]\nplay cast c{card} pile[1]\nexpect a.life >= 0\n}}")
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("examples.rules");
    std::fs::write(&path, card_game(500, 500, 8, &(effects + &examples))).unwrap();
    let start = Instant::now();
    assert!(
        std::process::Command::new(env!("CARGO_BIN_EXE_houserule"))
            .arg("test")
            .arg(path)
            .output()
            .unwrap()
            .status
            .success()
    );
    println!("test of 500 cards, 500 effects and 500 examples: {:.2} s", start.elapsed().as_secs_f64());
}
