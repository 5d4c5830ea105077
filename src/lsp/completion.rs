//! What can be written at the cursor.

use std::collections::BTreeMap;
use std::ops::Range;

use lsp_types::{CompletionItem, CompletionItemKind, MarkupContent, MarkupKind, TextEdit};

use super::hover::{about_built_in, escaped};
use super::names::Names;
use super::parts::{Part, looks};
use super::project::Project;
use super::text::Text;
use super::workspace::Workspace;
use crate::check::{Analysis, BuiltIn, Declared};
use crate::game::Options;
use crate::load::store::{shipped_games, shipped_libraries};
use crate::model::{Kind, Type};
use crate::render::descriptions::Descriptions;
use crate::source::Span;
use crate::syntax::ast::{ItemKind, Namespace};
use crate::syntax::{Cursor, Place, is_word_character, recovery};

const BUILT_IN_EVENTS: [&str; 3] = ["placed_face_up", "turned_face_up", "exposed"];
const OPERATORS: [&str; 10] = ["and", "or", "not", "in", "where", "by", "if", "then", "else", "otherwise"];

/// Earlier ones are listed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Fitting,
    Local,
    Declared,
    BuiltIn,
    Keyword,
}

struct Offers<'a> {
    names: Option<&'a Names<'a>>,
    analysis: Option<&'a Analysis>,
    by_label: BTreeMap<String, (Rank, CompletionItem)>,
}

pub fn complete(workspace: &Workspace, project: &Project, text: &Text, offset: usize) -> Vec<CompletionItem> {
    let whole = &text.normal;
    let start = whole[..offset].trim_end_matches(is_word_character).len();
    let end = whole.len() - whole[offset..].trim_start_matches(is_word_character).len();
    let cursor = Cursor::at_end_of(&whole[..start]);
    if cursor.is_in_prose || cursor.place == Place::Drawing {
        return Vec::new();
    }
    let names = Names::of(project);
    let analysis = project.span(start..start).and_then(|place| project.analysis_at(place));
    let analysis = analysis.or_else(|| project.analysis(Options::default()));
    let mut offers = Offers { names: names.as_ref(), analysis: analysis.as_deref(), by_label: BTreeMap::new() };
    let before = whole[..start].trim_end();
    let types_before =
        |sign: &str| types_before(workspace, project, whole, before[..before.len() - sign.len()].trim_end().len()..end);
    // The name of a card's rule has a dot in it.
    let replaced = match cursor.clause[..] {
        ["replace" | "remove", _, card, "."] if before.len() == start => start.saturating_sub(card.len() + 1),
        _ => start,
    };
    match cursor.clause[..] {
        _ if offers.for_heading(&cursor, project.unit().map(|unit| unit.number)).is_some() => {}
        _ if before.ends_with('.') && !before.ends_with("..") => offers.members(&types_before(".")),
        [.., sign @ ("==" | "!=" | "=")] if before.ends_with(sign) => offers.values(&cursor, &types_before(sign)),
        _ => offers.values(&cursor, &[]),
    }
    let range = text.range(whole.floor_char_boundary(replaced)..offset);
    let item = |(label, (rank, item)): (String, (Rank, CompletionItem))| CompletionItem {
        sort_text: Some(format!("{}{label}", rank as u8)),
        text_edit: Some(TextEdit::new(range, label.clone()).into()),
        label,
        ..item
    };
    offers.by_label.into_iter().map(item).collect()
}

/// Those of the formula that the unfinished part follows.
fn types_before(workspace: &Workspace, project: &Project, text: &str, unfinished: Range<usize>) -> Vec<Type> {
    let found = || {
        let finished = Text::new(recovery::finished(text, unfinished.clone())?);
        let trial = Project::rooted_at(
            &workspace.with_text(&project.path, finished),
            &project.rules.as_ref()?.name,
            &project.path,
        );
        let place = trial.span(unfinished.start.checked_sub(1)?..unfinished.start)?;
        Some(trial.analysis_at(place)?.index.types_ending(place))
    };
    found().unwrap_or_default()
}

