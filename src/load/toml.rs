//! Reads TOML into a type, with errors that show their place as those in rule files do.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::text::{decode, not_text};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files;
use crate::source::{Sources, Span};

const MISSING: &str = "missing field";

/// The text of one TOML file.
pub struct Document {
    sources: Arc<Sources>,
}

impl Document {
    pub fn read(path: &Path, most_bytes: usize) -> Result<Self, Problems> {
        Self::new(&path.to_string_lossy(), &files::read(path, most_bytes)?)
    }

    /// `name` is what errors call it.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let (text, fault) = decode(bytes);
        let mut sources = Sources::default();
        sources.add(name.to_string(), text);
        let document = Self { sources: Arc::new(sources) };
        match fault {
            Some(at) => Err(document.problems(not_text(document.place(at..at)))),
            None => Ok(document),
        }
    }

    /// What errors call it, which for a file is its path.
    pub fn name(&self) -> &str {
        &self.sources.files[0].path
    }

    fn text(&self) -> &str {
        &self.sources.files[0].text
    }

    /// Unknown keys are errors if `T` denies them.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Problems> {
        toml::from_str(self.text()).map_err(|error| {
            let span = self.place(error.span().unwrap_or(0..0));
            // A missing key is blamed on its whole table.
            let end = if error.message().starts_with(MISSING) { span.start } else { span.end };
            self.problems(reworded(error.message()).also(Span { end, ..span }, ""))
        })
    }

    /// Refuses a `format` above `newest`. This comes before [`Self::parse`], which would stumble on a newer format's keys.
    pub fn check_format(&self, newest: u32, what: &str) -> Result<(), Problems> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<Spanned<i64>>,
        }
        let Some(format) = self.parse::<Versioned>()?.format else { return Ok(()) };
        let (number, span) = (*format.get_ref(), self.span(&format));
        Err(self.problems(match number {
            ..1 => Diagnostic::error(span, format!("there is no format {number}")).hint("formats count from 1"),
            _ if number <= newest.into() => return Ok(()),
            _ => Diagnostic::error(span, format!("this {what} is in format {number}, from a newer houserule"))
                .hint(format!("this one reads up to format {newest}: upgrade it")),
        }))
    }

    pub fn span<T>(&self, value: &Spanned<T>) -> Span {
        self.place(value.span())
    }

    fn place(&self, bytes: Range<usize>) -> Span {
        Span::new(0, self.text().floor_char_boundary(bytes.start), self.text().ceil_char_boundary(bytes.end))
    }

    /// Traces problems with a game to the place here that asked for it. The places that they have are kept too.
    pub fn blame(&self, problems: Problems, span: Span) -> Problems {
        let mut sources = Arc::unwrap_or_clone(problems.sources);
        let file = sources.add(self.name().to_string(), self.text().to_string());
        let mut first = problems.diagnostics;
        // The others may have other causes.
        first.truncate(1);
        first.iter_mut().for_each(|one| one.labels.insert(0, (Span { file, ..span }, String::new())));
        Problems::new(Arc::new(sources), first)
    }

    /// For a diagnostic that points into this file, or nowhere.
    pub fn problems(&self, diagnostic: Diagnostic) -> Problems {
        Problems::new(self.sources.clone(), vec![diagnostic])
    }
}

/// Serde's message in a designer's words.
pub fn reworded(message: &str) -> Diagnostic {
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let unknown = |what: &str, wrong: &str, known: &[&str]| {
        Diagnostic::unplaced(format!("there is no {what} called `{wrong}` here")).suggest_or_list(
            wrong,
            &format!("{what}s"),
            known,
        )
    };
    let mismatch = ["invalid type: ", "invalid value: "].iter().find_map(|start| message.strip_prefix(start));
    match (&names[..], mismatch.and_then(|rest| rest.rsplit_once(", expected "))) {
        (_, Some((found, expected))) => {
            Diagnostic::unplaced(format!("expected {}, but found {}", plainly(expected), plainly(found)))
        }
        ([wrong, known @ ..], _) if message.starts_with("unknown field") => unknown("key", wrong, known),
        ([wrong, known @ ..], _) if message.starts_with("unknown variant") => unknown("choice", wrong, known),
        ([key], _) if message.starts_with(MISSING) => Diagnostic::unplaced(format!("the key `{key}` is missing")),
        _ => Diagnostic::unplaced(message),
    }
}

fn plainly(kind: &str) -> String {
    match kind.split_once(' ').unwrap_or((kind, "")) {
        ("u8" | "u16" | "u32" | "u64" | "usize", "") => "a whole number that is not negative or too large".to_string(),
        ("i32" | "i64", "") => "a whole number".to_string(),
        ("f64", "") => "a number".to_string(),
        ("a", "string") => "text in quotes".to_string(),
        ("a", "boolean") => "`true` or `false`".to_string(),
        ("a", "sequence") | ("sequence", "") => "a list in square brackets".to_string(),
        ("a", "map") | ("map", "") | ("struct", _) => "a table".to_string(),
        ("string", text) => format!("the text {text}"),
        ("integer" | "boolean", value) => value.to_string(),
        ("floating", value) => value.trim_start_matches("point ").to_string(),
        _ => kind.to_string(),
    }
}
