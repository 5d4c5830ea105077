//! The formatter, on files whose layout has been spoilt.

use houserule::{Options, Rules};

use super::desk::Desk;
use super::dice::Dice;

/// The same rules with other spaces and blank lines, and with comments and descriptions added.
pub fn spoilt(text: &str, dice: &mut Dice) -> String {
    let mut lines = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let is_plain = !line.contains(['"', '#']);
        let mut spaced = |word: &str| format!("{word}{}", dice.pick(&[" ", " ", " ", " ", "  ", "     ", "\t"]));
        let words: String = if is_plain {
            line.split(' ').filter(|word| !word.is_empty()).map(&mut spaced).collect()
        } else {
            line.trim().to_string()
        };
        let is_describable = ["action ", "effect ", "zone ", "define "].iter().any(|word| line.starts_with(word));
        lines.extend((is_describable && dice.percent(30)).then(|| "\"Some  words, with a # in them.\"".to_string()));
        // A table ends at any brace, even one in a comment.
        let signs = if is_describable { "{ \"" } else { "(" };
        lines.push(words + &if dice.percent(10) { format!("#note {number} {signs}") } else { String::new() });
        lines.extend(dice.percent(10).then(|| dice.pick(&["", "\n", " # a  comment", "\t"]).to_string()));
    }
    lines.join(dice.pick(&["\n", "\r\n"]))
}

/// It keeps every word and comment, plays the same, and is not changed by a second formatting.
pub fn formatting_is_harmless(text: &str) {
    let desk = Desk::with("g.rules", text);
    desk.ok("fmt g.rules");
    desk.ok("fmt --check g.rules");
    let formatted = desk.read("g.rules");
    assert_eq!(text.replace(char::is_whitespace, ""), formatted.replace(char::is_whitespace, ""));
    let remarks = |text: &str| {
        text.lines().filter_map(|line| Some(line[line.find('#')?..].trim().to_string())).collect::<Vec<_>>()
    };
    assert_eq!(remarks(text), remarks(&formatted));
    let played = |text: &str| {
        let game = Rules::from_text(text).and_then(|rules| rules.build(&Options::default().max_moves(30))).ok()?;
        let (mut play, mut moves) = (game.start(1), Vec::new());
        while let Some(last) = play.legal_moves().pop() {
            moves.push(play.play(&last).unwrap());
        }
        Some((moves, play.state()))
    };
    assert_eq!(played(text), played(&formatted));
}
