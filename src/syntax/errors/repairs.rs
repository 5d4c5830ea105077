//! Finds a slip of one word or symbol by mending it and parsing again, so that the advice is known to work.

use std::cell::Cell;
use std::ops::Range;

use pest::Parser;

use super::forms;
use super::openings::wrong_case;
use super::scene::{Place, Scene, position};
use super::tokens::{Kind, Token};
use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::{Grammar, Rule};

/// How much text may be parsed again in all, so that a huge file is still refused quickly.
const TRIAL_BYTES: usize = 2 << 20;

/// What people write, and what they may have meant by it.
const MIX_UPS: &[(&[&str], &[&str])] = &[
    (&["="], &["==", "in", ":"]),
    (&["=="], &["="]),
    (&["is", "equals"], &["==", "="]),
    (&[":"], &["=", "then"]),
    (&["then", "do", ","], &[":"]),
    (&["and", "or"], &[","]),
    (&["to"], &["on", ".."]),
    (&["into", "onto", "in", "at", "on"], &["on", "to"]),
    (&["from", "of"], &["in"]),
    (&["if", "when", "with"], &["where"]),
    (&["x"], &["by"]),
    (&["up", "faceup", "face_up"], &["face up"]),
    (&["down", "facedown", "face_down"], &["face down"]),
];

/// What is easily left out, if the parser was looking for it.
const OMISSIONS: &[(Rule, &str)] = &[
    (Rule::body, ":"),
    (Rule::colon, ":"),
    (Rule::k_then, "then"),
    (Rule::k_on, "on"),
    (Rule::k_to, "to"),
    (Rule::k_from, "from"),
    (Rule::k_by, "by"),
    (Rule::equals, "="),
    (Rule::comma, ","),
];

pub const ABOUT_BODIES: &str = "`:` comes before one statement; several go between `{` and `}`";

struct Trials<'a> {
    scene: &'a Scene<'a>,
    bytes_left: Cell<usize>,
}

pub fn is_near(token: &Token, keyword: &str) -> bool {
    !nearest(token.text, [keyword]).is_empty()
}

pub fn small_slip(scene: &Scene) -> Option<Diagnostic> {
    let trials = Trials { scene, bytes_left: Cell::new(TRIAL_BYTES) };
    let repairs = [Trials::misspelt, Trials::mixed_up, Trials::spaced_name, Trials::left_out, Trials::too_many];
    repairs.iter().find_map(|repair| repair(&trials))
}

impl<'a> Trials<'a> {
    /// Whether the parser gets past this line once `range` reads `replacement`.
    fn mends(&self, range: Range<usize>, replacement: &str) -> bool {
        let Scene { text, at, tokens, .. } = self.scene;
        let Some(left) = self.bytes_left.get().checked_sub(text.len()) else { return false };
        self.bytes_left.set(left);
        let line_end = tokens[*at..].iter().find(|token| token.ends_line()).map_or(text.len(), |end| end.start);
        let mended = format!("{}{replacement}{}", &text[..range.start], &text[range.end..]);
        let line_end = line_end + mended.len() - text.len();
        Grammar::parse(Rule::file, &mended).err().is_none_or(|error| position(&error) > line_end)
    }

    fn replaces(&self, token: &Token, replacement: &str) -> bool {
        self.mends(token.start..token.end(), &format!(" {replacement} "))
    }

    /// The token that the parser stopped at, and the few before it in the clause, which it may have misread.
    fn suspects(&self) -> impl Iterator<Item = &'a Token<'a>> {
        const MOST: usize = 6;
        let Scene { tokens, clause, at, .. } = self.scene;
        tokens[*clause..=*at].iter().rev().filter(|token| !token.ends_line()).take(MOST)
    }

