//! Draws a view as text.

use super::routes::{Strokes, is_drawn_as_walls, listing};
use super::style::{DIM, card_name, padded, player_style, styled, tallied, width_of};
use crate::diagnostic::counted;
use crate::engine::{CardView, View};
use crate::model::world::{BUILT_IN_VARIABLES, Role, Sight};
use crate::model::{Kind, PlaceId, PlayerId, World};

/// The shortest start of a player's name that no other has.
fn initial(world: &World, player: PlayerId) -> String {
    let start = |player: PlayerId, length: usize| world.players[player].name.chars().take(length).collect::<String>();
    let is_own = |length: &usize| {
        world.players.keys().all(|other| other == player || start(other, *length) != start(player, *length))
    };
    styled(
        player_style(player),
        start(player, (1..world.players[player].name.len()).find(is_own).unwrap_or(usize::MAX)),
    )
}

/// A card as an example would write it: in brackets if face down, and on the board with whose it is.
fn card_mark(world: &World, card: &CardView, place: PlaceId) -> String {
    let zone = world.zone_at(place);
    let is_only_piece = world.faces.iter().filter(|face| face.is_piece).count() == 1;
    let short = card
        .card
        .map(|card| world.face(card))
        .filter(|face| face.is_piece && zone.is_none())
        .and_then(|face| face.spellings.get(1));
    let name = short.cloned().or(card.card.map(|card| card_name(world, card))).unwrap_or("?".to_string());
    let name = match card.owner.filter(|_| zone.is_none()) {
        Some(owner) if is_only_piece && card.card.is_some_and(|card| world.face(card).is_piece) => {
            initial(world, owner)
        }
        Some(owner) => format!("{}:{name}", initial(world, owner)),
        None => name,
    };
    if card.face_up || card.card.is_none() || zone.is_some_and(|zone| zone.sight != Sight::Open) {
        name
    } else {
        format!("({name})")
    }
}

/// Lays one mark per cell out in the board's shape, with its letters and numbers.
pub fn grid(world: &World, strokes: &Strokes, mark: impl Fn(usize) -> String) -> Vec<String> {
    let board = &world.board;
    let marks: Vec<String> =
        (0..board.size()).map(|cell| if board.cells.contains(cell) { mark(cell) } else { String::new() }).collect();
    if !strokes.marks.is_empty() {
        let (rows, width) = strokes.weave(world, &marks);
        let labels = (1..=board.height).rev().flat_map(|row| [row.to_string(), String::new()]);
        let letters = (0..board.width).map(|column| padded(&styled(DIM, &board.name(column)[..1]), width)).collect();
        let line = |(label, row)| format!("{} {row}", styled(DIM, format!("{label:>2}"))).trim_end().to_string();
        return labels.zip(rows.into_iter().chain([letters])).map(line).collect();
    }
    let widest = marks.iter().map(|mark| width_of(mark) + 1).max().unwrap_or(0);
    let width = if board.hex { widest.next_multiple_of(2) } else { widest };
    let line = |row: usize, label: String, marks: &[String]| {
        let skew = " ".repeat(if board.hex { (board.height - row) * width / 2 } else { 0 });
        format!(
            "{skew}{} {}",
            styled(DIM, format!("{label:>2}")),
            marks.iter().map(|mark| padded(mark, width)).collect::<String>()
        )
        .trim_end()
        .to_string()
    };
    let letters: Vec<String> = (0..board.width).map(|column| styled(DIM, &board.name(column)[..1])).collect();
    let rows = marks
        .chunks(board.width.max(1))
        .enumerate()
        .rev()
        .map(|(row, marks)| line(row + 1, (row + 1).to_string(), marks));
    rows.chain((board.size() > 0).then(|| line(0, String::new(), &letters))).collect()
}

/// From the bottom up, with a long run of the same mark as `w×5`.
fn stack_mark(marks: &[String]) -> String {
    const LONGEST_RUN: usize = 3;
    let run = |alike: &[String]| {
        if alike.len() > LONGEST_RUN { format!("{}×{}", alike[0], alike.len()) } else { alike.join("+") }
    };
    marks.chunk_by(|a, b| a == b).map(run).reduce(|below, run| format!("{below}+{run}")).unwrap_or(styled(DIM, "."))
}

