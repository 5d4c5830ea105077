//! Errors and warnings about rule files. Each phase words its own; this file only shows them.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value as Json, json};

use crate::source::{Sources, Span, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first is where the fault lies; the others help to understand it.
    pub labels: Vec<(Span, String)>,
    /// Lines to show as they are, such as two boards side by side.
    pub details: Vec<String>,
    pub hints: Vec<String>,
    /// For an editor to offer.
    pub fixes: Box<[Fix]>,
}

/// A change of text that would mend a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    Replace(Span, String),
    /// The last of one word in that place, by another.
    Respell(Span, String, String),
    /// Goes before the first word of the line.
    BeginLine(Span, String),
}

impl Fix {
    pub fn edit(&self, sources: &Sources) -> Option<(Span, String)> {
        let (place, bytes, text) = match self {
            Fix::Replace(place, text) => (place, place.bytes(), text),
            Fix::Respell(place, wrong, right) => {
                let start = place.start as usize + sources.text(*place).rfind(wrong.as_str())?;
                (place, start..start + wrong.len(), right)
            }
            Fix::BeginLine(place, text) => {
                let line = sources.file(*place).text[..place.start as usize].rsplit('\n').next()?;
                let start = place.start as usize - line.trim_start().len();
                (place, start..start, text)
            }
        };
        Some((Span::new(place.file, bytes.start, bytes.end), text.clone()))
    }
}

impl Diagnostic {
    /// An error with no place in a file, such as an unknown name on the command line.
    pub fn unplaced(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            labels: Vec::new(),
            details: Vec::new(),
            hints: Vec::new(),
            fixes: Box::default(),
        }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::unplaced(message).also(span, "")
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::error(span, message).into_warning()
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Writes under the place of the fault.
    pub fn label(mut self, text: impl Into<String>) -> Self {
        if let Some(first) = self.labels.first_mut() {
            first.1 = text.into();
        }
        self
    }

    /// Points at a further place.
    pub fn also(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    /// Points at a place, if there is one.
    pub fn at(self, span: Option<Span>) -> Self {
        span.into_iter().fold(self, |error, span| error.also(span, ""))
    }

    pub fn hint(mut self, text: impl Into<String>) -> Self {
        self.hints.push(text.into());
        self
    }

    pub fn fix(mut self, fix: Fix) -> Self {
        self.fixes = self.fixes.into_iter().chain([fix]).collect();
        self
    }

    /// Offers other text for the place of the fault.
    pub fn fix_with(self, text: impl Into<String>) -> Self {
        self.span().map(|place| Fix::Replace(place, text.into())).into_iter().fold(self, Self::fix)
    }

    /// Says what to write in the place of the fault, and offers it.
    pub fn write_instead(self, text: &str) -> Self {
        self.label(format!("write `{text}`")).fix_with(text)
    }

    /// Says to take out what is at the place of the fault, and offers that.
    pub fn remove_it(self) -> Self {
        self.label("remove it").fix_with("")
    }

    /// Hints at the names nearest to `wrong`, if any are near.
    pub fn suggest<S: AsRef<str>>(self, wrong: &str, known: impl IntoIterator<Item = S>) -> Self {
        let (names, place) = (nearest(wrong, known), self.span());
        let fixes = names.iter().filter_map(|name| Some(Fix::Respell(place?, wrong.to_string(), name.clone())));
        match names.is_empty() {
            true => self,
            false => fixes.fold(self, Self::fix).hint(format!("did you mean {}?", quoted(&names, "or"))),
        }
    }

    /// Like [`Self::suggest`], but lists all the `what` when none is near.
    pub fn suggest_or_list<S: AsRef<str>>(self, wrong: &str, what: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        if known.is_empty() {
            self.hint(format!("there are no {what}"))
        } else if nearest(wrong, &known).is_empty() {
            self.hint(format!("the {what} are {}", quoted(&known, "and")))
        } else {
            self.suggest(wrong, known)
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.0)
    }

    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        let mut files: Vec<u32> = Vec::new();
        for (span, _) in &self.labels {
            if !files.contains(&span.file) {
                files.push(span.file);
            }
        }
        for file in files {
            let source = &sources.files[file as usize];
            let marks = self.labels.iter().enumerate().filter(|(_, (span, _))| span.file == file);
            let marks = marks.map(|(index, (span, text))| {
                let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                let mark = kind.span(span.bytes());
                if text.is_empty() { mark } else { mark.label(printable(text)) }
            });
            group = group.element(Snippet::source(&source.text).path(printable(&source.path)).annotations(marks));
        }
        if !self.details.is_empty() {
            let lines: Vec<String> = self.details.iter().map(|line| printable(line)).collect();
            group = group.element(Level::NOTE.no_name().message(lines.join("\n")));
        }
        for hint in &self.hints {
            group = group.element(Level::HELP.with_name("hint").message(printable(hint)));
        }
        let shown = if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
        // The renderer makes the other control characters of a source line harmless, but not these.
        shown.replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "\u{fffd}")
    }

    pub fn to_json(&self, sources: &Sources) -> Json {
        let place = |(span, label): &(Span, String)| {
            let (line, column) = sources.line_and_column(*span);
            let (end_line, end_column) = sources.line_and_column(Span { start: span.end, ..*span });
            json!({
                "file": sources.file(*span).path, "line": line, "column": column,
                "end_line": end_line, "end_column": end_column, "label": label,
            })
        };
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let places: Vec<Json> = self.labels.iter().map(place).collect();
        json!({ "severity": severity, "message": self.message, "places": places, "details": self.details, "hints": self.hints })
    }
}

