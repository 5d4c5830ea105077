//! Lines that begin with the wrong word: misspelt, borrowed, or right for somewhere else.

use super::forms::{example, openers, opens};
use super::scene::{Place, Scene};
use super::tokens::Kind;
use crate::diagnostic::{Diagnostic, Fix, nearest, quoted};

/// Words that people reach for, and the declaration that does it.
const OTHER_DECLARATIONS: &[(&[&str], &str)] = &[
    (&["title", "name", "variant"], "game"),
    (&["import", "include", "require"], "use"),
    (&["def", "function", "func", "fn", "procedure"], "define"),
    (&["var", "let", "int", "counter"], "variable"),
    (&["const", "constant", "option", "set"], "setting"),
    (&["pile", "hand"], "zone"),
    (&["dice"], "die"),
    (&["stats"], "stat"),
    (&["bot", "ai"], "strategy"),
    (&["grid"], "board"),
    (&["move"], "action"),
    (&["when", "on", "trigger", "before", "after"], "effect"),
    (&["rule", "houserule"], "house"),
    (&["override", "change"], "replace"),
    (&["delete"], "remove"),
    (&["test"], "example"),
];

const OTHER_STATEMENTS: &[(&[&str], &str)] = &[
    (&["move", "place", "discard", "play", "add"], "put"),
    (&["give"], "deal"),
    (&["flip"], "turn"),
    (&["print", "log", "echo"], "say"),
    (&["var", "const"], "let"),
    (&["when", "unless"], "if"),
    (&["foreach", "each"], "for"),
    (&["loop"], "repeat"),
    (&["until"], "while"),
    (&["break"], "stop"),
    (&["emit", "raise", "trigger"], "announce"),
    (&["pick", "select", "target"], "choose"),
    (&["eliminate"], "knock"),
    (&["tie"], "draw"),
];

/// The opening word that `word` is a slip or another name for.
fn meant(place: Place, word: &str) -> Option<String> {
    let others = match place {
        Place::Declarations => OTHER_DECLARATIONS,
        Place::Statements => OTHER_STATEMENTS,
        Place::Example => &[(&["assert", "check"][..], "expect")],
        Place::Card => &[(&["on", "whenever", "trigger"][..], "when"), (&["if", "aura", "in"], "while")],
        Place::Strategy | Place::Drawing => &[],
    };
    let other = others.iter().find(|(words, _)| words.contains(&word.to_lowercase().as_str()));
    other.map(|(_, opener)| opener.to_string()).or_else(|| nearest(word, openers(place)).into_iter().next())
}

fn suggestion(place: Place, word: &str) -> Option<String> {
    let meant = meant(place, word)?;
    let example = example(place, &meant).filter(|example| example.contains(' '));
    Some(format!("did you mean `{meant}`{}?", example.map_or(String::new(), |example| format!(", as in {example}"))))
}

/// A hint for an unknown word that stands alone as a statement, and so parses as the use of a definition.
pub fn statement_meant(word: &str) -> Option<String> {
    suggestion(Place::Statements, word)
}

pub fn wrong_opening(scene: &Scene) -> Option<Diagnostic> {
    let (error, opening) = (unknown_opening(scene)?, scene.opening());
    let is_suggested = suggestion(scene.place, opening.text).is_some_and(|hint| error.hints.contains(&hint));
    let fix = meant(scene.place, opening.text).filter(|_| is_suggested);
    Some(fix.into_iter().fold(error, |error, word| error.fix(Fix::Replace(scene.span(opening), word))))
}

fn unknown_opening(scene: &Scene) -> Option<Diagnostic> {
    let (place, index, opening) = (scene.place, scene.opening_index(), scene.opening());
    let (word, next) = (opening.text, scene.token(index + 1));
    let error = |message: String| Diagnostic::error(scene.span(opening), message);
    if opening.kind != Kind::Word || matches!(place, Place::Drawing | Place::Strategy) || word == "else" {
        return None;
    }
    if place == Place::Statements && matches!(word, "draw" | "take") && scene.at == index + 1 && !next.ends_line() {
        let takes_cards = next.text.parse::<u32>().is_ok()
            || matches!(next.text, "a" | "card" | "cards")
            || scene.tokens[index..].iter().take_while(|token| !token.ends_line()).any(|token| token.is("from"));
        if takes_cards {
            let error = error("cards are drawn with `deal`".to_string())
                .hint(format!("for example: {}", example(place, "deal")?));
            return Some(if word == "draw" { error.label("`draw` ends the game with no winner") } else { error });
        }
    }
    // `turn` and `step` begin both a declaration and a statement.
    let is_other_turn = word == "turn"
        && scene.at == index + 1
        && !next.ends_line()
        && matches!(next.text, ":" | "{") == (place == Place::Statements)
        && (place == Place::Statements || scene.token(index + 2).is("face") || scene.token(index + 2).is("."));
    if opens(place, word) && !is_other_turn {
        return None;
    }
    if opens(place, &word.to_lowercase()) && !is_other_turn {
        return Some(wrong_case(error, word));
    }
    // These go on as an assignment or the use of a definition.
    let is_own_name = matches!(next.text, "=" | "==" | "+=" | "-=" | "(" | "." | "[");
    match place {
        Place::Statements if (is_own_name || next.is("-")) && !matches!(word, "elif" | "elseif") => None,
        Place::Statements => Some(wrong_statement(scene, error)),
        Place::Card if is_own_name => None,
        Place::Card if opens(Place::Statements, word) && word != "if" => Some(
            error("when does this happen?".to_string())
                .hint("a card's statements follow a trigger, as in `when played(this): ...`")
                .hint("a `:` takes only one statement; to group several, put `{` in its place and `}` after the last"),
        ),
        Place::Card => Some(error(format!("a card's rule cannot begin with `{word}`")).hint(
            suggestion(place, word).unwrap_or("most begin with `when`, `before`, `after` or `while`".to_string()),
        )),
        Place::Declarations => Some(wrong_declaration(scene, is_own_name, error)),
        _ => {
            let words: Vec<&str> = openers(place).collect();
            Some(
                error(format!("a line of an example cannot begin with `{word}`")).hint(
                    suggestion(place, word).unwrap_or_else(|| format!("each begins with {}", quoted(&words, "or"))),
                ),
            )
        }
    }
}

