//! A board that is drawn with its cards: in an example, or as a statement that lays them out.

use std::collections::BTreeMap;

use super::StmtChecker;
use crate::bits::Bits;
use crate::check::env::bookkeeping::cards_in;
use crate::diagnostic::Diagnostic;
use crate::model::example::{Pile, Slot};
use crate::model::{Area, Block, Expr, Kind, PlaceId, PlayerId, Prim, Stmt, StmtKind, Type};
use crate::source::Span;
use crate::syntax::ast::{Drawing, Name};

impl StmtChecker<'_, '_> {
    /// Goes layer by layer, and in each the named cards go first, so that no `?` takes one of them.
    pub fn lay_out(&mut self, drawing: &Drawing, span: Span) -> Block {
        let piles = self.drawn_piles(drawing).unwrap_or_default();
        let mut alike: BTreeMap<_, (Slot, Bits)> = BTreeMap::new();
        for pile in &piles {
            for (height, &slot) in pile.slots.iter().enumerate() {
                let key = (height, slot.face.is_none(), slot.face, slot.owner, slot.face_up);
                alike.entry(key).or_insert((slot, Bits::EMPTY)).1.insert(pile.place);
            }
        }
        let slots: Vec<&Slot> = piles.iter().flat_map(|pile| &pile.slots).collect();
        if let Some(error) = self.shortage(&slots) {
            return self.refuse(error);
        }
        let named = self.expr.env.world.cards_where(|card| slots.iter().any(|slot| slot.face == Some(card.face)));
        let mut block = Block::new();
        for (slot, cells) in alike.into_values() {
            let (local, place) = self.expr.env.new_local("cell", Type::CELL, false, slot.span);
            let (mut each, stock) = (Block::new(), self.stock_for(&slot));
            let card =
                self.next_card(stock, slot.owner, if slot.face.is_some() { Bits::EMPTY } else { named }, slot.span);
            let card = self.keep("card", card, &mut each);
            let is_new = stock.cards().all(|card| self.expr.env.world.is_spare(card));
            if slot.owner.is_some() || is_new {
                let owner = Expr::constant(slot.owner, Type::PLAYER, slot.span);
                let is_others = card.clone().applying(Prim::Owner, Type::PLAYER).equals(owner.clone()).negated();
                each.push(Stmt::when(is_others, vec![StmtKind::SetOwner { card: card.clone(), owner }.at(span)], span));
            }
            each.extend(if is_new { self.as_new(&card) } else { Block::new() });
            each.push(StmtKind::Put { cards: card, place, under: false, face_up: slot.face_up }.at(span));
            block.push(StmtKind::For(local, Expr::constant(cells, Type::CELLS, span), each).at(span));
        }
        block.extend(self.settled(span));
        block
    }

    /// The cards that fit a mark. Spare ones serve only where the game holds no others.
    fn stock_for(&self, slot: &Slot) -> Bits {
        let world = &self.expr.env.world;
        let fitting = world.cards_where(|card| slot.face.is_none_or(|face| face == card.face));
        let held: Bits = fitting.cards().filter(|&card| !world.is_spare(card)).collect();
        if held.is_empty() { fitting } else { held }
    }

    /// The topmost of `stock` that is off the board. The owner's own come first, and any to `spare` come last.
    fn next_card(&mut self, stock: Bits, owner: Option<PlayerId>, spare: Bits, span: Span) -> Expr {
        let (env, mut bindings) = (&self.expr.env, Vec::new());
        let on_board = env.every(Kind::Cell, span).applying(Prim::CardsInAll(Area::Cell), Type::CARDS);
        let taken = env.bookkeeping.supply.iter().map(|supply| cards_in(supply.away, span)).fold(on_board, Expr::plus);
        let free = self.expr.share("free", Expr::constant(stock, Type::CARDS, span).minus(taken), &mut bindings);
        let owned =
            owner.map(|owner| Expr::constant(owner, Type::PLAYER, span).applying(Prim::OwnedCards, Type::CARDS));
        let unnamed = free.clone().minus(Expr::constant(spare, Type::CARDS, span));
        let own = owned.iter().flat_map(|owned| [&unnamed, &free].map(|cards| cards.clone().overlap(owned.clone())));
        let best =
            own.collect::<Vec<_>>().into_iter().chain([unnamed]).rev().fold(free, |rest, first| first.otherwise(rest));
        let best = self.expr.share("best", best, &mut bindings);
        best.clone().member(best.counted()).within(bindings).at(span)
    }

