//! Symbols, names and layouts brought along from prose or from other languages.

use super::scene::{Place, Scene};
use super::tokens::{JOINING_WORDS, Kind};
use super::{forms, repairs};
use crate::diagnostic::Diagnostic;
use crate::syntax::Rule;

pub fn foreign_symbol(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found();
    let error = |message: &str| Diagnostic::error(scene.span(found), message);
    let instead = |right: &str| {
        // A word must not run into its neighbours, as it would for `!done`.
        let space = |neighbour: Option<char>| {
            if right.contains(char::is_alphabetic) && neighbour.is_some_and(char::is_alphanumeric) { " " } else { "" }
        };
        let (before, after) =
            (space(scene.text[..found.start].chars().next_back()), space(scene.text[found.end()..].chars().next()));
        error(&format!("`{}` is written `{right}` in rules", found.text))
            .label(format!("write `{right}`"))
            .fix_with(format!("{before}{right}{after}"))
    };
    if found.kind == Kind::OpenText {
        return Some(error("this text has no closing quote").hint("end it with `\"`, on the line where it begins"));
    }
    Some(match found.text {
        "&&" | "&" => instead("and"),
        "||" | "|" => instead("or"),
        "!" | "~" => instead("not"),
        "%" => instead("mod"),
        "===" => instead("=="),
        "!==" | "<>" | "≠" => instead("!="),
        "=<" | "≤" => instead("<="),
        "≥" => instead(">="),
        "=>" if !scene.expects(Rule::equals) => instead(">="),
        ":=" => instead("="),
        "×" if scene.opening().is("board") => instead("by"),
        "×" => instead("*"),
        "÷" => instead("/"),
        "–" | "—" | "−" => error("this is a dash, not a minus sign").write_instead("-"),
        "--" if scene.at == scene.clause => error("a comment begins with `#`").write_instead("#"),
        "//" | "/*" => error("a comment begins with `#`").write_instead("#").hint("it runs to the end of its line"),
        "++" => instead("+= 1"),
        "--" => instead("-= 1"),
        "*=" | "/=" => error(&format!("there is no `{}`", found.text))
            .hint(format!("write it out, as in `pot = pot {} 2`", &found.text[..1])),
        ";" if scene.token(scene.at + 1).ends_line() => error("a line needs no `;` at its end").remove_it(),
        ";" => error("`;` does not separate anything in rules")
            .hint("give each statement a line of its own, between `{` and `}`; in a list, use commas"),
        "." if scene.token(scene.at + 1).ends_line() => error("a line needs no full stop").remove_it(),
        "'" if scene.token(scene.at + 1).is("s") && scene.gap().end as usize == found.start => {
            error("what belongs to something is written with a dot").hint("for example: `opponent.hand`")
        }
        "'" | "‘" | "’" | "`" | "«" => {
            error("a text goes between double quotes").label("write `\"` here, and at the end of the text")
        }
        "?" if scene.place != Place::Example => {
            error("`?` means nothing here").hint("to choose between two values, write `if CONDITION then A else B`")
        }
        _ if scene.before().is_some_and(|dot| dot.is(".")) && found.ends_line() && scene.place != Place::Drawing => {
            Diagnostic::error(scene.span(scene.before()?), "a line needs no full stop").remove_it()
        }
        _ if found.kind == Kind::Symbol && !found.text.starts_with(|c: char| c.is_ascii_graphic()) => {
            let code = found.text.chars().next().map_or(0, u32::from);
            error(&format!("the character U+{code:04X} can stand only in a text or a comment"))
                .hint("if you cannot see it, delete this part of the line and type it again")
        }
        _ => return None,
    })
}

/// An `until` or an `if` that would read well in a card's text.
pub fn misplaced_word(scene: &Scene) -> Option<Diagnostic> {
    let (found, clause) = (scene.found(), &scene.tokens[scene.clause..scene.at]);
    let earlier = |word: &str| clause.iter().rfind(|token| token.is(word));
    match scene.place {
        Place::Card if found.is("until") => Some(
            Diagnostic::error(
                scene.span(found),
                "this change lasts as long as its `while` holds, so it takes no `until`",
            )
            .hint("to give it once, for a time, put it after a trigger such as `when played(this):`"),
        ),
        Place::Statements if let Some(until) = earlier("until") => Some(
            Diagnostic::error(scene.span(until).to(scene.span(found)), "until when?")
                .hint("write `until end of turn`, `until my next turn`, or `until` and the name of an event"),
        ),
        Place::Strategy if let Some(word) = earlier("if").filter(|_| scene.expects(Rule::k_then)) => Some(
            Diagnostic::error(scene.span(word), "the condition of a strategy's line follows `when`")
                .write_instead("when"),
        ),
        _ => None,
    }
}

