//! Rule files as editors really save them, and as people really type.

use crate::desk::{Desk, SKIRMISH, assert_says};

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

/// A whole game and the verdict of the examples.
fn behaviour(contents: impl AsRef<[u8]>) -> String {
    let desk = Desk::with("g.rules", contents);
    desk.ok("run g.rules --seed 1") + &desk.ok("test g.rules --verbose")
}

#[test]
fn however_it_is_saved_it_is_the_same_game() {
    let usual = behaviour(SKIRMISH);
    let crlf = SKIRMISH.replace('\n', "\r\n");
    let curly: String = SKIRMISH
        .split('"')
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { format!("“{part}”") } else { part.into() })
        .collect();
    let ways: [(&str, Vec<u8>); 13] = [
        ("CRLF", crlf.clone().into()),
        ("CR", SKIRMISH.replace('\n', "\r").into()),
        ("mixed line ends", SKIRMISH.replacen('\n', "\r\n", 9).into()),
        ("a byte-order mark", format!("\u{feff}{crlf}").into()),
        ("UTF-16 from Notepad", utf16(&crlf, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(&crlf, u16::to_be_bytes)),
        ("tabs", SKIRMISH.replace("  ", "\t").into()),
        ("trailing spaces", SKIRMISH.replace('\n', " \t \n").into()),
        ("non-breaking spaces", SKIRMISH.replace("  ", "\u{a0}\u{a0}").replace("10H c1", "10H\u{a0}c1").into()),
        ("wide spaces", SKIRMISH.replace("zone ", "zone\u{3000}").into()),
        ("no final newline", SKIRMISH.trim_end().into()),
        ("blank lines round it", format!("\n \n{SKIRMISH}\n\n \n").into()),
        ("curly quotes", curly.into()),
    ];
    for (way, contents) in ways {
        assert_ne!(contents, SKIRMISH.as_bytes(), "{way}");
        assert_eq!(behaviour(contents), usual, "{way}");
    }
}

#[test]
fn an_error_is_at_the_same_place_however_the_file_is_saved() {
    let wrong = SKIRMISH.replace("shuffle deck", "shuffle dekc");
    let crlf = wrong.replace('\n', "\r\n");
    for contents in [wrong.replace('\n', "\r").into(), utf16(&crlf, u16::to_le_bytes), crlf.into()] {
        assert_says(&Desk::with("g.rules", contents).refused("check g.rules"), "g.rules:21:11");
    }
}

#[test]
fn a_file_that_cannot_be_read_gets_its_cause() {
    let windows_1252 = [b"# Caf\xe9\n", SKIRMISH.as_bytes()].concat();
    let unmarked_utf16 = utf16(SKIRMISH, u16::to_le_bytes)[2..].to_vec();
    for (contents, words) in [
        (windows_1252.clone(), "Windows-1252"),
        (windows_1252, "g.rules:1:6"),
        (unmarked_utf16, "UTF-16"),
        (Vec::new(), "begin it with `game"),
    ] {
        assert_says(&Desk::with("g.rules", contents).refused("check g.rules"), words);
    }
}

#[test]
fn cards_and_cells_may_be_typed_in_any_usual_way() {
    let usual = behaviour(SKIRMISH);
    for ten in ["10h", "TH", "th", "10♥", "T♥", "10♥\u{fe0f}"] {
        assert_eq!(behaviour(SKIRMISH.replace("10H", ten)), usual, "{ten}");
        let formula = format!("expect {ten}.rank == 10 and {ten} in discard and C2.top == 6♠\n  expect south wins");
        assert_eq!(behaviour(SKIRMISH.replace("expect south wins", &formula)), usual, "{ten}");
    }
    assert_eq!(behaviour(SKIRMISH.replace("c1", "C1").replace("4S 5S (6S)", "4s 5♠ (6s)")), usual);
}

const MANY_SCRIPTS: &str = r#"
game "Река 川 🌊" "Ein Spiel für zwei"
players Зоя, 太郎
cards колода = дракон, 龍, Éclair
zone défausse open
zone рука per player, seen by owner, holds колода
setting größe = 1 in 1..3
turn: ask me to 捨てる
action 捨てる(карта in me.рука) {
  put карта on défausse
  if count(défausse) == größe: win me "победа"
}
house café "Τίποτα" {
  restrict 捨てる as 例外: карта != 龍
}
example "début" {
  given Зоя to play, Зоя.рука = [ДРАКОН]
  play 捨てる дракон
  expect Зоя wins "победа"
}
"#;

#[test]
fn names_titles_and_paths_may_be_in_any_script() {
    let path = "мои игры (2)/川.RULES";
    let desk = Desk::with(path, MANY_SCRIPTS);
    desk.write("мои игры (2)/вариант.rules", "game \"Вариант\" extends \"川.RULES\"\n");
    let text = desk.ok(&format!("run '{path}' --with café --set größe=2 --view 太郎"));
    assert_says(&text, "Река 川 🌊 with café, as 太郎 sees it");
    assert_says(&text, "After 2 turns, 太郎 wins: победа");
    assert_says(&desk.ok("test 'мои игры (2)/вариант.rules'"), "1 example passed");
}

#[test]
fn an_accent_is_the_same_whether_or_not_it_is_a_character_of_its_own() {
    let decomposed = MANY_SCRIPTS.replacen("défausse", "de\u{301}fausse", 1);
    assert_eq!(behaviour(decomposed), behaviour(MANY_SCRIPTS));
    let flags = "--with cafe\u{301} --set gro\u{308}ße=1 --from de\u{301}but";
    assert_says(&Desk::with("g.rules", MANY_SCRIPTS).ok(&format!("run g.rules {flags}")), "Зоя wins: победа");
}

#[test]
fn a_path_may_be_written_with_backslashes() {
    let desk = Desk::with("games/base.rules", SKIRMISH);
    desk.write("v.rules", r#"game "V" extends "games\base.rules""#);
    assert_says(&desk.ok("test v.rules"), "1 example passed");
}
