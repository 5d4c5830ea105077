//! `cards` finds what was planted, and nothing else.

use serde_json::{Value as Json, json};

use super::{desk_with_planted_games, holds, number};
use crate::desk::{Desk, assert_says};

fn with_verdicts(report: &Json) -> Vec<(&str, &str)> {
    let cards = report["cards"].as_array().unwrap().iter();
    cards.filter_map(|card| Some((card["name"].as_str()?, card["verdict"].as_str()?))).collect()
}

fn card<'a>(report: &'a Json, name: &str) -> &'a Json {
    report["cards"]
        .as_array()
        .unwrap()
        .iter()
        .find(|card| card["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {report}"))
}

/// Each player takes one of the cards or none, and the first wins by a chance that goes by their difference.
fn market(choice: &str, zone: &str) -> String {
    format!(
        "game \"Market\"\nplayers 1 to 2
        cards pool {{\nname, cost, power\nGold, 5, 30\nIron, 2, 10\nTin, 2, 10\nZinc, 2, 10\nLead, 2, 10\nDust, 0, 0\nCurse, 1, -20\nRelic, 9, 40\n}}
        {zone}\nzone shelf open, holds 2 of pool\nvariable might per player = 0
        play {{\nask p1 to take or pass\nask p2 to take or pass\nif random(1..100) <= 50 + p1.might - p2.might: win p1 \"won\"\nwin p2 \"won\"\n}}
        {choice}\nstrategy greedy: prefer take(card) by card.power"
    )
}

const BY_CARD: &str = "action take(card in kinds(shelf) where card.cost < 9): me.might += card.power";

#[test]
fn a_strong_card_and_a_useless_one_among_forty_are_found() {
    let desk = desk_with_planted_games();
    let report = desk.report("cards arena.rules --set Beast4.attack=9 --set Beast10.attack=0 --seed 1 ");
    let cards = report["cards"].as_array().unwrap();
    let flagged: Vec<_> = cards
        .iter()
        .filter(|card| !card["stands_out"].is_null())
        .map(|card| [&card["name"], &card["stands_out"]])
        .collect();
    assert_eq!(json!(flagged), json!([["Beast4", "strong"], ["Beast10", "weak"]]));
    assert!(
        cards.len() == 40
            && cards.is_sorted_by(|a, b| number(&a["worth"]["estimate"]) >= number(&b["worth"]["estimate"]))
    );
}

#[test]
fn worth_is_the_win_rate_that_going_without_costs() {
    let desk = Desk::with("m.rules", market(BY_CARD, ""));
    // A random player has 8 moves, whose powers add up to 50.
    let report = desk.report("cards m.rules --seed 1 --precision 0.3 --games 50000");
    for (name, power) in [("Gold", 30.0), ("Iron", 10.0), ("Dust", 0.0), ("Curse", -20.0)] {
        assert!(
            holds(&card(&report, name)["worth"], (50.0 / 8.0 - (50.0 - power) / 7.0) / 100.0),
            "{}",
            card(&report, name)
        );
    }
    assert_eq!(report["not_judged"][0]["name"], "Relic");
    assert_eq!(report["not_judged"][0]["reason"], "never_offered");
    insta::assert_snapshot!(desk.ok("cards m.rules --seed 1 --precision 0.3 --games 50000"));
}

#[test]
fn every_kind_of_bot_does_without_the_card() {
    let desk =
        Desk::with("m.rules", market(BY_CARD, "zone secrets hidden, holds [Dust, Curse]\nsetup: shuffle secrets"));
    for (bot, games) in [
        ("strategy:greedy", 2_000),
        ("flat:800", 150),
        ("ismcts:800", 150),
        ("expert:0:20000", 2_000),
        ("expert:30:20000", 400),
    ] {
        // Each would take Gold, and takes a card of power 10 in its place.
        let report = desk.report(&format!("cards m.rules --seed 1 --bots {bot} --games {games}"));
        let gold = card(&report, "Gold");
        assert!(holds(&gold["worth"], 0.2) && number(&gold["worth"]["low"]) > 0.05, "{bot}: {gold}");
    }
}

#[test]
fn of_the_cards_that_players_shun_some_are_dead_some_traps_and_some_overlooked() {
    let rules = market(BY_CARD, "strategy timid {\ntake Dust\n}").replace("Iron, 2, 10", "Iron, 2, 0");
    let report = Desk::with("m.rules", rules).report("cards m.rules --seed 1 --bots strategy:timid");
    let verdicts = with_verdicts(&report);
    for expected in [("Gold", "overlooked"), ("Iron", "dead"), ("Curse", "trap")] {
        assert!(verdicts.contains(&expected), "{verdicts:?}");
    }
}

#[test]
fn a_pile_of_one_kind_stands_for_its_card_and_a_blind_pick_for_none() {
    let piles = "zone golds open, holds 2 of Gold\nzone curses open, holds 2 of Curse";
    let rules = market("action take(pile in [golds, curses]): me.might += pile.top.power", piles)
        .replace("by card.power", "by 0");
    let report = Desk::with("m.rules", rules).report("cards m.rules --seed 1");
    assert!(holds(&card(&report, "Gold")["worth"], (10.0 / 3.0 + 10.0) / 100.0), "{report}");
    let blind =
        market("action take(card in bag): me.might += card.power", "zone bag hidden, holds pool\nsetup: shuffle bag");
    assert_eq!(Desk::with("m.rules", blind).report("cards m.rules --seed 1")["cards"], json!([]));
}

#[test]
fn games_go_where_the_answer_is_unclear() {
    let report = desk_with_planted_games().report("cards arena.rules --seed 2 ");
    let deals = || report["cards"].as_array().unwrap().iter().map(|card| card["deals"].as_u64().unwrap());
    assert!(deals().min() < deals().max() && with_verdicts(&report).is_empty(), "{report}");
}

#[test]
fn games_of_every_shape_are_ranked_or_say_why_not() {
    let desk = Desk::new();
    for game in [
        "breach",
        "hearts --bots ismcts:2 --games 3",
        "whist",
        "klondike",
        "fireworks",
        "outbreak",
        "realm --actions buy",
        "go-fish --bots flat:2 --games 2",
        "chess",
        "rummy",
    ] {
        let games = if game.contains("--games") { "" } else { "--games 12" };
        let report = desk.report(&format!("cards {game} {games} --seed 1 --max-turns 30"));
        assert!(["cards", "not_judged"].iter().any(|list| report[list] != json!([])), "{game}");
    }
    assert_says(&desk.refused("cards pig"), "no cards");
    assert_says(&desk.refused("cards kuhn-poker --bots cfr"), "cannot do without a card");
    assert_says(&desk.refused("cards realm --against cots"), "did you mean `cost`?");
    assert_says(&desk.refused("cards realm --actions by"), "no action called `by`");
}
