//! A game as rules to read: its author's descriptions in playing order, and an outline wherever there are none.

mod author;
mod components;
mod course;
mod document;
mod page;
mod text;

use super::face::Faces;
use super::position::Sketcher;
use crate::diagnostic::{Diagnostic, listed};
use crate::examples;
use crate::game::Options;
use crate::render::descriptions::Descriptions;
use crate::render::pictures::Pictures;
use crate::syntax::ast::{Change, ExampleLine, ExampleLineKind, House, Namespace};
pub use author::Author;
pub use document::Document;
use document::{Block, Figure, Rule, Section, heading};

impl Author<'_> {
    /// `options` are those that the game was built with. Each warning is of an example that had to be left out.
    pub fn write(&self, options: &Options) -> (Document, Vec<Diagnostic>) {
        let (model, mut warnings) = (self.model(), Vec::new());
        let rules = |rules: Vec<Rule>| rules.into_iter().map(Block::Rule).collect();
        let sections = [
            ("What you need", self.components()),
            ("Settings", self.settings()),
            ("Setting up", self.sequence(Namespace::Setup, &model.setup)),
            ("The course of the game", self.sequence(Namespace::Play, &model.play)),
            ("A turn", self.sequence(Namespace::Turn, &model.turn.body)),
            ("Moves", self.moves()),
            ("Terms", rules(self.described(&[Namespace::Define]))),
            ("Patterns", self.patterns()),
            ("Effects and timing", self.timing()),
            ("Cards' own rules", self.card_rules()),
            ("How the game ends", self.endings()),
            ("Examples", self.examples(options, &mut warnings)),
            ("House rules in play", self.house_rules(true)),
            ("Other house rules", self.house_rules(false)),
            ("Ways to play", rules(self.described(&[Namespace::Strategy]))),
        ];
        let sections = sections.into_iter().filter(|(_, blocks)| !blocks.is_empty());
        let document = Document {
            title: model.world.title.clone(),
            summary: self.rules.summary().map(String::from),
            introduction: self.introduction(),
            sections: sections.map(|(title, blocks)| Section { title, blocks }).collect(),
        };
        (document, warnings)
    }

    /// What is said of the game, and then of each variant on the way to this one.
    fn introduction(&self) -> Vec<Block> {
        let mut paragraphs = Vec::new();
        for unit in &self.rules.bundle.units {
            let file = &unit.file;
            paragraphs.extend(file.header.iter().flat_map(|header| self.descriptions().at(header.title.span)));
            let mut places: Vec<_> = file
                .uses
                .iter()
                .map(|one| one.name.span)
                .chain(file.switches.iter().map(|one| one.house.span))
                .collect();
            places.dedup_by_key(|place| file.outline.around(*place).map(|one| one.span));
            paragraphs.extend(places.into_iter().flat_map(|place| self.descriptions().at(place)));
            paragraphs.extend(self.words_on_removals(&file.changes));
        }
        let houses: Vec<String> = self.model().houses.iter().map(|name| name.replace('_', " ")).collect();
        let noun = if houses.len() == 1 { "rule" } else { "rules" };
        paragraphs.extend(
            (!houses.is_empty()).then(|| format!("This is the game with the house {noun} {}.", listed(&houses, "and"))),
        );
        Block::paragraphs(paragraphs)
    }

    /// A removal or a reordering leaves no part of its own to be described at.
    fn words_on_removals(&self, changes: &[Change]) -> Vec<String> {
        let words = |change: &Change| match change {
            Change::Remove(_, name) | Change::Reorder(_, name, _) => self.descriptions().at(name.span),
            _ => Vec::new(),
        };
        changes.iter().flat_map(words).collect()
    }

    fn house_rules(&self, are_on: bool) -> Vec<Block> {
        let rule = |house: &House| {
            let mut description =
                Vec::from_iter(house.description.as_ref().map(|text| format!("{}.", text.text.trim_end_matches('.'))));
            description.extend(self.descriptions().at(house.name.span));
            description.extend(self.words_on_removals(&house.changes));
            Block::Rule(Rule { name: heading(&house.name.text), description, ..Rule::default() })
        };
        let houses = self.rules.houses().all.into_iter().map(|(house, _)| house);
        houses.filter(|house| self.model().houses.contains(&house.name.text) == are_on).map(rule).collect()
    }

    /// Those that have a description, as they come out under these very rules.
    fn examples(&self, options: &Options, warnings: &mut Vec<Diagnostic>) -> Vec<Block> {
        let (houses, mut blocks) = (&self.model().houses, Vec::new());
        let suits = |line: &ExampleLine| match &line.kind {
            ExampleLineKind::Switch(switch) => houses.contains(&switch.house.text) == switch.on,
            _ => true,
        };
        for (title, lines) in self.rules.examples().unwrap_or_default() {
            let Some(entry) = self.book.get(Namespace::Example, title) else { continue };
            if !self.is_described(entry) || !lines.iter().all(suits) {
                continue;
            }
            let game = self.rules.build(&Options { example: Some(title.to_string()), ..options.clone() }).ok();
            let Some((story, game)) = game.and_then(|game| Some((examples::illustrate(&game).ok()?, game))) else {
                let message = "this example does not hold under these rules, so the rulebook leaves it out";
                // House rules and settings are meant to change what happens.
                warnings
                    .extend((*options == Options::default()).then(|| Diagnostic::warning(entry.name.span, message)));
                continue;
            };
            let descriptions = Descriptions { bundle: &self.rules.bundle, world: &game.model().world };
            let pictures = Pictures { by_face: self.faces.pictures.by_face.clone(), warnings: Vec::new() };
            let faces = Faces::new(&game, self.book, descriptions, pictures);
            let is_described =
                |name: &str| self.book.get(Namespace::Variable, name).is_some_and(|one| self.is_described(one));
            let sketcher = Sketcher::new(&faces, self.linking, &story, is_described);
            let figure = |caption: &str, position| Figure {
                caption: caption.to_string(),
                lines: sketcher.in_text(position),
                picture: sketcher.picture(position),
            };
            let figures = match story.moves.is_empty() {
                true => vec![figure("", &story.after)],
                false => vec![figure("Before", &story.before), figure("After", &story.after)],
            };
            let names = &game.model().world.players;
            let moves = story.moves.iter().map(|(player, text)| format!("{}: {text}.", names[*player].name));
            blocks.push(Block::Rule(Rule {
                name: heading(title),
                description: descriptions.of(entry),
                outline: moves.chain(story.result.iter().map(|result| format!("Then {result}."))).collect(),
                parts: vec![Block::Figures { figures }],
                ..Rule::default()
            }));
        }
        blocks
    }
}
