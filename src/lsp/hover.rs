//! What is said of a name: its declaration, type and description, and what each house rule does to it.

use super::names::{Names, Word};
use super::parts::{Deed, Part};
use crate::check::{Analysis, BuiltIn};
use crate::diagnostic::listed;
use crate::model::Type;
use crate::render::descriptions::Descriptions;
use crate::source::{Span, printable};
use crate::syntax::ast::{House, ItemKind, Namespace};

const MOST_LINES: usize = 8;

/// In Markdown.
pub fn hover(names: &Names, word: &Word) -> Option<String> {
    let (analysis, declarations) = (names.project.analysis_at(word.span)?, names.declarations(word));
    let mut types = analysis.index.types_ending(word.span);
    types.extend(
        declarations
            .iter()
            .filter(|_| types.is_empty())
            .flat_map(|&place| analysis.types_of(place))
            .collect::<Vec<_>>(),
    );
    let mut paragraphs = Vec::from_iter(type_line(&analysis, word.text, &types));
    if let Some(built_in) = names.built_in(word) {
        paragraphs.push(about_built_in(built_in));
    }
    let mut origins: Vec<Span> = declarations.iter().map(|&place| names.parts.origin(place)).collect();
    origins.dedup();
    match origins[..] {
        [] => {}
        [origin] => paragraphs.extend(about(names, &analysis, origin)),
        _ => paragraphs.extend(origins.iter().filter_map(|&origin| source(names, origin, 1))),
    }
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

pub fn about_built_in(built_in: BuiltIn) -> String {
    let signature = built_in.signature();
    format!("{} ({})\n\n{}", signature.usage, escaped(&signature.types.replace("->", "→")), signature.doc)
}

fn type_line(analysis: &Analysis, name: &str, types: &[Type]) -> Option<String> {
    let types: Vec<String> = types.iter().map(|&ty| escaped(&analysis.model.world.type_name(ty))).collect();
    (!types.is_empty()).then(|| format!("`{name}`: {}", listed(&types, "or")))
}

fn about(names: &Names, analysis: &Analysis, origin: Span) -> Vec<String> {
    let descriptions = Descriptions { bundle: names.bundle, world: &analysis.model.world };
    let described = |place: Span| descriptions.at(place).into_iter().map(|paragraph| escaped(&paragraph));
    let Some(part) = names.parts.named_at(origin) else {
        let is_global = analysis.names().any(|one| one.declared == origin);
        return source(names, origin, 1).filter(|_| is_global).into_iter().collect();
    };
    // What the game and its variants make of it comes first.
    let standing =
        names.parts.history(part).filter(|one| one.house.is_none() && one.item.is_some()).last().unwrap_or(part);
    let standing = if part.namespace == Namespace::Define && standing.deed == Deed::Adds { part } else { standing };
    let lines = if standing.item.is_some_and(|item| item.body().is_none()) { MOST_LINES } else { 1 };
    let mut paragraphs = Vec::from_iter(source(names, standing.name.span, lines));
    paragraphs.extend(
        [standing, part]
            .map(|one| described(one.name.span).collect::<Vec<_>>())
            .into_iter()
            .find(|words| !words.is_empty())
            .unwrap_or_default(),
    );
    for other in &names.parts.0 {
        if let Some((house, deed)) = other.house.zip(deed_to(part, other)) {
            paragraphs.push(format!("{} {deed}.", house_name(house)));
            if other.name.span != standing.name.span {
                paragraphs
                    .extend(source(names, other.name.span, MOST_LINES).into_iter().chain(described(other.name.span)));
            }
        }
    }
    paragraphs
}

fn house_name(house: &House) -> String {
    let description =
        house.description.as_ref().map_or(String::new(), |words| format!(" (“{}”)", escaped(&words.text)));
    format!("The house rule `{}`{description}", house.name.text)
}

/// What a line of a house rule does to the part, if anything.
fn deed_to(part: &Part, line: &Part) -> Option<&'static str> {
    let is_it = |name: &str| name == part.name.text || part.groups().iter().any(|group| group.text == name);
    match (part.namespace, line.item.map(|item| &item.kind)) {
        _ if (line.namespace, &line.name.text) == (part.namespace, &part.name.text) => Some(match line.deed {
            Deed::Adds => "adds it",
            Deed::Replaces => "replaces it",
            Deed::Removes => "removes it",
            Deed::Moves => "moves it",
        }),
        (Namespace::Action, Some(ItemKind::Proviso { actions, .. })) if actions.iter().any(|one| is_it(&one.text)) => {
            Some(if line.namespace == Namespace::Restriction { "restricts it" } else { "allows more of it" })
        }
        (Namespace::Action | Namespace::Event, Some(ItemKind::Effect(effect))) => {
            effect.trigger.as_ref().filter(|trigger| is_it(&trigger.source.text)).map(|_| "gives it an effect")
        }
        _ => None,
    }
}

/// The first lines of the declaration round that place, as code. A name from a table has only its place.
fn source(names: &Names, place: Span, most_lines: usize) -> Option<String> {
    let sources = &names.bundle.sources;
    let Some(declaration) = names.bundle.declaration_around(place) else {
        return Some(format!("From {}.", escaped(&sources.place(place))));
    };
    let text = sources.excerpt(declaration.span);
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with('`')).collect();
    if lines.len() > most_lines {
        lines = vec![lines.first()?.trim_end_matches(['{', ':', ' '])];
    }
    Some(format!("```houserule\n{}\n```", lines.join("\n")))
}

/// An author's words stay words.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_{}[]<>#+-!|~&=".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}
