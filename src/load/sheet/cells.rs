//! What the text of one cell can stand for: a name, a number, a truth or a list.

use unicode_normalization::UnicodeNormalization;

use crate::source::{on_one_line, printable};

/// Most cells are one plain word or number.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// `Fire Drake` as `Fire_Drake`, so that rules and moves can name it.
pub fn as_word(text: &str) -> String {
    if is_plain(text) {
        return text.to_string();
    }
    let is_typographic = |c: char| matches!(c, '\u{200b}' | '\u{2010}'..='\u{2027}' | '«' | '»' | '¡' | '¿');
    let words = text.split(|c: char| c.is_whitespace() || is_typographic(c) || (c.is_ascii_punctuation() && c != '_'));
    printable(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_"))
}

/// A header or a property's value, in which neither case nor the width of letters matters.
pub fn as_keyword(text: &str) -> String {
    if text.is_ascii() {
        return as_word(text).to_ascii_lowercase();
    }
    as_word(&text.nfkc().collect::<String>()).to_lowercase()
}

/// Like [`as_word`], with each sign as a word: `Bolt+` is `Bolt_plus`. Texts that mean different things differ in this.
pub fn spelt_out(text: &str) -> String {
    if is_plain(text) {
        return text.to_string();
    }
    let letters: Vec<char> = text.chars().map(narrow).collect();
    let is_letter = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|c| c.is_alphabetic());
    let mut spelt = String::new();
    for (at, &c) in letters.iter().enumerate() {
        let sign = match c {
            '-' | '\u{2010}'..='\u{2015}' if is_letter(at.checked_sub(1)) && is_letter(Some(at + 1)) => "",
            '.' if !letters.get(at + 1).is_some_and(|next| next.is_numeric()) => "",
            '-' | '−' | '\u{2010}'..='\u{2015}' => "minus",
            '+' => "plus",
            '*' | '×' => "times",
            '/' => "slash",
            '\\' => "backslash",
            '<' => "less",
            '>' => "more",
            '=' => "equals",
            '%' => "percent",
            '.' => "point",
            ',' | ';' | '|' | '&' | '•' => "and",
            ':' => "colon",
            '!' => "bang",
            '?' => "query",
            '#' => "hash",
            '$' => "dollar",
            '@' => "at",
            '^' => "caret",
            '~' => "tilde",
            '†' | '‡' => "dagger",
            '(' | '[' | '{' => "open",
            ')' | ']' | '}' => "close",
            _ => {
                spelt.push(c);
                continue;
            }
        };
        spelt.extend([" ", sign, " "]);
    }
    let spelt = as_word(&spelt);
    // What is left is all dots and quotation marks.
    if spelt.is_empty() { letters.iter().map(|&c| format!("u{:x}", c as u32)).collect() } else { spelt }
}

/// Two cells hold the same value if they have the same identity. Case, spacing and the form of a number do not count.
pub fn identity(text: &str) -> String {
    let number = read_number(text).filter(|_| !text.starts_with('+'));
    spelt_out(&number.map_or(text.to_string(), |number| number.to_string())).to_lowercase()
}

/// A dash is how people write that they left a cell empty on purpose.
pub fn is_blank(text: &str) -> bool {
    matches!(text, "" | "-" | "–" | "—")
}

/// Whether it looks meant as a number, rightly written or not.
pub fn is_numeral(text: &str) -> bool {
    text.contains(char::is_numeric) && !text.starts_with(char::is_alphabetic)
}

/// What a spreadsheet shows where a formula has no result, such as `#REF!`.
pub fn is_spreadsheet_error(text: &str) -> bool {
    let is_code = |code: &str| code.len() > 2 && code.chars().all(|c| c.is_ascii_uppercase() || "/0".contains(c));
    text == "#N/A" || text.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?'])).is_some_and(is_code)
}

/// [`whole_number`], without the work of saying what is wrong.
pub fn read_number(text: &str) -> Option<i64> {
    text.contains(char::is_numeric).then(|| whole_number(text).ok())?
}

pub fn whole_number(text: &str) -> Result<i64, String> {
    if let Ok(number) = text.parse::<i32>() {
        return Ok(number.into());
    }
    let plain: String = text.chars().map(|c| if c == '−' { '-' } else { narrow(c) }).collect();
    let groups: Vec<&str> = plain.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let joined = groups.concat();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3) && joined.parse::<i64>().is_ok();
    // 1,000 and 1.000 are one in some countries and a thousand in others.
    if is_grouped && plain.contains([',', '.']) {
        return Err(format!("`{text}` could be read in two ways; if it means {joined}, write that"));
    }
    // A spreadsheet may write 7 as 7.0, 7,00 or 7E+00.
    match if is_grouped { joined } else { plain.replace(',', ".") }.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 => i32::try_from(number as i64)
            .map(i64::from)
            .map_err(|_| format!("`{text}` is too large: numbers go from {} to {}", i32::MIN, i32::MAX)),
        _ => Err(format!("expected a whole number, but found `{}`", brief(text))),
    }
}

/// A number of copies, which deck lists also write as `4x` or `x4`.
pub fn quantity(text: &str) -> Result<i64, String> {
    whole_number(text).or_else(|why| whole_number(text.trim_matches(['x', 'X', '×', ' '])).map_err(|_| why))
}

/// A yes or a no. Spreadsheets save their truths in the user's language.
pub fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().trim_end_matches('\u{fe0f}') {
        "yes" | "true" | "y" | "x" | "✓" | "✔" | "☑" | "✅" => Some(true),
        "ja" | "wahr" | "oui" | "vrai" | "sí" | "sì" | "si" | "sim" | "verdadero" | "vero" | "waar" => Some(true),
        "no" | "false" | "n" | "✗" | "✘" | "☐" | "❌" => Some(false),
        "nein" | "falsch" | "non" | "faux" | "não" | "nee" | "falso" | "onwaar" => Some(false),
        _ => None,
    }
}

/// The items of a list such as `Flying, Haste` or `Fire/Water`. Anything else is its own only item.
pub fn items(text: &str) -> Vec<&str> {
    let by_slash = text.split('/').all(|item| item.trim().chars().filter(|c| c.is_alphabetic()).count() > 1);
    let items = text.split(|c| matches!(c, ',' | ';' | '|' | '\n' | '•' | '，' | '、') || (c == '/' && by_slash));
    items.map(str::trim).filter(|item| !is_blank(item)).collect()
}

/// Whether it is up to so many words with no signs, such as `Sea Beast`, rather than a sentence.
pub fn is_term(text: &str, most_words: usize) -> bool {
    text.split_whitespace().count() <= most_words && !text.contains('\n') && identity(text) == as_keyword(text)
}

/// As a message quotes it: on one line, and cut short.
pub fn brief(text: &str) -> String {
    const LONGEST: usize = 40;
    let line = on_one_line(text);
    line.char_indices().nth(LONGEST).map_or(line.clone(), |(end, _)| format!("{}...", &line[..end]))
}

/// Full-width digits and signs as plain ones. Folding everything would turn 2² into 22.
fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { std::iter::once(c).nfkc().next().unwrap_or(c) } else { c }
}