    fn shortage(&self, slots: &[&Slot]) -> Option<Diagnostic> {
        let world = &self.expr.env.world;
        slots.iter().find_map(|slot| {
            let (copies, wanted) =
                (self.stock_for(slot).len(), |other: &&&Slot| slot.face.is_none() || other.face == slot.face);
            let message = match slot.face {
                _ if slots.iter().filter(wanted).count() <= copies => return None,
                Some(face) => format!(
                    "this drawing has more of `{}` than the {copies} in the game",
                    world.faces[face].spellings[0]
                ),
                None => format!("this drawing has more cards than the {copies} in the game"),
            };
            Some(
                Diagnostic::error(slot.span, message)
                    .hint("let a zone hold more; or let none hold any, and the drawing makes new ones"),
            )
        })
    }

    pub fn drawn_piles(&mut self, drawing: &Drawing) -> Option<Vec<Pile>> {
        if self.expr.env.world.board.is_map() {
            let error = Diagnostic::error(drawing.span, "only a grid can be drawn, but this game has a map");
            self.report(
                error.hint("name the places instead: `put pawn on York`, or in an example `given York = [pawn]`"),
            );
            return None;
        }
        let (width, height) = self.expr.env.measure(drawing)?;
        let board = self.expr.env.world.board.clone();
        if (width, height) != (board.width, board.height) {
            let message =
                format!("this drawing is {width} by {height}, but the board is {} by {}", board.width, board.height);
            self.report(Diagnostic::error(drawing.span, message));
            return None;
        }
        let mut piles = Vec::new();
        for (place, Name { text, span }) in self.expr.env.world.places().zip(drawing.rows.iter().rev().flatten()) {
            let cards = text.split('+').filter(|_| !matches!(text.as_str(), "." | "-"));
            let slots: Vec<Slot> = cards.filter_map(|card| self.slot(card, *span, place)).collect();
            if board.cells.contains(place) {
                piles.push(Pile { place, slots, span: *span });
            } else if !slots.is_empty() {
                self.report(Diagnostic::error(*span, format!("the board has a gap at {}", board.name(place.index()))));
            }
        }
        Some(piles)
    }

    /// `7H`, `(7H)` for face down, `?` for any card, and `player` or `player:7H` for whose it is.
    pub fn slot(&mut self, text: &str, span: Span, place: PlaceId) -> Option<Slot> {
        let world = &self.expr.env.world;
        let bracketed = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
        let inner = bracketed.unwrap_or(text);
        let player = |name: &str| {
            let by_initial = || {
                world.players.keys().filter(|&player| {
                    !name.is_empty() && world.players[player].name.to_lowercase().starts_with(&name.to_lowercase())
                })
            };
            world
                .players
                .position(|player| player.name == name)
                .or(by_initial().next().filter(|_| by_initial().count() == 1))
        };
        let face = |name: &str| if name == "?" { Some(None) } else { world.find_face(name).map(Some) };
        let found = match inner.split_once(':') {
            Some((owner, name)) => player(owner).map(Some).zip(face(name)),
            None => face(inner).map(|face| (None, face)).or(player(inner).map(|owner| (Some(owner), None))),
        };
        let Some((owner, face)) = found else {
            let known = world
                .faces
                .iter()
                .map(|face| &face.spellings[0])
                .filter(|_| inner.len() > 3)
                .chain(world.players.iter().map(|player| &player.name));
            let error = Diagnostic::error(span, format!("`{inner}` is not a card of this game")).suggest(inner, known);
            self.report(error.hint("write a card's name, `(NAME)` if it is face down, `?` for any face-down card, or a player's name for a piece of theirs"));
            return None;
        };
        let on_board = world.zone_at(place).is_none();
        let face_up = if bracketed.is_some() { Some(false) } else { on_board.then_some(!inner.ends_with('?')) };
        Some(Slot { face, owner, face_up, span })
    }
}
