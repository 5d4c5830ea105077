//! Lays out the face of a designer's own card. At true size one unit is 0.63 mm, or 1.8 points.

use super::content::{Content, Seal};
use super::ornament::{emblem, pattern};
use crate::publish::markup::{Element, circle, element};
use crate::publish::typeset::{Block, Font, label};

const TEXT: Font = Font::plain(5.6);
/// Six points.
const SMALLEST: f64 = 3.35;
/// The text goes below this size only once the art has given up all that it can.
const COMFORTABLE: f64 = 4.6;
const WIDTH: f64 = 84.0;
/// The heights of the art: usual, and the least for a picture or a pattern.
const ART: [f64; 2] = [36.0, 20.0];
const SEALS_IN_A_ROW: usize = 4;
const SEAL_ROW: f64 = 19.0;

/// Everything, and the names of any parts that were cut short.
pub fn full(content: &Content, picture: Option<&Element>) -> (Element, Vec<&'static str>) {
    if has_only_edges(content) {
        return (brief(content, picture), Vec::new());
    }
    let (corner, foot) = content.corner_and_foot();
    let indent = if corner.is_empty() { 0.0 } else { 17.0 };
    let title = Block::fitted(&content.title, Font::bold(8.5), 4.0, [WIDTH - indent, 15.0]);
    let keywords = Block::fitted(&content.keywords.join(" · "), Font::plain(5.0), SMALLEST, [WIDTH, 13.0]);
    let (top, bottom) = (26.0, 133.0 - SEAL_ROW * foot.len().div_ceil(SEALS_IN_A_ROW) as f64);
    let room = bottom - top - keywords.height() - 5.0;
    let least_art = if picture.is_some() || !content.patterns.is_empty() { ART[1] } else { 0.0 };
    let text_beside = |art: f64| Block::fitted(&content.text.join("\n"), TEXT, SMALLEST, [WIDTH, room - art]);
    let text =
        Some(text_beside(ART[0])).filter(|text| text.size() >= COMFORTABLE).unwrap_or_else(|| text_beside(least_art));
    let art_height = (room - text.height()).min(64.0);
    let under_art = top + art_height + 2.0;

    let rows = foot.chunks(SEALS_IN_A_ROW).enumerate();
    let seals = rows.flat_map(|(row, seals)| row_of_seals(seals, bottom + 7.5 + SEAL_ROW * row as f64, 6.5, 3.6));
    let inside = element("g")
        .child(title.draw([50.0 + indent / 2.0, 14.5]))
        .children(corner.iter().map(|one| labelled(one, [15.5, 13.5], 6.5, (3.4, 19.0))))
        .children(art(content, picture, [8.0, top, WIDTH, art_height]))
        .child(keywords.draw([50.0, under_art + keywords.height() / 2.0]).class("keywords"))
        .child(text.draw([50.0, (under_art + keywords.height() + bottom) / 2.0]).class("text"))
        .children(seals);
    let parts = [("name", title), ("keywords", keywords), ("text", text)];
    (framed(content, inside), parts.into_iter().filter(|(_, block)| block.is_cut).map(|(name, _)| name).collect())
}

/// The title, the art and the first few numbers.
pub fn brief(content: &Content, picture: Option<&Element>) -> Element {
    if has_only_edges(content) {
        let face = element("g").child(border()).children(art(content, picture, [30.0, 36.0, 40.0, 46.0]));
        return face.child(label(&content.title, [50.0, 95.0], 15.0, 80.0).class("strong")).children(edges(content));
    }
    let (corner, foot) = content.corner_and_foot();
    let (foot, title) =
        (&foot[..foot.len().min(3)], Block::fitted(&content.title, Font::bold(18.0), 11.0, [88.0, 30.0]));
    let bottom = if foot.is_empty() { 130.0 } else { 97.0 };
    let inside = element("g")
        .child(title.draw([50.0, 21.0]))
        .children(art(content, picture, [10.0, 39.0, 80.0, bottom - 39.0]))
        .children(corner.iter().map(|one| seal(one, [17.0, 50.0], 12.5)))
        .children(row_of_seals(foot, 111.0, 12.0, 9.5));
    framed(content, inside)
}

fn has_only_edges(content: &Content) -> bool {
    !content.at_edges.is_empty() && content.seals.is_empty() && content.keywords.is_empty() && content.text.is_empty()
}

fn border() -> Element {
    element("rect").class("border").frame([4.0, 4.0, 92.0, 132.0]).numbers(["rx"], [4.0])
}

/// With numbers at the edges, all else shrinks to fit between them.
fn framed(content: &Content, inside: Element) -> Element {
    if content.at_edges.is_empty() {
        return element("g").child(border()).child(inside);
    }
    let radius = 8.0;
    let outermost = |at: [f64; 2]| [50.0 + (at[0] - 50.0) * 1.15, 70.0 + (at[1] - 70.0) * 1.12];
    let seals = content.at_edges.iter().map(|(one, at)| seal(one, outermost(*at), radius));
    element("g").child(border()).child(inside.set("transform", "translate(13 18.2) scale(0.74)")).children(seals)
}

fn edges(content: &Content) -> impl Iterator<Item = Element> {
    content.at_edges.iter().map(|(one, at)| seal(one, *at, 13.0))
}

/// The picture or else the emblem, with the patterns to its right. Patterns need no emblem beside them.
fn art(content: &Content, picture: Option<&Element>, [x, y, width, height]: [f64; 4]) -> Vec<Element> {
    let shares = content.patterns.len() + usize::from(picture.is_some());
    let each = (width / shares.max(1) as f64).min(if picture.is_some() { height } else { width });
    let left_over = width - each * content.patterns.len() as f64;
    let patterns = content.patterns.iter().enumerate().map(|(at, offsets)| {
        pattern(offsets, content.is_hex).frame([
            x + left_over + each * at as f64 + 2.0,
            y + 2.0,
            each - 4.0,
            height - 4.0,
        ])
    });
    let main = match picture {
        Some(picture) => Some(picture.clone().frame([x, y, left_over, height])),
        None => (shares == 0 && height >= 10.0).then(|| {
            emblem(&content.title, [x + width / 2.0, y + height / 2.0], (height / 2.0).min(width / 2.0).min(30.0))
        }),
    };
    main.into_iter().chain(patterns).collect()
}

/// The page writes a stat's present value into the text that has its name.
fn seal(seal: &Seal, at: [f64; 2], radius: f64) -> Element {
    let value = label(&seal.value, at, radius * 1.5, radius * 1.7).set("data-stat", &seal.name);
    element("g").class("seal").child(circle(at, radius)).child(value)
}

/// The label has a size and a greatest width.
fn labelled(one: &Seal, [x, y]: [f64; 2], radius: f64, (size, width): (f64, f64)) -> Element {
    element("g").child(seal(one, [x, y], radius)).child(label(&one.label, [x, y + radius + size * 0.7], size, width))
}

fn row_of_seals(seals: &[Seal], y: f64, radius: f64, size: f64) -> impl Iterator<Item = Element> {
    let pitch = 88.0 / seals.len() as f64;
    let place = move |(at, one)| labelled(one, [6.0 + pitch * (at as f64 + 0.5), y], radius, (size, pitch - 2.0));
    seals.iter().enumerate().map(place)
}
