//! The unseen supply: enough spare cards for every `new` that the game's cards can come to, and for its example.

use std::collections::{BTreeMap, BTreeSet};

use super::WorldBuilder;
use super::bookkeeping::statements;
use crate::bits::Bits;
use crate::check::env::bookkeeping::Supply;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::ZoneId;
use crate::model::world::{Card, Sight, Zone};
use crate::syntax::ast::{Drawing, ExampleLine, ExampleLineKind, Fact, Namespace, Stmt, StmtKind};

/// Spares of each card in the game, where `new` can copy any.
const FOR_COPYING: usize = 4;

impl WorldBuilder<'_, '_> {
    pub fn declare_supply(&mut self, example: &[ExampleLine]) -> Option<Supply> {
        let extras = self.extras(example);
        let drawn = self.drawn_but_not_held(example);
        let has_drawing = |lines: &[ExampleLine]| {
            lines.iter().any(|line| matches!(line.kind, ExampleLineKind::Given(Fact::Board(_))))
        };
        let fits = |lines: &&[ExampleLine]| {
            self.extras(lines) == extras
                && (!(has_drawing(lines) || has_drawing(example)) || self.drawn_but_not_held(lines) == drawn)
        };
        self.companions = self.companions.iter().map(|lines| lines.filter(fits)).collect();
        let uses_it =
            |entry| statements(entry).any(|one| matches!(one.kind, StmtKind::PutNew(_) | StmtKind::PutAway(_)));
        if extras.is_empty() && drawn.is_empty() && !self.env.book.all_versions().any(uses_it) {
            return None;
        }
        let supply =
            Supply { spares: self.unseen_zone("spares", Sight::Open), away: self.unseen_zone("away", Sight::Hidden) };
        let spare = |face| Card { face, owner: None, home: supply.spares };
        self.env.world.cards.extend(extras.into_iter().map(spare));
        let (mut stock, copies_any) = self.stock();
        drawn.into_iter().for_each(|(face, count)| {
            _ = stock.entry(face).and_modify(|spares| *spares = count.max(*spares)).or_insert(count)
        });
        // To see which spare is taken would be to see the card that it copies.
        let has_secrets = self.env.world.zones.iter().any(|zone| !zone.is_unseen && zone.sight != Sight::Open);
        if copies_any && (has_secrets || self.env.book.all_versions().flat_map(statements).any(is_made_face_down)) {
            self.env.world.zones[supply.spares].sight = Sight::Hidden;
        }
        let stated: usize = stock.keys().filter_map(|&face| self.stated(face, "spares")).sum();
        let unstated = stock.keys().filter(|&&face| self.stated(face, "spares").is_none()).count();
        let share = limits::SET_SIZE.saturating_sub(self.env.world.cards.len() + stated) / unstated.max(1);
        stock
            .iter_mut()
            .for_each(|(&face, count)| *count = self.stated(face, "spares").unwrap_or(share.clamp(1, *count)));
        let total = self.env.world.cards.len() + stock.values().sum::<usize>();
        if total.max(self.env.world.zones.len()) > limits::SET_SIZE {
            let message =
                format!("a game can have at most {} cards and as many zones, counting spare ones", limits::SET_SIZE);
            self.report(
                Diagnostic::error(self.env.title().span, message)
                    .hint("`new` needs spare cards, and two zones for them"),
            );
            self.env.world.cards.truncate(limits::SET_SIZE);
            self.env.world.zones.truncate(limits::SET_SIZE);
            return None;
        }
        self.env.world.cards.extend(stock.into_iter().flat_map(|(face, count)| vec![spare(face); count]));
        Some(supply)
    }

    /// How many of each face the rules' drawings have, if no zone holds any. The example may draw more of them.
    fn drawn_but_not_held(&self, example: &[ExampleLine]) -> BTreeMap<usize, usize> {
        let world = &self.env.world;
        let only_piece = world.faces.iter().position(|face| face.is_piece).filter(|_| world.faces.len() == 1);
        let faces = |drawing: &Drawing| {
            let marks = drawing.rows.iter().flatten().filter(|mark| !matches!(&*mark.text, "." | "-"));
            let cards = marks.flat_map(|mark| mark.text.split('+'));
            cards.filter_map(|card| self.face_in(card).or(only_piece)).collect::<Vec<_>>()
        };
        let mut counts = BTreeMap::new();
        for statement in self.env.book.all_versions().flat_map(statements) {
            let StmtKind::LayOut(drawing) = &statement.kind else { continue };
            let unheld = faces(drawing).into_iter().filter(|&face| world.copies_of(face).is_empty());
            unheld.for_each(|face| *counts.entry(face).or_insert(0) += 1);
        }
        for line in example {
            let ExampleLineKind::Given(Fact::Board(drawing)) = &line.kind else { continue };
            let given = faces(drawing);
            counts
                .iter_mut()
                .for_each(|(face, count)| *count = given.iter().filter(|one| *one == face).count().max(*count));
        }
        counts
    }

