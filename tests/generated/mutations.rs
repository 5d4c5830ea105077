//! Makes the slips and experiments of a designer's hand in a rule file.

use super::dice::Dice;

/// Words that can take each other's place and leave a file well typed.
const ALIKE: [&[&str]; 9] = [
    &["0", "1", "2", "3", "4", "7", "13", "64", "2147483647"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["=", "+=", "-="],
    &["and", "or"],
    &["on", "under"],
    &["up", "down"],
    &["if", "while"],
];

/// The file without its comments, descriptions and examples, and with one line changed, moved, doubled or lost.
pub fn mutant(text: &str, dice: &mut Dice) -> String {
    let mut in_example = false;
    let is_rule = |line: &&str| {
        let is_skipped = in_example || line.starts_with("example ");
        in_example = is_skipped && !line.starts_with('}');
        !is_skipped && !line.trim().is_empty() && !line.trim().starts_with(['#', '"'])
    };
    let mut lines: Vec<String> = text.lines().filter(is_rule).map(String::from).collect();
    let (at, other) = (dice.below(lines.len()), dice.below(lines.len()));
    match dice.roll(1..=10) {
        1 => _ = lines.remove(at),
        2 => lines.insert(at, lines[at].clone()),
        3 => lines.swap(at, other),
        4 => lines[at] = lines[at].chars().take(dice.below(lines[at].len())).collect(),
        5 => lines[at] = with_a_word_from(&lines[at], &lines[other], dice),
        _ => lines[at] = with_a_like_word(&lines[at], dice).unwrap_or_default(),
    }
    lines.join("\n")
}

fn with_a_word_from(line: &str, other: &str, dice: &mut Dice) -> String {
    let [old, new] = [line, other].map(|line| dice.pick(&line.split_whitespace().collect::<Vec<_>>()));
    line.replacen(old, new, 1)
}

fn with_a_like_word(line: &str, dice: &mut Dice) -> Option<String> {
    let mut words: Vec<&str> = line.split(' ').collect();
    let family = |at: usize| Some((at, *ALIKE.iter().find(|family| family.contains(&words[at]))?));
    let places: Vec<_> = (0..words.len()).filter_map(family).collect();
    let (at, family) = (!places.is_empty()).then(|| dice.pick(&places))?;
    words[at] = dice.pick(family);
    Some(words.join(" "))
}
