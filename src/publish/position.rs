//! An example's position as a picture, and in text.

use super::board::BoardDrawing;
use super::colours;
use super::face::{self, Detail, Faces, Linking};
use super::markup::{Element, element};
use super::typeset::label;
use crate::bits::Bits;
use crate::engine::{CardView, View};
use crate::examples::Illustration;
use crate::model::world::{BUILT_IN_VARIABLES, Role, Variable};
use crate::model::{CardId, Kind, PlaceId, Position, Type, Value, VariableId};
use crate::render;

/// Of a larger pile, only the top is drawn.
const MOST_IN_A_ROW: usize = 8;
const MOST_IN_A_CELL: usize = 3;
const MOST_VARIABLES: usize = 16;

/// Shows what an example names, and what it changes.
pub struct Sketcher<'a> {
    faces: &'a Faces,
    linking: Linking,
    story: &'a Illustration,
    zones: Vec<PlaceId>,
    /// Those that it gives or changes, with the index.
    variables: Vec<(VariableId, usize)>,
}

impl<'a> Sketcher<'a> {
    pub fn new(
        faces: &'a Faces,
        linking: Linking,
        story: &'a Illustration,
        is_described: impl Fn(&str) -> bool,
    ) -> Self {
        let (world, Illustration { before, after, named, .. }) = (faces.world(), story);
        let has_named = |pile: &[CardId]| pile.iter().any(|&card| named.contains(card));
        let is_telling = |&place: &PlaceId| {
            let (was, is) = (&before.piles[place], &after.piles[place]);
            let is_supply = || was.iter().chain(is).all(|&card| world.face(card).is_piece) && !has_named(was);
            let is_in_view = || was.iter().chain(is).any(|&card| (before.face_up | after.face_up).contains(card));
            has_named(was) || has_named(is) || (was != is && is_in_view() && !is_supply())
        };
        let is_shown = |one: &Variable| {
            let is_of_cards = matches!(one.ty, Type::CARD | Type::CARDS);
            one.role == Role::Score || is_route_owner(one) || (is_described(&one.name) && !is_of_cards)
        };
        let shown = world.variables.iter_enumerated().skip(BUILT_IN_VARIABLES).filter(|(_, one)| is_shown(one));
        let variables = shown.flat_map(|(id, variable)| (0..variable.start.len()).map(move |index| (id, index)));
        let variables = variables.filter(|&(id, index)| {
            let (was, is) = (&before.variables[id][index], &after.variables[id][index]);
            let (variable, is_named) = (&world.variables[id], || (*named | before.face_up).contains(index));
            (variable.per != Some(Kind::Card) || is_named())
                && (was != is || (variable.role != Role::Score && *was != variable.start[index]))
        });
        let zones = world.seen_zone_places().filter(is_telling).collect();
        Self { faces, linking, story, zones, variables: variables.take(MOST_VARIABLES).collect() }
    }

    fn known(&self, position: &Position) -> Bits {
        self.story.named | position.face_up
    }

    fn scores(&self, position: &Position) -> Vec<String> {
        let world = self.faces.world();
        let score = |&(id, index): &(VariableId, usize)| {
            let variable = &world.variables[id];
            let whose = variable.per.map(|kind: Kind| format!("{}'s ", world.describe(Type::One(kind), &index.into())));
            let value = world.describe(variable.ty, &position.variables[id][index]);
            format!("{}{}: {value}", whose.unwrap_or_default(), variable.name).replace('_', " ")
        };
        self.variables.iter().map(score).collect()
    }

    pub fn in_text(&self, position: &Position) -> Vec<String> {
        let (world, known) = (self.faces.world(), self.known(position));
        let card = |&card: &CardId| CardView {
            card: known.contains(card).then_some(card),
            face_up: position.face_up.contains(card),
            in_sight: true,
            owner: position.owners[card],
        };
        let piles = position.piles.iter().map(|pile| pile.iter().map(card).collect()).collect();
        let view = View { piles, variables: Default::default(), hints: Vec::new(), told: Vec::new() };
        let board = render::board::draw_board(world, &view);
        let zones = self.zones.iter().map(|&place| render::board::zone_line(world, &view, place));
        board.into_iter().chain(zones).chain(self.scores(position)).map(|line| render::style::plain(&line)).collect()
    }