pub fn wrong_case(error: impl Fn(String) -> Diagnostic, word: &str) -> Diagnostic {
    error(format!("`{word}` must be in small letters")).write_instead(&word.to_lowercase())
}

fn wrong_statement(scene: &Scene, error: impl Fn(String) -> Diagnostic) -> Diagnostic {
    let word = scene.opening().text;
    let unknown = error(format!("no statement begins with `{word}`"));
    let next = scene.token(scene.opening_index() + 1);
    match word {
        "elif" | "elseif" | "elsif" => {
            error(format!("`{word}` is written `else if` in rules")).write_instead("else if")
        }
        "set" => unknown.hint("to change a variable, write just `NAME = VALUE`"),
        "return" => unknown.hint("a definition with a value is written `define NAME = FORMULA`"),
        "otherwise" => unknown.hint("after an `if`, write `else`"),
        _ if word.eq_ignore_ascii_case("else") => wrong_case(error, word),
        _ if matches!(next.text, "wins" | "loses") => {
            unknown.hint(format!("the verb comes first: `{} {word} \"reason\"`", next.text.trim_end_matches('s')))
        }
        _ if opens(Place::Declarations, word) && (word != "play" || matches!(next.text, ":" | "{")) => {
            let error = error(format!("`{word}` cannot be declared inside another rule"))
                .hint("move it to the top level of the file, or of a house rule");
            let above = scene.tokens[..scene.clause].iter().rfind(|token| !token.ends_line());
            match (above.filter(|above| above.is(":")), scene.open.last()) {
                (Some(colon), _) if !scene.tokens[scene.clause - 1].is(":") => {
                    Diagnostic::error(scene.span(colon), "nothing follows this `:`")
                        .also(scene.span(scene.opening()), "this begins the next declaration")
                        .hint("add a statement, or write `{ }` in place of the `:` to do nothing")
                }
                _ if matches!(word, "variable" | "define") => error.hint("to name a value just here, use `let`"),
                (None, Some(&(opener, _))) => error.also(scene.span(&scene.tokens[opener]), "it is inside this block"),
                _ => error,
            }
        }
        _ => unknown.hint(suggestion(Place::Statements, word).unwrap_or_else(|| {
            format!(
                "most begin with `put`, `deal`, `ask`, `if` or `for`; a definition of yours is used as `{word}(...)`"
            )
        })),
    }
}

fn wrong_declaration(scene: &Scene, is_own_name: bool, error: impl Fn(String) -> Diagnostic) -> Diagnostic {
    let (word, next) = (scene.opening().text, scene.token(scene.opening_index() + 1));
    let unknown = error(format!("no declaration begins with `{word}`"));
    if scene.opening_index() > scene.clause {
        let error = error("`replace` needs the kind of thing, and then its name".to_string());
        return error
            .suggest(word, openers(Place::Declarations))
            .hint(format!("for example: `replace setting {word} = ...` or `replace action {word} ...`"));
    }
    let is_indented = !scene.text[..scene.opening().start].ends_with('\n') && scene.open.is_empty();
    let is_statement = opens(Place::Statements, word) && (word != "let" || is_indented);
    let above = scene.tokens[..scene.clause].rsplit(|token| token.ends_line()).nth(1).unwrap_or_default();
    let is_bare_action = above.iter().take(2).any(|token| token.is("action"))
        && !above.iter().any(|token| matches!(token.text, ":" | "{"));
    match word {
        _ if is_bare_action && (is_statement || is_own_name) && !next.is("=") => Diagnostic::error(scene.end_of(&above[above.len() - 1]), "`:` is missing at the end of this line")
            .label("add `:` here").fix_with(":")
            .hint(super::repairs::ABOUT_BODIES),
        "set" => unknown.hint(format!("to change a setting, write `replace setting {} = ...`; a new one begins with `setting`", next.text)),
"extends" => unknown.hint("it goes on the `game` line: `game \"Title\" extends NAME`"),
        "needs" | "excludes" => unknown.hint(format!("it goes before the brace: `house NAME \"...\" {word} OTHER {{`")),
        _ if is_statement || (is_own_name && is_indented) => {
            let error = error("this statement is not inside any rule".to_string());
            error.hint(if is_indented {
                "a `:` takes only one statement; to group several, put `{` in its place and `}` after the last"
            } else {
                "say when it happens: put it in `setup { ... }`, `turn { ... }`, an action or an effect"
            })
        }
        _ if next.is("=") => error(format!("what kind of thing is `{word}`?"))
            .hint("begin the line with `setting` for a fixed number, `variable` for one that changes, or `define` for a formula")
            .hint(format!("to change one that the game already has, write `replace setting {word} = ...`")),
        "given" | "expect" => unknown.hint("it belongs inside `example \"title\" { ... }`"),
        _ => unknown.hint(suggestion(Place::Declarations, word).unwrap_or_else(|| {
            let common = ["players", "zone", "setup", "turn", "action", "define"];
            format!("most begin with {}; a note to the reader begins with `#`", quoted(&common, "or"))
        })),
    }
}