/// Errors and warnings, with the text that they point into. Displayed, each has its source line and hints.
#[derive(Clone, Default)]
pub struct Problems {
    pub(crate) sources: Arc<Sources>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Problems {
    /// Puts them in reading order and drops repeats, which a definition used twice gives.
    pub(crate) fn new(sources: Arc<Sources>, mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort_by_cached_key(|one| (one.severity, one.span(), one.message.clone()));
        diagnostics.dedup_by(|a, b| a.span() == b.span() && a.message == b.message);
        Self { sources, diagnostics }
    }

    /// One error with no place in a file, as for a bot that cannot go on.
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic::unplaced(message).into()
    }

    /// Whether any is an error rather than a warning.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|one| one.severity == Severity::Error)
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        const MOST_SHOWN: usize = 50;
        let shown = self.diagnostics.iter().take(MOST_SHOWN);
        let mut parts: Vec<String> = shown.map(|one| one.render(&self.sources, colour)).collect();
        if self.diagnostics.len() > MOST_SHOWN {
            parts.push(format!("and {} more", self.diagnostics.len() - MOST_SHOWN));
        }
        parts.join("\n\n")
    }

    /// Each with its `severity`, `message`, `places` and `hints`, as in `houserule check --json`.
    pub fn to_json(&self) -> Vec<Json> {
        self.diagnostics.iter().map(|one| one.to_json(&self.sources)).collect()
    }
}

impl From<Diagnostic> for Problems {
    /// For a diagnostic with no place.
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(Arc::default(), vec![diagnostic])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Problems {}

/// Up to three of the `known` names that `wrong` could be a slip for.
pub fn nearest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> Vec<String> {
    const LONGEST_COMPARED: usize = 80;
    if wrong.len() > LONGEST_COMPARED {
        return Vec::new();
    }
    let lower = wrong.to_lowercase();
    let allowed = (lower.chars().count() + 1) / 3;
    let mut near: Vec<(usize, String)> = Vec::new();
    for name in known.into_iter().filter(|name| name.as_ref().len() <= LONGEST_COMPARED && name.as_ref() != wrong) {
        let candidate = name.as_ref().to_lowercase();
        let distance = strsim::osa_distance(&lower, &candidate);
        if distance <= allowed {
            near.push((distance, name.as_ref().to_string()));
        } else if lower.len() >= 4 && candidate.contains(&lower) {
            near.push((allowed + 1, name.as_ref().to_string()));
        }
    }
    near.sort();
    near.dedup();
    let best = near.first().map(|(distance, _)| *distance);
    near.into_iter().filter(|(distance, _)| Some(*distance) == best).take(3).map(|(_, name)| name).collect()
}

/// "a, b and c".
pub fn listed<S: AsRef<str>>(items: &[S], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.to_string(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// "`a`, `b` and `c`".
pub fn quoted<S: AsRef<str>>(names: &[S], conjunction: &str) -> String {
    let names: Vec<String> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    listed(&names, conjunction)
}

/// "1 card", "2 cards".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
