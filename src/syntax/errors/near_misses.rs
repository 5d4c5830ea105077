//! Things that the language can say, but in another way than the one that was tried.

use super::scene::{Place, Scene};
use super::tokens::Kind;
use crate::diagnostic::Diagnostic;

pub fn another_way(scene: &Scene) -> Option<Diagnostic> {
    let (found, opening) = (scene.found(), scene.opening());
    let error = |message: &str| Diagnostic::error(scene.span(found), message);
    let starts_line = scene.before().is_some_and(|before| before.ends_line())
        || scene.text[..found.start].trim_end_matches([' ', '\t']).ends_with('\n');
    let is_in_list = scene.open.last().is_some_and(|&(bracket, _)| scene.token(bracket).is("["));
    let next = scene.token(scene.at + usize::from(found.ends_line()));
    let collecting = "values are collected in round brackets: `(VALUE for NAME in THINGS)`";
    if let Some(text) = dangling_description(scene) {
        Some(text)
    } else if starts_line
        && matches!(found.text, "+" | "-" | "*" | "/" | "by" | "in" | "==" | "!=" | "<" | "<=" | ">" | ">=")
    {
        Some(
            error(&format!("a line cannot begin with `{}`", found.text))
                .hint("to go on with a formula, move it to the end of the line above"),
        )
    } else if is_in_list && next.is("for") {
        Some(Diagnostic::error(scene.span(next), "`for` does not go in square brackets").hint(collecting))
    } else if starts_line && found.is("for") && scene.place == Place::Declarations && has_no_body(scene) {
        Some(error("this `for` is neither a statement nor inside brackets").hint(collecting))
    } else if is_in_list && found.is("of") && opening.is("zone") {
        Some(error("a list has no copies").hint("give each its own `holds`, as in `holds 3 of imp, holds ogre`"))
    } else if opening.is("shuffle") && found.is(",") && scene.token(scene.at + 2).kind != Kind::Word {
        Some(
            error("several zones go in square brackets")
                .hint("for example: `shuffle [deck, discard]`, which shuffles each"),
        )
    } else if opening.is("pattern") && found.is("=") && !scene.token(scene.at + 1).is("{") {
        Some(
            error("a `pattern` is drawn").hint("to name one that is worked out from others, write `define NAME = ...`"),
        )
    } else {
        None
    }
}

fn dangling_description(scene: &Scene) -> Option<Diagnostic> {
    let text = scene.tokens[..scene.at].iter().rposition(|token| !token.ends_line())?;
    let is_alone = scene.tokens[text].kind == Kind::Text && (text == 0 || scene.tokens[text - 1].ends_line());
    let is_last = scene.found().is("}") || scene.at == scene.tokens.len() - 1;
    let error = || {
        Diagnostic::error(scene.span(&scene.tokens[text]), "this description has nothing under it to describe")
            .hint("a description goes on the lines above a declaration or a step")
    };
    (is_alone && is_last).then(error)
}

fn has_no_body(scene: &Scene) -> bool {
    let mut line = scene.tokens[scene.at..].iter().take_while(|token| !token.ends_line());
    !line.any(|token| token.is(":") || token.is("{"))
}
