//! The shape of a file: its outline and its colours.

use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{DocumentSymbol, SemanticToken, SymbolKind};

use super::names::Names;
use super::parts::looks;
use super::text::Text;
use crate::check::BuiltIn;
use crate::game::Options;
use crate::syntax::{self, Class};

pub const COLOURS: [&str; 12] = [
    "keyword",
    "string",
    "number",
    "comment",
    "variable",
    "function",
    "method",
    "event",
    "property",
    "enumMember",
    "namespace",
    "type",
];

pub fn outline(names: &Names, text: &Text) -> Option<Vec<DocumentSymbol>> {
    const LONGEST_HEADING: usize = 60;
    let unit = names.project.unit()?;
    let mut named = HashMap::new();
    for part in
        names.parts.0.iter().filter(|part| part.name.span.file == unit.number && !part.namespace.is_of_the_map())
    {
        if let Some(declaration) = unit.file.outline.around(part.name.span) {
            named.entry(declaration.span).or_insert(part);
        }
    }
    // Going backwards, all that lies inside a declaration has been met before it.
    let mut later = Vec::<DocumentSymbol>::new();
    for declaration in unit.file.outline.0.iter().rev() {
        let (range, part) = (text.range(declaration.span.bytes()), named.get(&declaration.span));
        let heading = names.text(declaration.span).split(['\n', '{', ':']).next().unwrap_or_default().trim();
        let name = part.map(|part| part.name.text.trim()).filter(|name| !name.is_empty()).unwrap_or(heading);
        let children = std::iter::from_fn(|| later.pop_if(|inner| inner.range.end <= range.end)).collect();
        let kind = part.map_or(SymbolKind::Object, |part| looks(part.namespace).0);
        let detail = part.map(|part| part.namespace.noun().to_string());
        let selected = part.map_or(range, |part| text.range(part.name.span.bytes()));
        #[allow(deprecated, reason = "the constructor has the field `deprecated`")]
        later.push(DocumentSymbol {
            name: name.chars().take(LONGEST_HEADING).collect(),
            detail,
            kind,
            tags: None,
            deprecated: None,
            range,
            selection_range: selected,
            children: Some(children),
        });
    }
    later.reverse();
    Some(later)
}

/// Any word can be an author's name, so only the parser knows which are keywords.
pub fn colours(names: &Names, text: &Text) -> Option<Vec<SemanticToken>> {
    let (source, analysis) = (
        &names.bundle.sources.files[names.project.unit()?.number as usize].text,
        names.project.analysis(Options::default()),
    );
    let mut known: HashMap<&str, &str> = BuiltIn::ALL.iter().map(|one| (one.signature().name, "function")).collect();
    known.extend(
        analysis
            .iter()
            .flat_map(|analysis| analysis.names())
            .map(|one| (one.name, if one.subject.is_some() { "property" } else { "enumMember" })),
    );
    known.extend(
        names
            .parts
            .added()
            .filter(|part| !part.namespace.is_single())
            .map(|part| (&*part.name.text, looks(part.namespace).2))
            .collect::<Vec<_>>()
            .into_iter()
            .rev(),
    );
    let (mut coloured, mut end) = (Vec::<(Range<usize>, &str)>::new(), 0);
    for lexeme in syntax::lexemes(source).ok()? {
        coloured.extend(comments(source, end..lexeme.range.start));
        let word = &source[lexeme.range.clone()];
        let declared = names.project.span(lexeme.range.clone()).and_then(|place| names.parts.named_at(place));
        let colour = match lexeme.class(source) {
            Class::Keyword => Some("keyword"),
            Class::Text => Some("string"),
            Class::Name if word.parse::<f64>().is_ok_and(f64::is_finite) => Some("number"),
            Class::Name
                if let Some(kind) = declared.map(|part| part.namespace).or(lexeme.namespaces().first().copied()) =>
            {
                Some(looks(kind).2)
            }
            Class::Name => Some(known.get(word).copied().unwrap_or("variable")),
            Class::Phrase | Class::Table | Class::Sign => None,
        };
        end = lexeme.range.end;
        coloured.extend(colour.map(|colour| (lexeme.range, colour)));
    }
    coloured.extend(comments(source, end..source.len()));
    let mut last = lsp_types::Position::default();
    let token = |(bytes, colour): (Range<usize>, &str)| {
        let lsp_types::Range { start, end } = text.range(bytes);
        let before = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: COLOURS.iter().position(|known| *known == colour).unwrap_or_default() as u32,
            token_modifiers_bitset: 0,
        }
    };
    Some(coloured.into_iter().map(token).collect())
}

fn comments(text: &str, gap: Range<usize>) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    let mut start = gap.start;
    text[gap].split('\n').filter_map(move |line| {
        let at = start;
        start += line.len() + 1;
        Some((at + line.find('#')?..at + line.len(), "comment"))
    })
}