impl Offers<'_> {
    fn add(&mut self, rank: Rank, label: &str, kind: CompletionItemKind, detail: Option<String>, markdown: String) {
        let documentation =
            (!markdown.is_empty()).then(|| MarkupContent { kind: MarkupKind::Markdown, value: markdown }.into());
        if self.by_label.get(label).is_none_or(|(known, _)| rank < *known) {
            let item = CompletionItem { kind: Some(kind), detail, documentation, ..Default::default() };
            self.by_label.insert(label.to_string(), (rank, item));
        }
    }

    fn words<'w>(&mut self, rank: Rank, kind: CompletionItemKind, words: impl IntoIterator<Item = &'w str>) {
        words.into_iter().for_each(|word| self.add(rank, word, kind, None, String::new()));
    }

    fn description(&self, place: Span) -> String {
        let of = |(names, analysis): (&Names, &Analysis)| {
            Descriptions { bundle: names.bundle, world: &analysis.model.world }.at(place)
        };
        self.names
            .zip(self.analysis)
            .map(of)
            .unwrap_or_default()
            .iter()
            .map(|text| escaped(text))
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn parts(&mut self, rank: Rank, fits: impl Fn(&Part) -> bool) {
        for part in self.names.into_iter().flat_map(|names| names.parts.added()).filter(|part| fits(part)) {
            let label = if part.namespace == Namespace::Example {
                format!("\"{}\"", part.name.text)
            } else {
                part.name.text.clone()
            };
            let (kind, noun) = (looks(part.namespace).1, part.namespace.noun().to_string());
            self.add(rank, &label, kind, Some(noun), self.description(part.name.span));
        }
    }

    fn of_kinds(&mut self, kinds: &[Namespace]) {
        let is_named = |part: &Part| {
            part.item
                .is_none_or(|item| !matches!(item.kind, ItemKind::Timing { .. }) || item.name.span != part.name.span)
        };
        self.parts(Rank::Declared, |part| kinds.contains(&part.namespace) && is_named(part));
        let groups = self.names.into_iter().flat_map(|names| names.parts.added()).flat_map(Part::groups);
        for group in groups.filter(|_| kinds.contains(&Namespace::Action)) {
            self.add(
                Rank::Declared,
                &group.text,
                CompletionItemKind::Method,
                Some("group of actions".into()),
                String::new(),
            );
        }
        self.words(
            Rank::BuiltIn,
            CompletionItemKind::Event,
            BUILT_IN_EVENTS.into_iter().filter(|_| kinds.contains(&Namespace::Event)),
        );
    }

    /// Where the grammar wants a keyword or one kind of name, and no formula. Gives whether it does.
    fn for_heading(&mut self, cursor: &Cursor, file: Option<u32>) -> Option<()> {
        use Namespace::{Action, Event, House, Modifier, Setting, Step, Timing};
        let is_statement = cursor.place == Place::Statements;
        match cursor.clause[..] {
            [] => {
                for (word, examples) in cursor.forms() {
                    self.add(
                        Rank::Keyword,
                        word,
                        CompletionItemKind::Keyword,
                        examples.first().map(|one| one.to_string()),
                        String::new(),
                    );
                }
                (!is_statement).then_some(())?
            }
            [deed @ ("replace" | "remove" | "reorder")] => {
                let kinds = Namespace::ALL.iter().filter(|kind| deed != "reorder" || matches!(kind, Step | Timing));
                self.words(
                    Rank::Keyword,
                    CompletionItemKind::Keyword,
                    kinds.filter(|&&kind| kind != Modifier || deed == "remove").map(|kind| kind.keyword()),
                );
            }
            ["replace" | "remove", "card"] => self.cards(Rank::Declared),
            ["replace" | "remove" | "reorder", keyword] | ["replace" | "remove", keyword, _, "."] => {
                let keyword = if matches!(keyword, "score" | "measure" | "note") { "variable" } else { keyword };
                // Outside a house rule, a file can change only what it builds on.
                let is_earlier = |part: &Part| cursor.is_nested || Some(part.name.span.file) != file;
                self.parts(Rank::Declared, |part| {
                    part.namespace.keyword() == keyword && !part.namespace.is_single() && is_earlier(part)
                });
            }
            ["use", ..] => self.words(Rank::Declared, CompletionItemKind::Module, shipped_libraries()),
            ["game", .., "extends"] => self.words(Rank::Declared, CompletionItemKind::Module, shipped_games()),
            ["card"] if !is_statement => self.cards(Rank::Declared),
            ["with" | "without", ..] | ["house", _, .., "needs" | "excludes" | "after" | ","] => {
                self.of_kinds(&[House])
            }
            ["set"] => self.of_kinds(&[Setting]),
            ["step", _, "before" | "after"] | [_, "step", _, "before" | "after"] => self.of_kinds(&[Step]),
            ["timing", "after", "each"] | ["restrict" | "allow"] | ["ask", .., "to" | ","] | ["action", .., "is"] => {
                self.of_kinds(&[Action])
            }
            ["play"] | ["play", .., ","] | [.., "legal" | "illegal" | "chooses"] if cursor.place == Place::Example => {
                self.of_kinds(&[Action])
            }
            [.., "can" | "most", "("] | ["prefer"] => self.of_kinds(&[Action]),
            ["timing", .., "before" | "after"]
            | [_, "timing", _, "before" | "after"]
            | ["effect", .., "at"]
            | ["at"] => self.of_kinds(&[Timing]),
            ["announce"] | ["effect", .., "when"] | ["when"] => self.of_kinds(&[Event]),
            ["effect", .., "before" | "after"] | ["before" | "after"] => self.of_kinds(&[Action, Event]),
            _ => return None,
        }
        Some(())
    }

    fn cards(&mut self, rank: Rank) {
        let faces = self.analysis.into_iter().flat_map(|analysis| &analysis.model.world.faces);
        for face in faces {
            self.add(rank, &face.spellings[0], CompletionItemKind::Value, Some("a card".to_string()), String::new());
        }
    }

    fn declared(&mut self, rank: Rank, one: &Declared) {
        let namespace = self.names.and_then(|names| names.parts.named_at(one.declared)).map(|part| part.namespace);
        let detail = self.analysis.zip(one.gives).map(|(analysis, ty)| analysis.model.world.type_name(ty));
        let description = if namespace.is_some() { self.description(one.declared) } else { String::new() };
        self.add(
            rank,
            one.name,
            namespace.map_or(CompletionItemKind::EnumMember, |kind| looks(kind).1),
            detail,
            description,
        );
    }

    fn built_in(&mut self, built_in: BuiltIn) {
        let signature = built_in.signature();
        self.add(
            Rank::BuiltIn,
            signature.name,
            CompletionItemKind::Function,
            Some(signature.types.to_string()),
            about_built_in(built_in),
        );
    }

    /// Anything that can begin a formula, with those of the `wanted` types first.
    fn values(&mut self, cursor: &Cursor, wanted: &[Type]) {
        self.words(Rank::Local, CompletionItemKind::Variable, cursor.locals.iter().map(|local| local.0));
        for one in self.analysis.into_iter().flat_map(Analysis::names).filter(|one| !one.is_spelling) {
            let fits = one.alone.is_some_and(|ty| wanted.contains(&ty));
            self.declared(if fits { Rank::Fitting } else { Rank::Declared }, &one);
        }
        self.cards(if wanted.contains(&Type::CARD) { Rank::Fitting } else { Rank::Declared });
        self.parts(Rank::Declared, |part| matches!(part.namespace, Namespace::Define | Namespace::Die));
        BuiltIn::ALL.iter().for_each(|&built_in| self.built_in(built_in));
        self.words(
            Rank::Keyword,
            CompletionItemKind::Keyword,
            OPERATORS.into_iter().filter(|_| !cursor.clause.is_empty()),
        );
    }

    /// What can follow a dot. With no type to go by, that is all that can be applied to anything.
    fn members(&mut self, types: &[Type]) {
        let fits =
            |subject: Type| types.is_empty() || types.iter().any(|&ty| ty == subject || ty.member() == Some(subject));
        for one in self.analysis.into_iter().flat_map(Analysis::names).filter(|one| one.subject.is_some_and(fits)) {
            self.declared(Rank::Declared, &one);
        }
        let analysis = self.analysis;
        self.parts(Rank::Declared, |part| match part.item.map(|item| &item.kind) {
            Some(ItemKind::Formula { parameters, .. }) => parameters.first().is_some_and(|first| {
                let given = analysis.map_or(Vec::new(), |analysis| analysis.types_of(first.span));
                given.is_empty() || given.into_iter().any(fits)
            }),
            _ => false,
        });
        let nouns: Vec<&str> = types.iter().flat_map(|&ty| nouns(ty)).copied().collect();
        for &built_in in BuiltIn::ALL {
            let mut subjects = built_in.signature().subjects();
            if subjects.any(|noun| types.is_empty() || nouns.contains(&noun)) {
                self.built_in(built_in);
            }
        }
    }
}

/// What the table of built-ins calls a value of this type.
fn nouns(ty: Type) -> &'static [&'static str] {
    match ty {
        Type::CARD => &["card"],
        Type::CARDS => &["cards", "things"],
        Type::CELL => &["cell", "cells", "place"],
        Type::CELLS => &["cells", "place", "things"],
        Type::ZONE | Type::ZONES => &["zone", "place", "cards", "things"],
        Type::PLAYER => &["player"],
        Type::PLAYERS => &["player", "players", "things"],
        Type::TEAM => &["team"],
        Type::ROUTE => &["route", "routes"],
        Type::ROUTES => &["routes", "things"],
        Type::NUMBER => &["number"],
        Type::One(Kind::Pattern) => &["pattern"],
        Type::Set(_) | Type::Numbers | Type::Groups => &["things"],
        _ => &[],
    }
}
