//! A rough split of a file into words and symbols. Unlike the parser, it accepts any text.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Text,
    /// A text that reaches the end of its line with no closing quote.
    OpenText,
    Symbol,
    LineEnd,
    FileEnd,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

/// The words that carry on the line above.
pub const JOINING_WORDS: [&str; 6] = ["and", "or", "then", "else", "where", "otherwise"];

/// Longest first. Many are other languages', so that they can be named whole.
const LONG_SYMBOLS: [&str; 22] = [
    "===", "!==", "==", "!=", "<=", ">=", "=<", "=>", "<>", "+=", "-=", "*=", "/=", ":=", "++", "--", "**", "&&", "||",
    "//", "/*", "..",
];

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.kind, Kind::LineEnd | Kind::FileEnd)
    }

    pub fn described(&self) -> String {
        const LONGEST_QUOTED: usize = 40;
        match self.kind {
            Kind::LineEnd => "the end of the line".to_string(),
            Kind::FileEnd => "the end of the file".to_string(),
            Kind::Text | Kind::OpenText => "the text in quotes".to_string(),
            _ if self.text.len() > LONGEST_QUOTED => "a long word".to_string(),
            _ => format!("`{}`", self.text),
        }
    }
}

pub fn is_word_character(c: char) -> bool {
    c == '_' || pest::unicode::XID_CONTINUE(c) || ('♔'..='♧').contains(&c)
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// The tokens, without comments, card tables or the line ends inside a continued line. The last is the file's end.
pub fn split(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let until = |stop: &dyn Fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let (kind, length) = match first {
            _ if matches!(tokens[..], [.., cards, _, brace] if cards.is("cards") && brace.is("{") && brace.end() == start)
                && !matches!(first, '{' | '}') =>
            {
                (None, until(&|c| matches!(c, '{' | '}')))
            }
            '\n' => {
                let goes_on =
                    tokens.last().is_none_or(|last| last.ends_line() || matches!(last.text, "," | "and" | "or"));
                ((!goes_on).then_some(Kind::LineEnd), 1)
            }
            '#' => (None, until(&|c| c == '\n')),
            _ if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}') => (None, first.len_utf8()),
            _ if is_word_character(first) => (Some(Kind::Word), until(&|c| !is_word_character(c))),
            _ if is_quote(first) => match rest.char_indices().skip(1).find(|&(_, c)| c == '\n' || is_quote(c)) {
                Some((at, '\n')) => (Some(Kind::OpenText), at),
                Some((at, quote)) => (Some(Kind::Text), at + quote.len_utf8()),
                None => (Some(Kind::OpenText), rest.len()),
            },
            _ => {
                let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                (Some(Kind::Symbol), long.map_or(first.len_utf8(), |symbol| symbol.len()))
            }
        };
        if JOINING_WORDS.contains(&&rest[..length]) {
            tokens.pop_if(|last| last.ends_line());
        }
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], start }));
        start += length;
    }
    tokens.push(Token { kind: Kind::FileEnd, text: "", start });
    tokens
}
