//! Turns a failed parse into a message in a designer's words.
//!
//! The parser knows only where it stopped, and the mistake is often earlier. So each module here
//! looks round that spot for one family of causes, and the first that finds one speaks.

mod brackets;
mod forms;
mod habits;
mod near_misses;
mod openings;
mod repairs;
mod scene;
mod tokens;

use pest::error::{Error, ErrorVariant};

use super::Rule;
use super::reader::too_deep;
use crate::diagnostic::Diagnostic;
pub use forms::{Form, forms};
pub use openings::statement_meant;
pub use scene::{Place, Scene, position};
pub use tokens::{JOINING_WORDS, Kind, Token, is_word_character};

pub fn explain(file: u32, text: &str, error: &Error<Rule>) -> Diagnostic {
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        let at = position(error);
        return too_deep(crate::source::Span::new(file, at, at));
    };
    let scene = Scene::new(file, text, position(error), positives);
    let causes = [
        brackets::unclosed_brace,
        habits::foreign_symbol,
        habits::misplaced_word,
        near_misses::another_way,
        openings::wrong_opening,
        brackets::unmatched,
        habits::unfinished_line,
        habits::bad_name,
        habits::bad_layout,
        repairs::small_slip,
    ];
    causes.iter().find_map(|cause| cause(&scene)).unwrap_or_else(|| scene.with_form(unexpected(&scene)))
}

/// The last resort: what was wanted, or else what is too much.
fn unexpected(scene: &Scene) -> Diagnostic {
    let (found, opening) = (scene.found(), scene.opening().text);
    let missing = |what: &str| {
        let message = match scene.before().filter(|_| found.ends_line() || scene.at > scene.clause) {
            Some(before) => format!("expected {what} after {}", before.described()),
            None => format!("expected {what} here"),
        };
        let error = Diagnostic::error(scene.gap_or_found(), message);
        if found.ends_line() { error } else { error.label(format!("but this is {}", found.described())) }
    };
    let stray = || Diagnostic::error(scene.span(found), format!("{} does not belong here", found.described()));
    let may_end = scene.expects(Rule::line_end);
    if scene.expects(Rule::text) && !may_end && matches!(opening, "win" | "lose" | "draw") && found.ends_line() {
        Diagnostic::error(scene.gap_or_found(), format!("`{opening}` needs a reason, in double quotes"))
            .label("add it here")
            .hint("the reason is told at the end of a game, and `sim` counts how often each one happens")
    } else if matches!(opening, "win" | "lose") && found.kind == Kind::Text && scene.at == scene.clause + 1 {
        Diagnostic::error(scene.span(found), format!("`{opening}` needs to be told who {opening}s"))
            .label("name the player before the reason")
    } else if scene.expects(Rule::text) && found.kind == Kind::Word && !may_end && !scene.expects(Rule::file_name) {
        let words =
            scene.tokens[scene.at..].iter().take_while(|token| token.kind == Kind::Word && !token.is("extends"));
        let span = words.fold(scene.span(found), |span, word| span.to(scene.span(word)));
        Diagnostic::error(span, "this text needs double quotes round it")
    } else if scene.wants_value() && found.kind == Kind::Text {
        Diagnostic::error(scene.span(found), "a text in quotes cannot be used as a value")
            .hint("names of cards, suits, players and zones are written without quotes")
    } else if scene.expects(Rule::zone_option) && found.kind == Kind::Word {
        Diagnostic::error(scene.span(found), format!("a zone cannot be {}", found.described()))
            .hint("it can be `open`, `hidden`, `seen by owner`, `seen by team`, `per player`, `in play` or `piled by name`, and may say what it `holds` and `refills from`")
    } else if scene.expects(Rule::k_for) && !may_end && !found.ends_line() {
        stray().hint("is an operator missing before it? A list of several things goes between `[` and `]`")
    } else if may_end {
        stray()
    } else if let Some(what) = forms::wanted(scene) {
        missing(&what)
    } else if found.ends_line() {
        Diagnostic::error(scene.gap_or_found(), "this line stops too soon")
    } else {
        stray()
    }
}