/// A line that ends in an operator or a comma, and so has swallowed the first word of the next.
pub fn unfinished_line(scene: &Scene) -> Option<Diagnostic> {
    let mut accepted = scene.tokens[..scene.at].iter().rev().filter(|token| !token.ends_line());
    let (swallowed, last) = (accepted.next()?, accepted.next()?);
    let begins_line = scene.text[last.end()..swallowed.start].contains('\n');
    let is_opener = [Place::Declarations, scene.place].iter().any(|&place| forms::opens(place, swallowed.text));
    let is_carried_on = scene.tokens[scene.clause].start <= last.start;
    (begins_line && is_opener && is_carried_on).then(|| {
        Diagnostic::error(scene.span(last), format!("this line ends with {}, and so is not finished", last.described()))
            .label("add what comes next, or remove this")
            .also(scene.span(swallowed), "this was read as the rest of it")
    })
}

pub fn bad_name(scene: &Scene) -> Option<Diagnostic> {
    let (before, found, after) = (scene.before()?, scene.found(), scene.token(scene.at + 1));
    let is_joined = before.end() == found.start && found.end() == after.start;
    if found.is("-") && is_joined && before.kind == Kind::Word && after.kind == Kind::Word {
        let span = scene.span(before).to(scene.span(after));
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        return Some(if is_number(before.text) && is_number(after.text) {
            Diagnostic::error(span, "a range of numbers is written with two dots")
                .write_instead(&format!("{}..{}", before.text, after.text))
        } else {
            Diagnostic::error(span, "a name cannot have a hyphen in it")
                .write_instead(&format!("{}_{}", before.text, after.text))
                .hint(match scene.place {
                    Place::Strategy | Place::Example if before.text.starts_with(char::is_uppercase) => {
                        format!("for a route, write `route({}, {})`", before.text, after.text)
                    }
                    _ => "a hyphen would be read as a minus sign".to_string(),
                })
        });
    }
    if found.is(":") && scene.expects(Rule::k_as) && matches!(scene.opening().text, "restrict" | "allow") {
        let error =
            Diagnostic::error(scene.gap(), "this rule needs a name, so that a variant can replace or remove it");
        return Some(scene.with_form(error.label("add `as` and a name here")));
    }
    let is_reserved = JOINING_WORDS.contains(&found.text) || matches!(found.text, "not" | "if" | "in");
    let is_declared = scene.at == scene.opening_index() + 1 && (scene.place == Place::Declarations || before.is("let"));
    (is_reserved && is_declared).then(|| {
        Diagnostic::error(scene.span(found), format!("`{}` cannot be used as a name", found.text))
            .label("this word has a meaning of its own in rules")
            .hint("choose another name")
    })
}

pub fn bad_layout(scene: &Scene) -> Option<Diagnostic> {
    let (found, after) = (scene.found(), scene.token(scene.at + 1));
    let error = |token, message: &str| Diagnostic::error(scene.span(token), message);
    let then = scene.tokens[scene.clause..scene.at].iter().rfind(|token| token.is("then"));
    if let Some(then) =
        then.filter(|_| scene.place == Place::Statements && scene.opening().is("if") && !scene.expects(Rule::body))
    {
        Some(
            error(then, "a statement follows `:`, not `then`")
                .write_instead(":")
                .hint("`then` is only for choosing between two values, as in `if red(card) then 2 else 1`"),
        )
    } else if found.is(",")
        && scene.open.last().is_some_and(|&(opener, _)| scene.token(opener.saturating_sub(1)).is("if"))
    {
        Some(
            error(found, "`if` takes no commas")
                .hint("a choice between two values is written `if CONDITION then A else B`"),
        )
    } else if found.ends_line() && after.is("{") {
        Some(error(after, "this `{` belongs at the end of the line above").also(scene.gap(), "move it here"))
    } else if found.is("{") && scene.at == scene.clause && scene.tokens[..scene.at].last()?.ends_line() {
        Some(error(found, "a line cannot begin with `{`").hint("move it to the end of the line above"))
    } else if found.is("{") && scene.before()?.is(":") {
        Some(
            error(scene.before()?, "a body begins with `:` or with `{`, not with both")
                .label("remove this")
                .hint("`:` takes one statement, and `{ ... }` any number"),
        )
    } else if found.is("else") && scene.place == Place::Statements && !scene.wants_value() && !scene.expects(Rule::body)
    {
        Some(
            error(found, "this `else` has no `if` just before it")
                .hint("`if ...:` takes one statement; for several, write `if ... { ... } else { ... }`"),
        )
    } else if found.is(":")
        && scene.place == Place::Declarations
        && scene.expects(Rule::open_brace)
        && !scene.expects(Rule::body)
    {
        Some(scene.with_form(error(found, "what follows goes between `{` and `}`").label("write `{`")))
    } else if scene.expects(Rule::k_else) && !scene.expects(Rule::line_end) && !repairs::is_near(found, "else") {
        Some(
            Diagnostic::error(scene.gap(), "this `if ... then` has no `else`")
                .label("add `else` and a value")
                .hint("a formula must have a value whether or not the condition holds"),
        )
    } else if scene.place == Place::Statements && scene.expects(Rule::line_end) {
        let next = if matches!(found.text, "," | "then") { after } else { found };
        let is_second = scene.at > scene.clause && forms::opens(Place::Statements, next.text);
        is_second.then(|| {
            error(next, "each statement needs a line of its own")
                .label("a second one begins here")
                .hint("to group several, put them between `{` and `}`")
        })
    } else {
        None
    }
}
