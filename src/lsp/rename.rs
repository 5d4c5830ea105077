//! References across the games that share a file, and renaming that is tried out before it is offered.

use std::collections::{BTreeMap, BTreeSet};

use lsp_types::{Location, Range};

use super::names::{Names, Word};
use super::project::Project;
use super::workspace::{Workspace, is_shipped};
use crate::diagnostic::Severity;
use crate::game::{Options, Rules};
use crate::load::words_of;
use crate::source::Span;
use crate::syntax::ast::TableSource;
use crate::syntax::is_word_character;
use crate::{examples, lint};

/// Each game that has the file where the word was first declared, with that place and those that name it.
fn in_each_game(workspace: &Workspace, names: &Names, word: &Word) -> Vec<(Project, Span, Vec<Span>)> {
    let Some(origin) = names.declarations(word).first().map(|&place| names.parts.origin(place)) else {
        return Vec::new();
    };
    let home = &names.bundle.sources.file(origin).path;
    let is_shared = !is_shipped(home) && names.bundle.declaration_around(origin).is_some();
    let mut games = Project::all_with(workspace, if is_shared { home } else { &names.project.path });
    let own = names.project.rules.as_ref().map_or("", |rules| &rules.name);
    if !games.iter().any(|game| game.rules.as_ref().is_some_and(|rules| rules.name == own)) {
        games.push(Project::rooted_at(workspace, own, &names.project.path));
    }
    let search = |game: Project| {
        let file = game.sources()?.files.iter().position(|file| file.path == *home)? as u32;
        let origin = Span { file, ..origin };
        let references = Names::of(&game)?.references(origin, word.text);
        Some((game, origin, references))
    };
    games.into_iter().filter_map(search).collect()
}

pub fn references(workspace: &Workspace, names: &Names, word: &Word, with_declaration: bool) -> Vec<Location> {
    let mut found = Vec::new();
    for (game, origin, places) in in_each_game(workspace, names, word) {
        let places = places.into_iter().filter(|&place| with_declaration || place != origin);
        found.extend(game.sources().map(|sources| workspace.locations(sources, places)).unwrap_or_default());
    }
    found.sort_by(|one, other| (&one.uri, one.range).cmp(&(&other.uri, other.range)));
    found.dedup();
    found
}

/// Why the word cannot be renamed, if that is plain before any name is given.
pub fn objection(names: &Names, word: &Word) -> Option<String> {
    let (declarations, name) = (names.declarations(word), word.text);
    let origins: BTreeSet<Span> = declarations.iter().map(|&place| names.parts.origin(place)).collect();
    let mut tables = names
        .bundle
        .units
        .iter()
        .flat_map(|unit| unit.file.tables().chain(unit.file.map_tables().map(|map| &map.table)));
    Some(match origins.first().copied() {
        None if names.built_in(word).is_some() => format!("`{name}` is built in"),
        Some(origin) if is_shipped(&names.bundle.sources.file(origin).path) => {
            format!("`{name}` is declared in a shipped file")
        }
        Some(origin)
            if names.bundle.declaration_around(origin).is_none()
                || tables.any(|table| matches!(table.source, TableSource::Inline(text) if text.covers(origin))) =>
        {
            format!("`{name}` comes from a table")
        }
        Some(origin) if origins.len() == 1 && names.text(origin) == name => return None,
        _ => format!("`{name}` has no one declaration to rename"),
    })
}

/// The places to write the new name at, by file.
pub fn rename(
    workspace: &Workspace,
    names: &Names,
    word: &Word,
    new: &str,
) -> Result<BTreeMap<String, BTreeSet<Range>>, String> {
    objection(names, word).map_or(Ok(()), Err)?;
    if !new.chars().all(is_word_character) || new.chars().all(|c| c.is_ascii_digit()) {
        return Err(format!("`{new}` cannot be a name, which has only letters, digits and `_`"));
    }
    let (games, mut edits) = (in_each_game(workspace, names, word), BTreeMap::<String, BTreeSet<Range>>::new());
    for (game, origin, places) in &games {
        let Some(there) = Names::of(game) else { continue };
        let sources = &there.bundle.sources;
        if let Some(fault) =
            game.faults.first().and_then(|fault| Some(fault.sources.place(fault.diagnostics.first()?.span()?)))
        {
            return Err(format!("mend the error at {fault} first, since it may hide a use of `{}`", word.text));
        }
        if is_taken(&there, *origin, new) {
            return Err(format!("the name `{new}` is already in use"));
        }
        for (&place, location) in places.iter().zip(workspace.locations(sources, places.iter().copied())) {
            if is_shipped(&sources.file(place).path) {
                return Err(format!("`{}` is used in a shipped file, at {}", word.text, sources.place(place)));
            }
            edits.entry(sources.file(place).path.clone()).or_default().insert(location.range);
        }
    }
    let renamed = edits.iter().fold(workspace.clone(), |all, (path, ranges)| match workspace.text(path) {
        Some(text) => all.with_text(path, text.edited(ranges.iter().map(|&range| (range, new)))),
        None => all,
    });
    for rules in games.iter().filter(|(game, ..)| game.is_whole()).filter_map(|(game, ..)| game.rules.as_ref()) {
        let after = Rules::load(&renamed, &rules.name).map_or_else(
            |fault| fault.diagnostics.into_iter().map(|one| one.message).collect(),
            |rules| faults(&rules),
        );
        let before = if after.is_empty() { Vec::new() } else { faults(rules) };
        if let Some(fault) = after.iter().find(|fault| !before.contains(fault)).filter(|_| after.len() > before.len()) {
            return Err(format!("the new name would break `{}`: {fault}", rules.name));
        }
    }
    Ok(edits)
}

/// Whether something that has the new name could be taken for the renamed thing, or the other way round.
fn is_taken(names: &Names, origin: Span, new: &str) -> bool {
    let analysis = names.project.analysis_at(origin);
    let is_global = |place: Span| {
        names.parts.named_at(place).is_some() || analysis.iter().any(|one| one.names().any(|one| one.declared == place))
    };
    match names.bundle.declaration_around(origin).filter(|_| !is_global(origin)) {
        Some(declaration) => words_of(names.text(declaration.span)).any(|word| word == new),
        None => {
            let mut words = names.bundle.units.iter().flat_map(|unit| names.words(unit.number));
            words.any(|word| word.text == new) || analysis.iter().any(|one| one.names().any(|one| one.name == new))
        }
    }
}

/// Its errors, and the examples that fail.
fn faults(rules: &Rules) -> Vec<String> {
    let errors =
        lint::check(rules, &Options::default()).diagnostics.into_iter().filter(|one| one.severity == Severity::Error);
    let all = rules.examples().unwrap_or_default();
    let outcomes = examples::each_game(rules, &Options::default(), &all, examples::run);
    let failed = all.iter().zip(outcomes).filter(|(_, outcome)| !matches!(outcome, Ok(Ok(()))));
    errors
        .map(|one| one.message)
        .chain(failed.map(|((title, _), _)| format!("the example \"{title}\" fails")))
        .collect()
}
