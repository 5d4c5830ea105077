//! Turns a failed parse into a message in a designer's words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::reader::too_deep;
use crate::diagnostic::{Diagnostic, listed};
use crate::source::Span;

pub fn explain(file: u32, text: &str, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let word_length = text[at..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len() - at);
    let found = &text[at..at + word_length.max(text[at..].chars().next().map_or(0, char::len_utf8))];
    let span = Span::new(file, at, at + found.trim_end().len());
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else { return too_deep(span) };
    let mut expected: Vec<String> = positives.iter().filter_map(|&rule| describe(rule)).collect();
    expected.sort();
    expected.dedup();
    let found_words = match found {
        "" => "the end of the file".to_string(),
        "\n" => "the end of the line".to_string(),
        _ => format!("`{found}`"),
    };
    Diagnostic::error(span, format!("expected {}, but found {found_words}", listed(&expected, "or")))
}

fn describe(rule: Rule) -> Option<String> {
    if let Some(keyword) = format!("{rule:?}").strip_prefix("k_") {
        return Some(format!("`{keyword}`"));
    }
    let words = match rule {
        Rule::declaration | Rule::file => "a declaration",
        Rule::statement => "a statement",
        Rule::formula | Rule::operand | Rule::argument => "a value",
        Rule::name | Rule::names => "a name",
        Rule::text => "a text in double quotes",
        Rule::body => "`:` or `{`",
        Rule::line_end => "the end of the line",
        Rule::close_brace => "`}`",
        Rule::close_paren => "`)`",
        Rule::close_bracket => "`]`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::equals => "`=`",
        _ => return None,
    };
    Some(words.to_string())
}
