//! `cfr` is held to the known values of two small pokers, by an exact best response to what it really plays.

use std::collections::BTreeMap;

use houserule::{Bot, Game, Play};

use crate::{game, number};

/// How often a bot is asked for its move, to find its chances.
const DRAWS: usize = 2_000;

enum Node {
    /// The first player's chips.
    End(f64),
    /// The mover, all that they know, and each move's chance and sequel.
    Choice(usize, String, Vec<(f64, Node)>),
}

struct Survey {
    bot: Box<dyn Bot>,
    chances: BTreeMap<String, Vec<f64>>,
}

impl Survey {
    fn tree(&mut self, play: &Play, moves: &str) -> Node {
        let Some(seat) = play.seat() else { return Node::End(number(&play.result().unwrap()["scores"]["p1"])) };
        let (legal, known) = (seat.legal_moves(), format!("{} {moves} {}", seat.player(), seat.view()["zones"]));
        let chances = self.chances.entry(known.clone()).or_insert_with(|| {
            let drawn: Vec<String> = (0..DRAWS).map(|_| self.bot.choose(&seat).unwrap()).collect();
            legal.iter().map(|text| drawn.iter().filter(|one| *one == text).count() as f64 / DRAWS as f64).collect()
        });
        let sequels = chances.clone().into_iter().zip(&legal).map(|(chance, text)| {
            let mut next = play.clone();
            next.play(text).unwrap();
            (chance, self.tree(&next, &format!("{moves} {text}")))
        });
        Node::Choice(seat.player(), known, sequels.collect())
    }
}

/// A tree for each way to deal the top three cards, all as likely.
fn deals(game: &Game, bot: &str, pack: &[&str]) -> Vec<Node> {
    let mut survey = Survey { bot: game.bot(bot, 1).unwrap(), chances: BTreeMap::new() };
    let tops = pack.iter().flat_map(|a| pack.iter().flat_map(move |b| pack.iter().map(move |c| [*a, *b, *c])));
    let deal = |top: [&str; 3]| {
        let mut play = game.start_with_manual_chance();
        play.settle(&pack.iter().copied().filter(|card| !top.contains(card)).chain(top).collect::<Vec<_>>()).unwrap();
        survey.tree(&play, "")
    };
    tops.filter(|[a, b, c]| a != b && b != c && a != c).map(deal).collect()
}

/// The first player's chips over these positions, each by its weight, if `responder` plays as well as can be.
fn chips(nodes: Vec<(f64, &Node)>, responder: Option<usize>) -> f64 {
    let (mut total, mut open, mut alike) = (0.0, nodes, BTreeMap::<&String, Vec<(f64, &Vec<(f64, Node)>)>>::new());
    while let Some((weight, node)) = open.pop() {
        match node {
            Node::End(chips) => total += weight * chips,
            Node::Choice(mover, known, moves) if Some(*mover) == responder => {
                alike.entry(known).or_default().push((weight, moves))
            }
            Node::Choice(.., moves) => open.extend(moves.iter().map(|(chance, next)| (weight * chance, next))),
        }
    }
    let best = |positions: &Vec<(f64, &Vec<(f64, Node)>)>| {
        let after = |choice: usize| {
            chips(positions.iter().map(|(weight, moves)| (*weight, &moves[choice].1)).collect(), responder)
        };
        (0..positions[0].1.len()).map(after).reduce(if responder == Some(0) { f64::max } else { f64::min }).unwrap()
    };
    total + alike.values().map(best).sum::<f64>()
}

/// The first player's mean chips, and the mean of what each seat could win by a best response, as OpenSpiel has it.
fn value_and_exploitability(name: &str, bot: &str, pack: &[&str]) -> (f64, f64) {
    let deals = deals(&game(name), bot, pack);
    let [value, first, second] = [None, Some(0), Some(1)]
        .map(|responder| chips(deals.iter().map(|deal| (1.0 / deals.len() as f64, deal)).collect(), responder));
    println!("{name}, {bot}: worth {value:.4}, exploitable by {:.4}", (first - second) / 2.0);
    (value, (first - second) / 2.0)
}

const LEDUC: [&str; 6] = ["JH", "QH", "KH", "JS", "QS", "KS"];

#[test]
fn the_best_response_gives_openspiels_figure_for_random_play() {
    assert!((value_and_exploitability("leduc-poker", "random", &LEDUC).1 - 2.374).abs() < 0.03);
}

#[test]
fn cfr_finds_the_value_of_kuhn_poker() {
    let (value, exploitability) = value_and_exploitability("kuhn-poker", "cfr", &["JS", "QS", "KS"]);
    assert!((value + 1.0 / 18.0).abs() < 0.005 && exploitability < 0.02, "{value} {exploitability}");
}

#[test]
fn cfr_is_hard_to_exploit_at_leduc() {
    let (value, exploitability) = value_and_exploitability("leduc-poker", "cfr", &LEDUC);
    assert!((value + 0.0856).abs() < 0.02 && exploitability < 0.1, "{value} {exploitability}");
}

#[test]
fn cfr_refuses_a_large_game_and_names_expert() {
    for name in ["hearts", "chess", "pig", "endless"] {
        let game = game(name);
        let refusal = game.bot("cfr", 1).unwrap().choose(&game.start(1).seat().unwrap()).unwrap_err().to_string();
        assert!(refusal.contains("too large for `cfr`") && refusal.contains("--bots expert"), "{refusal}");
    }
}