    /// The face in a mark such as `(south:7H)`.
    fn face_in(&self, mark: &str) -> Option<usize> {
        self.env.world.find_face(mark.trim_matches(['(', ')']).rsplit(':').next()?)
    }

    fn unseen_zone(&mut self, name: &str, sight: Sight) -> ZoneId {
        let zones = &mut self.env.world.zones;
        zones.push_and_get_key(Zone {
            name: format!("({name})"),
            owner: None,

            family: zones.next_key(),
            row: None,
            number: 1,
            sight,
            viewers: Bits::EMPTY,
            refills_from: None,
            is_in_play: false,
            is_piled: false,
            is_unseen: true,
        })
    }

    /// How many spares of each face would do, and whether some `new` copies a card that it does not name.
    /// A token's own rules may call for other tokens.
    fn stock(&self) -> (BTreeMap<usize, usize>, bool) {
        let (world, book) = (&self.env.world, self.env.book);
        let (usual, mut stock) = (limits::SPARES.max(world.board.cells.len()), BTreeMap::new());
        let mut in_game: BTreeSet<usize> = world.cards.iter().map(|card| card.face).collect();
        let face_of =
            |entry: &Entry| world.find_face(&entry.holder().filter(|one| one.namespace == Namespace::Card)?.name.text);
        let mut unread: Vec<_> = book.all_versions().map(|entry| (face_of(entry), entry)).collect();
        let (mut copies_any, mut passed) = (false, BTreeSet::new());
        loop {
            let read: Vec<_> =
                unread.extract_if(.., |(face, _)| face.is_none_or(|face| in_game.contains(&face))).collect();
            if read.is_empty() {
                break;
            }
            for statement in read.into_iter().flat_map(|(_, entry)| statements(entry)) {
                match &statement.kind {
                    StmtKind::PutNew(new) => match world.find_face(&new.card.text) {
                        Some(face) => _ = stock.insert(face, usual),
                        None => copies_any = true,
                    },
                    StmtKind::Call(call) => passed
                        .extend(call.parts().into_iter().filter_map(|part| world.find_face(&part.as_name()?.text))),
                    _ => {}
                }
            }
            // Where the card is not named outright, it may be a piece, or one that a definition was given.
            let is_likely = |face: &usize| {
                world.faces[*face].is_piece || passed.contains(face) || self.stated(*face, "spares").is_some()
            };
            stock.extend((0..world.faces.len()).filter(|face| copies_any && is_likely(face)).map(|face| (face, usual)));
            in_game.extend(stock.keys());
        }
        in_game.into_iter().filter(|_| copies_any).for_each(|face| _ = stock.entry(face).or_insert(FOR_COPYING));
        (stock, copies_any)
    }

    /// An example may name any card of the pool, whether or not the decks that it is played with have it.
    fn extras(&self, example: &[ExampleLine]) -> Vec<usize> {
        let world = &self.env.world;
        let is_of_a_card = |entry: &Entry| entry.holder().is_some_and(|holder| holder.namespace != Namespace::Strategy);
        if world.decks.is_empty() && (example.is_empty() || !self.env.book.entries().any(is_of_a_card)) {
            return Vec::new();
        }
        let mut names: Vec<&str> = Vec::new();
        for line in example {
            match &line.kind {
                ExampleLineKind::Given(Fact::Pile(_, items)) => {
                    names.extend(Fact::written_out(items).iter().map(|item| &*item.text))
                }
                ExampleLineKind::Given(Fact::Board(drawing)) => {
                    names.extend(drawing.rows.iter().flatten().flat_map(|mark| mark.text.split('+')))
                }
                _ => {}
            }
        }
        let faces = names.into_iter().filter_map(|name| self.face_in(name));
        let room = limits::SET_SIZE.saturating_sub(world.cards.len()) / 2;
        faces.filter(|&face| !world.decks.is_empty() || world.copies_of(face).is_empty()).take(room).collect()
    }
}

fn is_made_face_down(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::PutNew(new) if new.face_up == Some(false))
}
