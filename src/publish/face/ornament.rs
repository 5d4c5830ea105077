//! The drawings on a card that are not words: an emblem, a pattern and the back.

use crate::model::board::Offset;
use crate::publish::markup::{Element, circle, element, number};

/// A rosette that the name decides, so that each card can be told at a glance.
pub fn emblem(name: &str, [x, y]: [f64; 2], radius: f64) -> Element {
    let hash = name.chars().fold(7, |sum, letter| (sum * 131 + u64::from(letter)) % 1_000_003);
    let (petals, girth) = (5 + hash % 5, 2.5 + (hash % 7) as f64 / 2.0);
    let ring = |start: f64, reach: f64| {
        let petal = |turn: u64| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * (turn as f64 + start) / petals as f64);
            let at = |x: f64, y: f64| {
                format!("{} {}", number(reach * (x * cos - y * sin)), number(reach * (x * sin + y * cos)))
            };
            format!("M0 0Q{} {}Q{} 0 0Z", at(girth, -6.0), at(0.0, -10.0), at(-girth, -6.0))
        };
        element("path").set("d", (0..petals).map(petal).collect::<String>())
    };
    element("g")
        .class("emblem")
        .set("transform", format!("translate({} {}) scale({})", number(x), number(y), number(radius / 10.0)))
        .set("--hue", (hash % 360).to_string())
        .children([ring(0.5, 0.85).class("pale"), ring(0.0, 1.0).class("deep"), circle([0.0; 2], 1.8).class("heart")])
}

/// The cells that it reaches round the one that it starts from, for a player who faces up.
pub fn pattern(offsets: &[Offset], is_hex: bool) -> Element {
    let span = |axis: fn(&Offset) -> i32| {
        let values = || offsets.iter().map(axis);
        values().fold(-1, i32::min)..=values().fold(1, i32::max)
    };
    let cells: Vec<Offset> = span(|at| at.1).flat_map(|y| span(|at| at.0).map(move |x| (x, y))).collect();
    let centre = |(x, y): Offset| match is_hex {
        true => [10.0 * f64::from(x) - 5.0 * f64::from(y), -8.66 * f64::from(y)],
        false => [10.0 * f64::from(x), -10.0 * f64::from(y)],
    };
    let mark = |&at: &Offset| {
        let ([x, y], radius) = (centre(at), if is_hex { 4.5 } else { 1.0 });
        let class = if at == (0, 0) {
            "start"
        } else if offsets.contains(&at) {
            "reached"
        } else {
            "missed"
        };
        element("rect").class(class).frame([x - 4.5, y - 4.5, 9.0, 9.0]).numbers(["rx"], [radius])
    };
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
        let values = || cells.iter().map(|&at| centre(at)[axis]);
        [values().fold(0.0, f64::min) - 5.0, values().fold(0.0, f64::max) + 5.0]
    });
    element("svg").class("pattern").view_box([left, top, right - left, bottom - top]).children(cells.iter().map(mark))
}

pub fn back() -> [Element; 5] {
    let diamond = |(column, row): (u32, u32)| format!("M{} {}l5 7.5l-5 7.5l-5 -7.5Z", 15 + 10 * column, 10 + 15 * row);
    let lattice: String = (0..8).flat_map(|row| (0..8).map(move |column| (column, row))).map(diamond).collect();
    [
        element("rect").class("dyed").frame([5.5, 5.5, 89.0, 129.0]).numbers(["rx"], [4.5]),
        element("path").class("lattice").set("d", lattice + "M10 10H90V130H10Z"),
        circle([50.0, 70.0], 19.0).class("dyed"),
        circle([50.0, 70.0], 13.0).class("ring"),
        circle([50.0, 70.0], 6.0).class("gilt"),
    ]
}
