//! Sets text in a box. Each line is told its width, so that it stays inside even in another font than the one measured.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::markup::{Element, element};

/// From the space to the tilde, in thousandths of the size, as Helvetica, Arial and Liberation Sans have them.
const WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556,
    556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833,
    722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556,
    556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334,
    260, 334, 584,
];
const BOLDER: f64 = 1.07;
const LEADING: f64 = 1.2;
/// From one size that is tried to the next.
const SHRINKING: f64 = 0.95;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
}

pub struct Block {
    font: Font,
    lines: Vec<String>,
    /// Whether some of the text had to be left out.
    pub is_cut: bool,
}

impl Font {
    pub const fn plain(size: f64) -> Self {
        Self { size, is_bold: false }
    }

    pub const fn bold(size: f64) -> Self {
        Self { size, is_bold: true }
    }

    pub fn width(self, text: &str) -> f64 {
        let width = |c: char| match (WIDTHS.get((c as usize).wrapping_sub(32)), c.width()) {
            (Some(&width), _) => u32::from(width),
            (None, Some(0) | None) => 0,
            (None, Some(1)) if c.is_alphabetic() => 620,
            (None, Some(1)) if ('\u{2018}'..='\u{201f}').contains(&c) || c == '·' => 300,
            _ => 1000,
        };
        let boldness = if self.is_bold { BOLDER } else { 1.0 };
        f64::from(text.nfd().map(width).fold(0, u32::saturating_add)) / 1000.0 * self.size * boldness
    }

    /// Breaks at spaces, and inside a word only if that is too wide for a line.
    fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines().filter(|paragraph| !paragraph.trim().is_empty()) {
            let mut line = String::new();
            for word in paragraph.split_whitespace() {
                if !line.is_empty() && self.width(&format!("{line} {word}")) > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.extend((!line.is_empty()).then_some(' '));
                for c in word.chars() {
                    if !line.is_empty() && self.width(&line) + self.width(c.encode_utf8(&mut [0; 4])) > width {
                        lines.push(std::mem::take(&mut line));
                    }
                    line.push(c);
                }
            }
            lines.push(line);
        }
        lines
    }
}

impl Block {
    /// In the largest size, down to `least`, at which it fits. If none does, it ends in an ellipsis.
    pub fn fitted(text: &str, mut font: Font, least: f64, [width, height]: [f64; 2]) -> Self {
        loop {
            let mut block = Self { font, lines: font.wrap(text, width), is_cut: false };
            let breaks_a_word = text.split_whitespace().any(|word| word.is_ascii() && font.width(word) > width);
            if block.height() <= height && (!breaks_a_word || font.size <= least) {
                return block;
            } else if font.size <= least {
                block.lines.truncate(((height / (font.size * LEADING)) as usize).max(1));
                let last = block.lines.last_mut().expect("it was too high, so it has a line");
                while font.width(last) + font.width("…") > width && last.pop().is_some() {}
                last.push('…');
                return Self { is_cut: true, ..block };
            }
            font.size = least.max(font.size * SHRINKING);
        }
    }

    pub fn size(&self) -> f64 {
        self.font.size
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * self.font.size * LEADING
    }

    /// Centred on that point.
    pub fn draw(&self, [x, y]: [f64; 2]) -> Element {
        let pitch = self.font.size * LEADING;
        let line = |(row, text): (usize, &String)| {
            let middle = y - self.height() / 2.0 + (row as f64 + 0.5) * pitch;
            element("text")
                .numbers(["x", "y", "textLength"], [x, middle, self.font.width(text)])
                .set("lengthAdjust", "spacingAndGlyphs")
                .child(format!("{text} "))
        };
        element("g")
            .numbers(["font-size"], [self.font.size])
            .set("font-weight", if self.font.is_bold { "700" } else { "400" })
            .children(self.lines.iter().enumerate().map(line))
    }
}

/// One centred line, which is narrowed if it is wider than `most`.
pub fn label(text: &str, [x, y]: [f64; 2], size: f64, most: f64) -> Element {
    let natural = Font::bold(size).width(text);
    let fitted = (size * most / natural).clamp(size * 0.7, size);
    let label = element("text").numbers(["x", "y", "font-size"], [x, y, fitted]).child(text);
    if natural > most { label.numbers(["textLength"], [most]).set("lengthAdjust", "spacingAndGlyphs") } else { label }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn a_block_stays_in_its_box_and_loses_nothing_unless_it_says_so(text in "[a-zA-Zé語🂡 \n]{0,400}") {
            let block = Block::fitted(&text, Font::plain(6.0), 3.0, [80.0, 30.0]);
            assert!(block.height() <= 30.0 && block.lines.iter().all(|line| block.font.width(line) <= 80.01));
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(letters(&block.lines.concat()) == letters(&text), !block.is_cut);
        }
    }
}
