//! Double-headed court figures.

use crate::publish::markup::{Element, element};

/// Each part is a paint, from the style sheet, and an outline.
type Parts = &'static [(&'static str, &'static str)];

const BODY: Parts = &[
    ("robe", "M25 70V64Q27 55 42 52H58Q73 55 75 64V70Z"),
    ("trim", "M37 53.5L42 52L50 63L58 52L63 53.5L53 70H47Z"),
    ("cloth", "M42 52H58L50 63Z"),
    ("cloth", "M29 70V60L33 57V70ZM71 70V60L67 57V70Z"),
];
const FACE: Parts = &[
    ("skin", "M41.5 33H58.5V42Q58 52.5 50 53.5Q42 52.5 41.5 42Z"),
    ("line", "M44 38.5H47.5M52.5 38.5H56M45.5 40.8H46.5M53.5 40.8H54.5M50 40V45H48.8M47.8 48.3Q50 49.5 52.2 48.3"),
];

// What goes behind the face, and what in front.
const KING: [Parts; 2] = [
    &[("grey", "M41 32Q36 42 37 50Q41 53 44 49H56Q59 53 63 50Q64 42 59 32Z")],
    &[
        ("grey", "M41.5 44Q45 47.5 50 46Q55 47.5 58.5 44Q58 56 50 60Q42 56 41.5 44Z"),
        ("line", "M47.5 49.5H52.5"),
        ("trim", "M40 34L36.5 19L44 26L50 16.5L56 26L63.5 19L60 34Z"),
        ("robe", "M40 34L39.2 30.5H60.8L60 34Z"),
    ],
];
const QUEEN: [Parts; 2] = [
    &[("hair", "M41 30Q35 38 36 48Q33 56 39 58L45 51H55L61 58Q67 56 64 48Q65 38 59 30Z")],
    &[
        ("hair", "M41 39Q41 30 50 30Q59 30 59 39Q53 37 50 33Q47 37 41 39Z"),
        ("trim", "M41 31.5L39 22L45.5 26L50 19L54.5 26L61 22L59 31.5Q50 28.5 41 31.5Z"),
        ("robe", "M50 23.5L52 26.5L50 29L48 26.5Z"),
    ],
];
const KNIGHT: [Parts; 2] = [
    &[("robe", "M49 24Q50 14 62 17Q69 21 66 31Q63 21 53 25Z")],
    &[("grey", "M39 51V35Q39 23 50 23Q61 23 61 35V51L57 48V36.5H43V48Z")],
];
const PAGE: [Parts; 2] = [
    &[("hair", "M41 32Q37 40 38.5 47Q41 49 43 47H57Q59 49 61.5 47Q63 40 59 32Z")],
    &[
        ("trim", "M54 27Q58 16 70 17Q66 26 57 30Z"),
        ("cloth", "M39.5 34Q34 27 43 24Q55 21 61 28Q63 31 60.5 34Z"),
        ("robe", "M40 35.5V32H60V35.5Z"),
    ],
];

pub fn court(rank: &str, sign: &Element) -> Vec<Element> {
    let [behind, in_front] = match rank {
        "king" => KING,
        "queen" => QUEEN,
        "knight" => KNIGHT,
        _ => PAGE,
    };
    let half = |angle: u32| {
        let parts = [BODY, behind, FACE, in_front].concat();
        element("g")
            .set("transform", format!("rotate({angle} 50 70)"))
            .children(
                parts.iter().map(|(paint, outline)| element("path").class(format!("paint {paint}")).set("d", *outline)),
            )
            .child(sign.clone())
    };
    vec![
        element("rect").class("paint panel").frame([25.0, 12.0, 50.0, 116.0]).numbers(["rx"], [2.0]),
        half(0),
        half(180),
    ]
}