/// The cards on the board, and nothing else.
pub fn draw_board(world: &World, view: &View) -> Vec<String> {
    let stack = |cell: usize| {
        let marks: Vec<String> =
            view.piles[PlaceId::new(cell)].iter().map(|card| card_mark(world, card, cell.into())).collect();
        stack_mark(&marks)
    };
    let filled = world.board.cells.iter().filter(|&cell| !view.piles[PlaceId::new(cell)].is_empty());
    match world.board.is_map() {
        true => filled.map(|place| format!("{}: {}", world.board.name(place), stack(place))).collect(),
        false => grid(world, &Strokes::of(world, None), stack),
    }
}

/// `ann.hand: 7H, ? ×3`
pub fn zone_line(world: &World, view: &View, place: PlaceId) -> String {
    let cards = tallied(view.piles[place].iter().map(|card| card_mark(world, card, place)));
    format!("{}: {}", world.place_name(place), if cards.is_empty() { "empty".to_string() } else { cards.join(", ") })
}

/// A grid with the zones and variables beside it, or a map with them under it.
pub fn draw<'a>(world: &World, view: &'a View) -> Vec<String> {
    let marks =
        |cell: usize| view.piles[PlaceId::new(cell)].iter().map(move |card| card_mark(world, card, cell.into()));
    let (mut facts, is_map) = (zones(world, view), world.board.is_map());
    let (map, board) = if is_map {
        let contents = |place: usize| Some(tallied(marks(place)).join(" + ")).filter(|text| !text.is_empty());
        ([listing(world, Some(view), contents), vec![String::new()]].concat(), Vec::new())
    } else {
        let strokes = Strokes::of(world, Some(view));
        facts.extend((!strokes.others.is_empty()).then(|| ("routes".to_string(), strokes.others.join(", "))));
        let stack = |cell: usize| stack_mark(&marks(cell).collect::<Vec<_>>());
        (Vec::new(), grid(world, &strokes, stack))
    };
    for (variable, values) in world.variables.iter().zip(&view.variables).skip(BUILT_IN_VARIABLES) {
        if (is_map && matches!(variable.per, Some(Kind::Cell | Kind::Route))) || is_drawn_as_walls(world, variable) {
            continue;
        }
        let is_sparse = matches!(variable.per, Some(Kind::Card | Kind::Cell | Kind::Route | Kind::Zone))
            && variable.role != Role::Stat;
        let shown = values
            .iter()
            .flatten()
            .filter(|(_, value)| !is_sparse || !matches!(value.as_str(), "0" | "false" | "none" | "[]"));
        // The copies in one pile mostly have the same stat, and are told together.
        let pile =
            |subject: &'a str| subject.split('/').next().filter(|_| variable.role == Role::Stat).unwrap_or(subject);
        let entries = shown.map(|(subject, value)| format!("{} {value}", pile(subject)).trim_start().to_string());
        let text = tallied(entries).join(", ");
        facts.extend((!text.is_empty()).then(|| (variable.name.clone(), text)));
    }
    facts.extend(told(world, view));
    let left = board.iter().map(|line| width_of(line) + 4).max().unwrap_or(0);
    let names = facts.iter().map(|(name, _)| width_of(name) + 1).max().unwrap_or(0);
    let line = |row: usize| {
        let fact =
            facts.get(row).map_or(String::new(), |(name, text)| format!("{} {text}", styled(DIM, padded(name, names))));
        format!("{}{fact}", padded(board.get(row).map_or("", String::as_str), left)).trim_end().to_string()
    };
    let mut lines: Vec<String> = map.into_iter().chain((0..board.len().max(facts.len())).map(line)).collect();
    lines.pop_if(|last| last.is_empty());
    lines
}

