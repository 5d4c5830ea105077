//! What surrounds a place in a text that need not parse.

use super::errors::{Form, Kind, Place, Scene, Token, forms};

pub struct Cursor<'a> {
    pub place: Place,
    /// The words and signs of the declaration or statement, up to the place.
    pub clause: Vec<&'a str>,
    /// The names that `let`, `for`, choices and brackets have given, each with where it starts. The innermost is last.
    pub locals: Vec<(&'a str, usize)>,
    /// Whether it is between braces.
    pub is_nested: bool,
    /// Whether it is in a comment, or in a text but not between braces.
    pub is_in_prose: bool,
}

impl<'a> Cursor<'a> {
    pub fn at_end_of(text: &'a str) -> Self {
        let scene = Scene::new(0, text, text.len(), &[]);
        let tokens = &scene.tokens[..scene.at];
        let is_in_text = tokens.last().is_some_and(|last| {
            last.kind == Kind::OpenText && last.end() == text.len() && last.text.rfind('{') <= last.text.rfind('}')
        });
        let after_tokens = &text[tokens.last().map_or(0, Token::end)..];
        Self {
            place: scene.place,
            clause: tokens[scene.clause..].iter().filter(|token| !token.ends_line()).map(|token| token.text).collect(),
            locals: locals(tokens),
            is_nested: !scene.open.is_empty(),
            is_in_prose: is_in_text || after_tokens.rsplit('\n').next().is_some_and(|line| line.contains('#')),
        }
    }

    /// The words that a line can begin with here.
    pub fn forms(&self) -> &'static [Form] {
        forms(self.place)
    }
}

fn locals<'a>(tokens: &[Token<'a>]) -> Vec<(&'a str, usize)> {
    const BEFORE_BINDERS: [&str; 10] = ["(", ",", ":", "=", "for", "choose", "secret", "put", "reveal", "which"];
    // The names of each open block, and then those of the line.
    let (mut blocks, mut line, mut is_in_parameters) = (vec![Vec::new()], Vec::new(), false);
    for (index, token) in tokens.iter().enumerate() {
        let before = |steps: usize| index.checked_sub(steps).map_or("", |index| tokens[index].text);
        let is_bound_to_things =
            tokens.get(index + 1).is_some_and(|next| next.is("in")) && BEFORE_BINDERS.contains(&before(1));
        match token.text {
            "{" => blocks.push(std::mem::take(&mut line)),
            "}" if blocks.len() > 1 => drop(blocks.pop()),
            "\n" if !matches!(before(1), ":" | "=" | "(") => line.clear(),
            "(" => is_in_parameters = matches!(before(2), "define" | "when" | "before" | "after" | "prefer"),
            ")" => is_in_parameters = false,
            _ if token.kind != Kind::Word => {}
            name if before(1) == "let" || (before(2), before(1)) == ("let", "secret") => {
                blocks.last_mut().into_iter().for_each(|block| block.push((name, token.start)))
            }
            name if is_in_parameters || is_bound_to_things => line.push((name, token.start)),
            _ => {}
        }
    }
    blocks.into_iter().flatten().chain(line).collect()
}
