//! Bytes to text, however an editor saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The text with `\n` line ends and composed accents, and where it first went wrong, if it did.
pub fn decode(bytes: &[u8]) -> (String, Option<usize>) {
    // This honours a UTF-8 or UTF-16 byte-order mark.
    let (decoded, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    normalised(&decoded, malformed)
}

/// The same for a table, with the name of its encoding. Excel saves CSV in the code page of the user's Windows.
pub fn decode_table(bytes: &[u8]) -> (String, &'static str, Option<usize>) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A western domain makes Windows-1252 win where a short file could be in any Latin code page.
    let (decoded, encoding, malformed) = detector.guess(Some(b"de"), Utf8Detection::Allow).decode(bytes);
    let (text, fault) = normalised(&decoded, malformed);
    (text, encoding.name(), fault)
}

fn normalised(decoded: &str, malformed: bool) -> (String, Option<usize>) {
    let mut text = decoded.replace("\r\n", "\n").replace('\r', "\n");
    if !text.is_ascii() {
        text = text.nfc().collect();
    }
    let fault = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER));
    (text, fault)
}

/// The error for the place where [`decode`] went wrong.
pub fn not_text(at: Span) -> Diagnostic {
    Diagnostic::error(at, "this file is not saved as UTF-8 text")
        .label("this character cannot be read")
        .hint("it may be in Windows-1252 (\"ANSI\") or UTF-16 without a byte-order mark: save it again as UTF-8")
}

/// A name typed on the command line, in the form that names in files have.
pub fn normalise(name: &str) -> String {
    name.trim().nfc().collect()
}

/// The text in UTF-8, with the line ends that the file had, and a byte-order mark if it had one.
pub fn encode_like(bytes: &[u8], text: &str) -> Vec<u8> {
    let mark = if encoding_rs::Encoding::for_bom(bytes).is_some() { "\u{feff}" } else { "" };
    let line_end = if encoding_rs::UTF_8.decode(bytes).0.contains("\r\n") { "\r\n" } else { "\n" };
    [mark, &text.replace('\n', line_end)].concat().into_bytes()
}
