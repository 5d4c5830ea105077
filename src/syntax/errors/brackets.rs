//! Brackets that do not pair up. The fault is at the one that opens, however far above.

use super::forms;
use super::scene::{Place, Scene};
use super::tokens::Token;
use crate::diagnostic::Diagnostic;

pub fn unclosed_brace(scene: &Scene) -> Option<Diagnostic> {
    let count = |brace| scene.tokens.iter().filter(|token| token.is(brace)).count();
    let &(innermost, _) = scene.open.iter().rfind(|&&(opener, _)| scene.tokens[opener].is("{"))?;
    if count("{") <= count("}") {
        return None;
    }
    let opening = scene.opening();
    let is_declaration = forms::opens(Place::Declarations, opening.text) && !forms::opens(scene.place, opening.text);
    let (opener, next) = match first_outdented(scene) {
        Some((opener, next)) => (opener, Some(next)),
        None if scene.at == scene.tokens.len() - 1 => (&scene.tokens[innermost], None),
        None if scene.found().is("else") => (&scene.tokens[innermost], Some(scene.found())),
        None if is_declaration => (&scene.tokens[innermost], Some(opening)),
        None => return None,
    };
    let error = Diagnostic::error(scene.span(opener), "this `{` is never closed");
    Some(match next {
        Some(next) => error.also(scene.span(next), "a `}` is probably missing before this"),
        None => error.hint("add `}` after the last line that belongs to it"),
    })
}

/// The first `{` whose indented lines end without a `}` in line with it, and the token that follows them.
fn first_outdented<'a>(scene: &'a Scene) -> Option<(&'a Token<'a>, &'a Token<'a>)> {
    // Each open brace, the indent of its line, and whether a line has been indented under it.
    let mut open: Vec<(&Token, usize, bool)> = Vec::new();
    let mut indent = 0;
    for pair in scene.tokens[..=scene.at].windows(2) {
        let token = &pair[1];
        if pair[0].ends_line() && !token.ends_line() {
            indent = scene.text[..token.start].chars().rev().take_while(|&c| c != '\n').count();
            match open.last_mut() {
                Some((_, outer, is_indented)) if indent > *outer => *is_indented = true,
                Some(&mut (opener, outer, true)) if indent < outer || !token.is("}") => return Some((opener, token)),
                _ => {}
            }
        }
        match token.text {
            "{" => open.push((token, indent, false)),
            "}" => _ = open.pop(),
            _ => {}
        }
    }
    None
}

/// A round or square bracket left open, or any closing one too many.
pub fn unmatched(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found();
    let opener = scene.open.last().map(|&(opener, _)| &scene.tokens[opener]);
    let Some(opener) = opener.filter(|opener| !opener.is("{")) else {
        let mut depth = 0;
        let stray = scene.tokens[scene.at..].iter().take_while(|token| !token.ends_line()).find(|token| {
            depth += i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
            depth < 0
        });
        let stray = stray.or((found.is("}") && opener.is_none()).then_some(found))?;
        let error = Diagnostic::error(scene.span(stray), format!("this `{}` has nothing to close", stray.text));
        let hint = match stray.text {
            "}" => "remove it, or begin the lines that it ends with `{` in place of `:`",
            _ => "remove it, or add the bracket that opens it",
        };
        return Some(error.hint(hint));
    };
    let closer = if opener.is("(") { ")" } else { "]" };
    if matches!(found.text, ")" | "]") && !found.is(closer) {
        let message = format!("this `{}` is closed with `{}`", opener.text, found.text);
        return Some(
            Diagnostic::error(scene.span(opener), message).also(scene.span(found), format!("expected `{closer}`")),
        );
    }
    let mut depth = 1;
    let is_closed = scene.tokens[scene.at..].iter().any(|token| {
        depth += i32::from(token.is(opener.text)) - i32::from(token.is(closer));
        depth == 0
    });
    (!is_closed).then(|| {
        Diagnostic::error(scene.span(opener), format!("this `{}` is never closed", opener.text))
            .also(scene.gap(), format!("a `{closer}` is missing here, or earlier"))
    })
}