    pub fn picture(&self, position: &Position) -> Element {
        let scores = self.scores(position).into_iter().map(|score| element("p").child(score));
        element("div")
            .class("position")
            .children(BoardDrawing::of(self.faces.world()).map(|board| self.board(&board, position)))
            .children(self.zones.iter().map(|&place| self.zone(position, place)))
            .children(scores)
    }

    fn board(&self, board: &BoardDrawing, position: &Position) -> Element {
        let world = self.faces.world();
        let stack = |cell: usize| {
            let (pile, [x, y]) = (&position.piles[PlaceId::new(cell)], board.centre(cell));
            let shown = &pile[pile.len().saturating_sub(MOST_IN_A_CELL)..];
            let width =
                if board.is_graph || (world.board.hex && BoardDrawing::is_for_cards(world)) { 56.0 } else { 80.0 };
            let card = |(level, &card): (usize, &CardId)| {
                let lift = level as f64 - (shown.len() - 1) as f64 / 2.0;
                let at = if board.is_graph { [x + 26.0 * lift, y] } else { [x + 10.0 * lift, y - 10.0 * lift] };
                self.card(position, card, at, width)
            };
            let count =
                (pile.len() > shown.len()).then(|| label(&pile.len().to_string(), [x + 36.0, y + 36.0], 26.0, 40.0));
            element("g")
                .class("plan")
                .children(shown.iter().enumerate().map(card))
                .children(count.map(|one| one.class("name")))
        };
        let owners = world.variables.position(is_route_owner).map_or(&[][..], |id| &position.variables[id]);
        let claims =
            owners.iter().zip(&world.network.routes).enumerate().filter(|(_, (owner, _))| **owner != Value::NONE);
        let claims = claims
            .map(|(number, (owner, route))| board.route(number, route, Some(colours::of_player(world, owner.id()))));
        element("svg")
            .class("layout")
            .view_box(board.frame)
            .child(board.draw())
            .child(element("g").class("plan").children(claims))
            .children(world.board.cells.iter().map(stack))
    }

    fn zone(&self, position: &Position, place: PlaceId) -> Element {
        let pile = &position.piles[place];
        let shown = &pile[if pile.len() > 2 * MOST_IN_A_ROW { pile.len() - 3 } else { 0 }..];
        let pitch = if shown.len() > MOST_IN_A_ROW { 48.0 } else { 106.0 };
        let width = 104.0 + pitch * shown.len().saturating_sub(1) as f64;
        let card = |(at, &card): (usize, &CardId)| self.card(position, card, [52.0 + pitch * at as f64, 72.0], 100.0);
        let name = self.faces.world().place_name(place).replace('.', "'s ").replace('_', " ");
        let caption = match pile.len() {
            0 => format!("{name}: empty"),
            count if count > shown.len() => format!("{name}: the top of {count}"),
            _ => name,
        };
        let cards = element("svg").view_box([0.0, 0.0, width, 144.0]).children(shown.iter().enumerate().map(card));
        element("div")
            .class("holding")
            .child(element("small").child(caption))
            .children((!pile.is_empty()).then_some(cards))
    }

    /// A card that is known but lies face down shows its face through a window in its back.
    fn card(&self, position: &Position, card: CardId, [x, y]: [f64; 2], width: f64) -> Element {
        let (world, owner) = (self.faces.world(), position.owners[card]);
        let sized = |scale: f64| [x - width * scale / 2.0, y - 0.7 * width * scale, width * scale, 1.4 * width * scale];
        if world.face(card).is_piece {
            return self.faces.piece(card, owner).frame([x - width / 2.0, y - width / 2.0, width, width]);
        }
        let paper = |scale: f64| element("rect").class("paper").frame(sized(scale)).numbers(["rx"], [width * 0.07]);
        let front =
            |scale: f64| [paper(scale), self.faces.front(card, Detail::Brief, self.linking).svg.frame(sized(scale))];
        let is_held = world.zone_at(position.locate(card).0).is_some_and(|zone| zone.is_hand());
        let (drawn, is_known) = (face::dyed(element("g"), world, owner), self.known(position).contains(card));
        if is_known && (is_held || position.face_up.contains(card)) {
            return drawn.children(front(1.0));
        }
        drawn
            .children([paper(1.0), face::back().frame(sized(1.0))])
            .children(is_known.then(|| front(0.68)).into_iter().flatten())
    }
}

fn is_route_owner(variable: &Variable) -> bool {
    variable.per == Some(Kind::Route) && variable.name == "owner"
}
