//! Writes games on a map, with a market, a strategy and an example that begins part of the way through.

use std::collections::BTreeSet;

use super::dice::Dice;

const WAYS: [&str; 7] = [
    "adjacent(me.here)",
    "road(me.here) + ferry(me.here)",
    "within(me.here, 3)",
    "within(me.here, 4, board where alms > 0)",
    "within(me.here, 5, routes where owner != opponent)",
    "connected(me.here, board, me.routes) + adjacent(me.here)",
    "around(me.here, routes where length < 3)",
];

const GAINS: [&str; 7] = [
    "to.alms",
    "distance(me.here, to) otherwise 0",
    "distance(to, opponent.here, road) otherwise -1",
    "route(me.here, to).length otherwise 2",
    "count(routes(to).ends)",
    "sum(routes(me.here, to) by it.length + it.wear)",
    "sum(me.cart by it.cost - printed(it.cost) + count(copies(it)))",
];

const ADVICE: [&str; 9] = [
    "prefer walk(to) by to.alms",
    "prefer walk(to) where to != opponent.here by afterwards(me.purse) when turn_number > patience",
    "prefer buy(ware) by -ware.cost",
    "buy Salt when me.purse > patience",
    "claim(way) where way.length < 3",
    "walk ? when empty(market)",
    "pass",
    "estimate by me.purse + count(me.routes)",
    "estimate by count(me.cart) when any(market)",
];

pub fn game(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let places = dice.pick(&[3, 6, 12, 64, 70]);
    let rows: String = (1..=places).map(|place| format!("T{place}, {}\n", dice.roll(0..=3))).collect();
    let mut text = format!("game \"Journey\"\nplayers ann, bob\nplaces {{\nname, alms\n{rows}}}\n");
    let mut joined = BTreeSet::new();
    for number in 0..dice.pick(&[2, 5, 20, 80]) {
        let (from, kind, link) = (dice.roll(1..=places), ["road", "ferry"][number % 2], dice.pick(&["-", "-", "->"]));
        let to = (from + dice.roll(0..=places - 2)) % places + 1;
        if joined.insert((kind, from.min(to), from.max(to))) {
            text += &format!("route {kind}: T{from} {link} T{to} length {}\n", dice.roll(0..=4));
        }
    }
    let advice: Vec<&str> = ADVICE.into_iter().filter(|_| dice.percent(50)).collect();
    let (ways, gain, more) = (dice.pick(&WAYS), dice.pick(&GAINS), dice.pick(&GAINS));
    text + &format!(
        "cards wares {{\nname, cost, copies\nSalt, 1, {}\nSilk, 3, 2\n}}\nstat cost, at least 0\n\
         card Silk: while in cart: market.cost -= 1\nzone market open, piled by name, holds wares\nzone cart per player, open\n\
         variable here per player = T1\nvariable wear per route = 0\nscore purse per player = 0\n\
         turn {{\nask me to walk, buy, claim or pass\nme.purse += random(0..1)\nif turn_number == 12: win highest(players by purse) \"was richest\"\n}}\n\
         action walk(to in {ways}) {{\nme.purse += ({gain}) + ({more})\nroutes(me.here, to).wear += 1\nme.here = to\n}}\n\
         action buy(ware in market where ware.cost <= me.purse) {{\nme.purse -= ware.cost\nput ware on me.cart\n}}\n\
         action claim(way in routes(me.here) where way.owner == none): way.owner = me\n\
         strategy plan {{\nsetting patience = 3\n{}\n}}\nstrategy idle extends plan: pass\n\
         example \"later\" {{\nso far ann: pass, chance: 1, bob: ?, chance: ?\nexpect ann.purse = 1, idle chooses pass\n}}\n",
        dice.roll(1..=9),
        advice.join("\n"),
    )
}
