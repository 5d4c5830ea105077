//! `face` declarations: what the faces of cards show.

use super::WorldBuilder;
use crate::bits::Bits;
use crate::diagnostic::Diagnostic;
use crate::load::sheet::cells::as_keyword;
use crate::model::design::{Design, Part, PathPiece, PicturePath};
use crate::model::{Kind, Type};
use crate::syntax::ast::{self, DeckEntry, DesignPart, ItemKind, Name, Namespace};

impl WorldBuilder<'_, '_> {
    pub fn declare_design(&mut self, written: &ast::Design) {
        let cards = match &written.cards {
            Some(cards) => self.expr().fixed(cards, Type::CARDS).map_or(Bits::EMPTY, |cards| cards.set()),
            None => self.env.world.every(Kind::Card),
        };
        let mut design = Design { cards, parts: Vec::new(), picture: None };
        for part in &written.parts {
            let added = match part {
                DesignPart::Named(name) => self.shown_part(name).map(|part| design.parts.push(part)),
                DesignPart::Picture(path) if design.picture.is_some() => {
                    Err(Diagnostic::error(path.span, "a face has one picture"))
                }
                DesignPart::Picture(path) => self.picture_path(path).map(|path| design.picture = Some(path)),
            };
            added.unwrap_or_else(|error| self.report(error));
        }
        self.env.world.designs.push(design);
    }

    /// A face that nobody has designed leaves these out.
    pub fn note_deck_columns(&mut self) {
        for deck in self.env.book.all(Namespace::Deck).flat_map(|deck| deck.versions()) {
            let ItemKind::Deck(entries) = &deck.item.kind else { continue };
            for entry in entries {
                let DeckEntry::Column(header) = entry else { continue };
                let property = self.property_by_keyword(&as_keyword(&header.text));
                self.env.world.deck_columns.extend(property);
            }
        }
    }

    fn shown_part(&mut self, name: &Name) -> Result<Part, Diagnostic> {
        if let Some(property) = self.property_by_keyword(&as_keyword(&name.text)) {
            return Ok(Part::Property(property));
        }
        let world = &self.env.world;
        let patterns = || {
            let own = world.card_patterns.iter().map(|(name, _)| name);
            own.chain(world.pattern_names.iter().map(|(name, _)| name).filter(|name| !name.contains('.')))
        };
        if patterns().any(|pattern| *pattern == name.text) {
            self.env
                .book
                .get(Namespace::Pattern, &name.text)
                .inspect(|one| self.env.index.refer_to_entry(name.span, one));
            return Ok(Part::Pattern(name.text.clone()));
        }
        let columns = world.properties.iter().filter(|one| one.is_of_cards).map(|one| &one.name);
        let error = Diagnostic::error(name.span, format!("cards have no column or pattern called `{}`", name.text));
        Err(match self.env.book.get(Namespace::Stat, &name.text) {
            Some(_) => error.hint("a stat that no card has printed on it is shown by itself, whenever it is changed"),
            None => error.suggest_or_list(&name.text, "choices", columns.chain(patterns())),
        })
    }

    fn picture_path(&self, path: &Name) -> Result<PicturePath, Diagnostic> {
        let piece = |(at, text): (usize, &str)| match as_keyword(text) {
            _ if at % 2 == 0 => Ok(PathPiece::Text(text.to_string())),
            keyword if let Some(property) = self.property_by_keyword(&keyword) => Ok(PathPiece::Cell(property)),
            keyword if keyword == "name" => Ok(PathPiece::Name),
            keyword => {
                let columns = self.env.world.properties.iter().filter(|one| one.is_of_cards).map(|one| &*one.name);
                Err(Diagnostic::error(path.span, format!("cards have no column called `{text}`"))
                    .suggest(&keyword, columns.chain(["name"]))
                    .hint("write `picture COLUMN` for a column of paths, or `picture \"art/{name}.png\"`"))
            }
        };
        let pieces = path.text.split(['{', '}']).enumerate().map(piece).collect::<Result<_, _>>()?;
        Ok(PicturePath { pieces, span: path.span })
    }
}
