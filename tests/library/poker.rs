//! The sizes of the two poker game trees, which are known exactly.

use std::collections::{BTreeMap, BTreeSet};

use houserule::{Options, Play};

use crate::build;

#[derive(Default)]
struct Tree {
    /// Each history, told apart by the cards that were dealt, with the first player's score.
    terminals: BTreeMap<String, i64>,
    /// For each player, every sequence of views and seen moves at which they decide.
    information_states: [BTreeSet<String>; 2],
    /// The first player's mean return under random play, summed over deals.
    returns: f64,
}

impl Tree {
    fn explore(&mut self, play: &Play, seen: [String; 2], chance: f64) {
        let seen = [0, 1].map(|player| format!("{}{}", seen[player], play.seat_of(player).unwrap().view()));
        let Some(mover) = play.to_move() else {
            let score =
                play.result().unwrap()["scores"].as_object().unwrap().values().next().unwrap().as_i64().unwrap();
            self.returns += chance * score as f64;
            self.terminals.insert(seen.concat(), score);
            return;
        };
        self.information_states[mover].insert(seen[mover].clone());
        let moves = play.legal_moves();
        for text in &moves {
            let mut next = play.clone();
            let as_seen = next.play(text).unwrap();
            self.explore(
                &next,
                [0, 1].map(|player| format!("{}{}", seen[player], as_seen[player])),
                chance / moves.len() as f64,
            );
        }
    }
}

fn orders<'a>(cards: &[&'a str]) -> Vec<Vec<&'a str>> {
    let after = |first: usize| {
        orders(&[&cards[..first], &cards[first + 1..]].concat())
            .into_iter()
            .map(move |rest| [vec![cards[first]], rest].concat())
    };
    if cards.is_empty() { vec![Vec::new()] } else { (0..cards.len()).flat_map(after).collect() }
}

/// Terminal histories, each player's information states, and the first player's mean return.
fn measure(name: &str) -> (usize, [usize; 2], f64) {
    let unshuffled = build(name, &Options::default()).start_with_manual_chance();
    let view = unshuffled.state();
    let deck: Vec<&str> = view["zones"]["deck"].as_array().unwrap().iter().map(|card| card.as_str().unwrap()).collect();
    let (mut tree, orders) = (Tree::default(), orders(&deck));
    for order in &orders {
        let mut play = unshuffled.clone();
        play.settle(order).unwrap();
        tree.explore(&play, Default::default(), 1.0 / orders.len() as f64);
    }
    (tree.terminals.len(), tree.information_states.map(|states| states.len()), tree.returns)
}

#[test]
fn kuhn_poker_has_its_known_tree() {
    let (terminals, states, mean) = measure("kuhn-poker");
    assert_eq!((terminals, states), (30, [6, 6]));
    assert!((mean - 1.0 / 8.0).abs() < 1e-9, "{mean}");
}

#[test]
fn leduc_poker_has_its_known_tree() {
    let (terminals, states, mean) = measure("leduc-poker");
    assert_eq!((terminals, states), (5520, [468, 468]));
    assert!((mean + 5.0 / 64.0).abs() < 1e-9, "{mean}");
}