/// What the player has been told. Cards side by side of which they know the same take one line.
fn told(world: &World, view: &View) -> Vec<(String, String)> {
    const LATEST: usize = 8;
    let together = view.hints.chunk_by(|a, b| (a.0, a.1 + 1, &a.2) == (b.0, b.1, &b.2)).map(|alike| {
        let (place, first, hint) = &alike[0];
        let last = if alike.len() > 1 { format!("-{}", first + alike.len()) } else { String::new() };
        (format!("{}/{}{last}", world.place_name(*place), first + 1), hint.clone())
    });
    let latest = &view.told[view.told.len().saturating_sub(LATEST)..];
    together.chain(latest.iter().map(|text| ("told".to_string(), text.clone()))).collect()
}

/// The drawing as it stands in a narration: indented, between blank lines.
pub fn set_apart(world: &World, view: &View) -> impl Iterator<Item = String> {
    let drawing = draw(world, view).into_iter().map(|line| if line.is_empty() { line } else { format!("    {line}") });
    std::iter::once(String::new()).chain(drawing).chain([String::new()])
}

/// Names and contents. A row of zones with a card each at most takes one line, and of many zones the empty take none.
fn zones(world: &World, view: &View) -> Vec<(String, String)> {
    const FEW_ZONES: usize = 6;
    let row = |place: PlaceId| world.zone_at(place).and_then(|zone| zone.row.as_deref());
    let places: Vec<PlaceId> = world.seen_zone_places().collect();
    let mut lines = Vec::new();
    for together in places.chunk_by(|&a, &b| row(a).is_some() && row(a) == row(b)) {
        let tallest = together.iter().map(|&place| view.piles[place].len()).max();
        if let (Some(row), Some(1)) = (row(together[0]), tallest) {
            let mark = |&place: &PlaceId| {
                view.piles[place].first().map_or(styled(DIM, "."), |card| card_mark(world, card, place))
            };
            lines.push((row.to_string(), together.iter().map(mark).collect::<Vec<_>>().join(" ")));
        } else {
            let shown = together.iter().filter(|&&place| places.len() <= FEW_ZONES || !view.piles[place].is_empty());
            for &place in shown {
                let names = std::iter::once(world.place_name(place)).chain(std::iter::repeat(String::new()));
                let is_piled = world.zone_at(place).is_some_and(|zone| zone.is_piled) && !view.piles[place].is_empty();
                let texts = if is_piled { piles(world, view, place) } else { Vec::from_iter(pile(world, view, place)) };
                lines.extend(names.zip(texts));
            }
        }
    }
    lines
}

/// A zone that is piled by name, a few piles to a line.
fn piles(world: &World, view: &View, place: PlaceId) -> Vec<String> {
    const PILES_IN_A_LINE: usize = 6;
    let mut cards = view.piles[place].clone();
    cards.sort_by_key(|card| card.card.map(|card| world.cards[card].face));
    let piles = tallied(cards.iter().map(|card| card_mark(world, card, place)));
    piles.chunks(PILES_IN_A_LINE).map(|line| line.join(", ")).collect()
}

/// A zone in one line. A long pile shows its top, and an empty one in a row of many is left out.
fn pile(world: &World, view: &View, place: PlaceId) -> Option<String> {
    const LONGEST_PILE: usize = 8;
    let (cards, zone) = (&view.piles[place], world.zone_at(place)?);
    let marks =
        |cards: &[CardView]| cards.iter().map(|card| card_mark(world, card, place)).collect::<Vec<_>>().join(" ");
    let is_numbered = zone.row.is_some();
    let count = |noun: &str| counted(cards.len(), noun);
    Some(match &cards[..] {
        [] if is_numbered => return None,
        [] => styled(DIM, "-"),
        [first, ..]
            if let Some(piece) = first
                .card
                .filter(|&card| world.face(card).is_piece && cards.iter().all(|other| other.card == first.card)) =>
        {
            count(world.card_name(piece))
        }
        _ if cards.len() > LONGEST_PILE && cards.iter().all(|card| card.card.is_none()) => count("card"),
        _ if cards.len() <= LONGEST_PILE || is_numbered || !zone.viewers.is_empty() || zone.sight == Sight::Others => {
            marks(cards)
        }
        [.., top] => format!("{}, {} on top", count("card"), card_mark(world, top, place)),
    })
}