    fn misspelt(&self) -> Option<Diagnostic> {
        let keywords = forms::keywords();
        let words = self.suspects().take(2).filter(|token| token.kind == Kind::Word);
        words.filter(|token| !keywords.iter().any(|keyword| token.is(keyword))).find_map(|token| {
            let keyword = keywords.iter().find(|keyword| is_near(token, keyword) && self.replaces(token, keyword))?;
            let error = |message| Diagnostic::error(self.scene.span(token), message);
            Some(match token.text.to_lowercase() == *keyword {
                true => wrong_case(error, token.text),
                false => error(format!("`{}` is not a word that fits here", token.text))
                    .hint(format!("did you mean `{keyword}`?"))
                    .fix_with(keyword),
            })
        })
    }

    fn mixed_up(&self) -> Option<Diagnostic> {
        let scene = self.scene;
        self.suspects().find_map(|token| {
            let (_, candidates) = MIX_UPS.iter().find(|(written, _)| written.contains(&token.text))?;
            // These words are read as operators, so the parser stops only later.
            let is_suspect = token.start == scene.found().start
                || (token.is("in") && matches!(scene.opening().text, "put" | "deal"))
                || (matches!(token.text, "and" | "or") && scene.opening().is("ask"));
            let meant = candidates.iter().find(|meant| is_suspect && self.replaces(token, meant))?;
            let error = |message: &str| Diagnostic::error(scene.span(token), message).write_instead(meant);
            Some(match (token.text, *meant) {
                ("=", "==") => error("two things are compared with `==`").hint("a single `=` gives something a value"),
                ("==", _) => error("a value is given with a single `=`").hint("`==` compares two things"),

                _ => scene.with_form(error(&format!("expected `{meant}` here, not `{}`", token.text))),
            })
        })
    }

    fn spaced_name(&self) -> Option<Diagnostic> {
        let (scene, first, second) = (self.scene, self.scene.before()?, self.scene.found());
        let is_declared = (scene.place == Place::Declarations || scene.opening().is("let"))
            && scene.at == scene.opening_index() + 2
            && !scene.opening().is("players");
        // A lone second word is more likely a wrong option, or a value without its `=`.
        let goes_on = !scene.token(scene.at + 1).ends_line() && !scene.token(scene.at + 1).is(",");
        let are_words = first.kind == Kind::Word && second.text.starts_with(char::is_alphabetic);
        (is_declared && goes_on && are_words && self.mends(first.end()..second.start, "_")).then(|| {
            Diagnostic::error(scene.span(first).to(scene.span(second)), "a name cannot have a space in it")
                .write_instead(&format!("{}_{}", first.text, second.text))
        })
    }

    fn left_out(&self) -> Option<Diagnostic> {
        let scene = self.scene;
        let gap = scene.gap();
        let at = gap.end as usize;
        // At a line's end, any other would swallow the next line and so seem to mend anything.
        let fits = |rule, word| scene.expects(rule) && (word == ":" || !scene.found().ends_line());
        let &(rule, word) =
            OMISSIONS.iter().find(|&&(rule, word)| fits(rule, word) && self.mends(at..at, &format!(" {word} ")))?;
        let error = Diagnostic::error(gap, format!("`{word}` is missing after {}", scene.before()?.described()))
            .label(format!("add `{word}` here"))
            .fix_with(if matches!(word, ":" | ",") { word.to_string() } else { format!(" {word}") });
        Some(match rule {
            Rule::body => error.hint(ABOUT_BODIES),
            Rule::k_then => error.hint("a choice between two values is written `if CONDITION then A else B`"),
            _ => scene.with_form(error),
        })
    }

    fn too_many(&self) -> Option<Diagnostic> {
        let scene = self.scene;
        let is_filler = |token: &&Token| {
            matches!(token.text, "the" | "a" | "each" | "every" | "all" | "card" | "cards" | "times" | ":" | "=" | ",")
        };
        let extra = self.suspects().take(2).filter(is_filler).find(|token| self.replaces(token, ""))?;
        let error = Diagnostic::error(scene.span(extra), format!("`{}` is not needed here", extra.text));
        Some(scene.with_form(error.remove_it()))
    }
}
