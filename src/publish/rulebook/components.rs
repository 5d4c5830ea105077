//! What a game is played with.

use std::collections::BTreeSet;

use super::author::Author;
use super::document::{Block, Figure, Rule, heading};
use crate::compose::Entry;
use crate::diagnostic::{counted, listed};
use crate::model::world::{Role, Setting, Sight};
use crate::model::{CardId, Kind, Type, World};
use crate::publish::board::BoardDrawing;
use crate::publish::face::{self, Standard};
use crate::publish::markup::element;
use crate::render::style::plain;
use crate::syntax::ast::{ItemKind, Namespace, Variable};

impl Author<'_> {
    pub(super) fn components(&self) -> Vec<Block> {
        let mut rules = vec![self.players()];
        rules.extend(self.board());
        rules.extend(self.cards());
        rules.extend(self.dice());
        rules.extend(self.book.all(Namespace::Zone).map(|entry| self.zone(entry)));
        let is_score =
            |entry: &Entry| matches!(entry.item.kind, ItemKind::Variable(Variable { role: Role::Score, .. }));
        let scores = self.book.all(Namespace::Variable).filter(|entry| is_score(entry) && !self.is_described(entry));
        rules.extend(scores.map(|entry| Rule { outline: vec!["This is the score.".to_string()], ..self.thing(entry) }));
        rules.extend(self.described(&[Namespace::Variable, Namespace::Stat]));
        rules.into_iter().map(Block::Rule).collect()
    }

    /// Those of one declaration, as with `stat attack, health`, are one rule.
    pub(super) fn described(&self, namespaces: &[Namespace]) -> Vec<Rule> {
        let entries = self.book.entries().filter(|entry| namespaces.contains(&entry.item.namespace));
        let entries: Vec<&Entry> =
            entries.filter(|entry| entry.holder().is_none() && self.is_described(entry)).collect();
        let declaration = |entry: &Entry| self.rules.bundle.declaration_around(entry.name.span).map(|one| one.span);
        let rule = |same: &[&Entry]| {
            let names: Vec<&str> = same.iter().map(|entry| entry.name.text.as_str()).collect();
            let namespace = same[0].item.namespace;
            let name = if namespace.is_of_the_map() { format!("{}s", namespace.noun()) } else { listed(&names, "and") };
            Rule { name: heading(&name), ..self.thing(same[0]) }
        };
        entries.chunk_by(|a, b| declaration(a) == declaration(b)).map(rule).collect()
    }

    fn single(&self, namespace: Namespace) -> Rule {
        let rule = self.book.get(namespace, namespace.keyword()).map(|entry| self.thing(entry));
        Rule { name: heading(namespace.keyword()), ..rule.unwrap_or_default() }
    }

    fn players(&self) -> Rule {
        let world = &self.model().world;
        let names: Vec<&String> = world.players.iter().map(|player| &player.name).collect();
        let mut outline = vec![format!("{}: {}.", counted(names.len(), "player"), listed(&names, "and"))];
        let teams = world.teams.iter().filter(|team| !team.members.is_empty());
        outline.extend(teams.map(|team| format!("{}: {}.", heading(&team.name), world.player_names(team.members))));
        let parts = self.described(&[Namespace::Team]).into_iter().map(Block::Rule).collect();
        Rule { outline, parts, ..self.single(Namespace::Players) }
    }

    fn board(&self) -> Option<Rule> {
        let (world, drawing) = (&self.model().world, BoardDrawing::of(&self.model().world)?);
        let picture = element("svg").class("layout").view_box(drawing.frame).child(drawing.draw());
        let lines = self.overview().board().iter().map(|line| plain(line)).collect();
        let edges = [(world.board.wraps_sides, "Its sides join up."), (world.board.wraps_ends, "Its ends join up.")];
        let mut parts = vec![Block::Figures { figures: vec![Figure { caption: String::new(), lines, picture }] }];
        let things = [Kind::Cell, Kind::Route]
            .into_iter()
            .flat_map(|per| world.every(per).iter().map(move |index| (per, index)));
        let row = |(per, index): (Kind, usize)| {
            vec![world.describe(Type::One(per), &index.into()).replace('_', " "), world.details_of(per, index)]
        };
        let rows: Vec<Vec<String>> = things.map(row).filter(|row| !row[1].is_empty()).collect();
        parts.extend((!rows.is_empty()).then_some(Block::Table { rows }));
        parts.extend(
            self.described(&[Namespace::Place, Namespace::Route, Namespace::Region]).into_iter().map(Block::Rule),
        );
        let outline = edges.iter().filter(|edge| edge.0).map(|edge| edge.1.to_string()).collect();
        Some(Rule { outline, parts, ..self.single(Namespace::Board) })
    }

    fn cards(&self) -> Option<Rule> {
        let world = &self.model().world;
        let held = |test: &dyn Fn(CardId) -> bool| {
            world.cards.keys().filter(|&card| !world.is_spare(card) && test(card)).count()
        };
        let mut outline = Vec::new();
        let standard: Vec<Standard> = kinds(world).filter_map(|card| Standard::of(world, card)).collect();
        let values = |axis: usize, name: fn(&Standard) -> &str| {
            let sorted: BTreeSet<_> = standard.iter().map(|card| (card.order[axis], name(card))).collect();
            listed(&sorted.into_iter().map(|(_, name)| name.replace('_', " ")).collect::<Vec<_>>(), "and")
        };
        if !standard.is_empty() {
            let count = counted(held(&|card| Standard::of(world, card).is_some()), "card");
            outline.push(format!(
                "{count} of the ranks {}, in {}.",
                values(1, |card| &card.rank),
                values(0, |card| &card.suit)
            ));
        }
        let row = |card: CardId| {
            let copies = match held(&|other| world.cards[other].face == world.cards[card].face) {
                0 => "as needed".to_string(),
                copies => format!("× {copies}"),
            };
            vec![face::title(world, card), copies, self.faces.content(card).in_words()]
        };
        let rows: Vec<_> = kinds(world).filter(|&card| Standard::of(world, card).is_none()).map(row).collect();
        let mut parts = Vec::from_iter((!rows.is_empty()).then_some(Block::Table { rows }));
        use Namespace::{Cards, Deck, Face, Ink, Piece, Property};
        parts.extend(self.described(&[Property, Cards, Piece, Deck, Face, Ink]).into_iter().map(Block::Rule));
        let pieces = kinds(world).filter(|&card| world.face(card).is_piece).count();
        let name = match kinds(world).count() {
            0 => return None,
            all if all == pieces => "Pieces",
            _ if pieces == 0 => "Cards",
            _ => "Cards and pieces",
        };
        Some(Rule { name: name.to_string(), outline, parts, ..Rule::default() })
    }

    fn dice(&self) -> impl Iterator<Item = Rule> {
        let world = &self.model().world;
        world.dice.iter().filter_map(move |die| {
            let faces: Vec<String> = die.faces.iter().map(|face| world.describe(die.ty, face)).collect();
            let outline = vec![format!("A die with the faces {}.", listed(&faces, "and"))];
            Some(Rule { outline, ..self.thing(self.book.get(Namespace::Die, &die.name)?) })
        })
    }

    fn zone(&self, entry: &Entry) -> Rule {
        let (rule, ItemKind::Zone(zone)) = (self.thing(entry), &entry.item.kind) else { return self.thing(entry) };
        let whose = match (zone.per_player, zone.per_team) {
            (true, _) => "Each player has their own.",
            (_, true) => "Each team has its own.",
            _ => "It is shared.",
        };
        let sight = match zone.audience.as_ref().map_or(Sight::Open, |audience| audience.sight) {
            Sight::Open => "Cards arrive face up.",
            Sight::Hidden => "Cards arrive face down, and nobody may look at them.",
            Sight::Owner => "Only its owner may look at it.",
            Sight::Team => "Only its owner's team may look at it.",
            Sight::Others => "All but its owner may look at it.",
            Sight::Named => "Only some players may look at it.",
        };
        let outline = rule.description.is_empty().then(|| format!("{whose} {sight}"));
        Rule { outline: outline.into_iter().collect(), ..rule }
    }

    pub(super) fn settings(&self) -> Vec<Block> {
        let world = &self.model().world;
        let row = |setting: &Setting| {
            let entry =
                self.book.get(Namespace::Setting, &setting.name).map(|entry| self.thing(entry)).unwrap_or_default();
            let marks = entry.marks.into_iter().map(|mark| format!("({})", mark.label));
            let words: Vec<String> =
                setting.description.iter().cloned().chain(entry.description).chain(marks).collect();
            vec![heading(&setting.name), world.describe(setting.ty, &setting.value).replace('_', " "), words.join(" ")]
        };
        let is_of_play = |setting: &&Setting| {
            self.book.get(Namespace::Setting, &setting.name).is_none_or(|entry| entry.holder().is_none())
        };
        let rows: Vec<_> = world.settings.iter().filter(is_of_play).map(row).collect();
        Vec::from_iter((!rows.is_empty()).then_some(Block::Table { rows }))
    }

    /// Those of cards are on their faces too.
    pub(super) fn patterns(&self) -> Vec<Block> {
        let world = &self.model().world;
        let figure = |(name, pattern): &(String, usize)| Figure {
            caption: heading(name),
            lines: self.overview().pattern(name, &world.patterns[*pattern]).split_off(1),
            picture: face::pattern(&world.patterns[*pattern], world.board.hex),
        };
        let figures: Vec<Figure> = world.pattern_names.iter().map(figure).collect();
        if figures.is_empty() {
            return Vec::new();
        }
        let mut blocks = Block::paragraphs([
            "Each shows the cells that are reached from one cell, for a player who faces up the page.".to_string(),
        ]);
        blocks.push(Block::Figures { figures });
        blocks.extend(self.described(&[Namespace::Pattern]).into_iter().map(Block::Rule));
        blocks
    }
}

/// One card of each face in the game.
fn kinds(world: &World) -> impl Iterator<Item = CardId> {
    (0..world.faces.len()).filter_map(|face| world.cards.position(|card| card.face == face))
}
