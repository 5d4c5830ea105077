//! Reads `phrases.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

static PHRASES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let (mut phrases, mut heading) = (HashMap::<_, Vec<_>>::new(), "");
    for paragraph in include_str!("phrases.txt").split("\n\n").filter(|paragraph| !paragraph.starts_with('#')) {
        for (index, line) in paragraph.lines().enumerate() {
            match index {
                0 => heading = line.trim_matches(['[', ']']),
                _ => phrases.entry(heading).or_default().push(line.trim_matches('~')),
            }
        }
    }
    phrases
});

/// The phrases under a heading, if it has any.
pub fn under(heading: &str) -> &'static [&'static str] {
    PHRASES.get(heading).map_or(&[], Vec::as_slice)
}
