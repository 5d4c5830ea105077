//! `rulebook` and `print`.

use crate::desk::{Desk, SKIRMISH, assert_says};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and so on";
const BEASTS: &str = r#""Empty your hand <script>alert(1)</script> first."
game "Beasts & <b>"
players ann, bob
setting size = 2
cards pool from "beasts.csv"
face beast = cost, text, picture art
zone hand per player, seen by owner, holds pool
zone pile open
"Lay up to {size} cards."
""
"Then stop."
turn: repeat size: ask me to lay
"Put a card on the pile."
action lay(card in me.hand) {
  put card on pile
  if empty(me.hand): win me "went out"
}
house under "Cards go under the pile" { replace action lay: put card under pile }
"The pile grows."
example "laying" {
  given ann.hand = [Ant, Sea_Cow], pile = []
  play lay Ant
  expect pile.top == Ant
}
"#;

fn beasts(rows: &str) -> Desk {
    let desk = Desk::with("game/beasts.rules", BEASTS);
    desk.write(
        "game/beasts.csv",
        format!("Name,Qty,Cost,Text,Art\nAnt,3,1,Small <i>and</i> strong.,ant.png\nSea Cow,2,4,,\n{rows}"),
    );
    desk.write("game/ant.png", PNG);
    desk
}

#[test]
fn a_rulebook_reads_well() {
    let desk = beasts("");
    insta::assert_snapshot!("described", desk.ok("rulebook game/beasts.rules --with under --set size=3"));
    desk.write("bare.rules", SKIRMISH);
    insta::assert_snapshot!("outlined", desk.ok("rulebook bare.rules"));
}

#[test]
fn every_shipped_game_is_described_in_full_and_its_examples_hold() {
    let desk = Desk::new();
    for game in houserule::shipped_games() {
        let reply = desk.call(&format!("rulebook {game} --html rules.html --json"));
        assert_eq!((reply.status, &*reply.err), (0, ""), "{game}");
        assert!(!reply.out.contains(r#""source":""#) && !reply.out.contains(r#""introduction":[]"#), "{game}");
    }
}

#[test]
fn an_authors_text_stays_text() {
    let desk = beasts("");
    for command in ["rulebook", "print"] {
        desk.ok(&format!("{command} game/beasts.rules --html page.html"));
        let page = desk.read("page.html");
        assert!(["<script", "<b> ", "<b></", "<i>"].iter().all(|markup| !page.contains(markup)), "{command}");
        assert_says(&page, "Beasts &amp; &lt;b&gt;");
    }
}

#[test]
fn a_printout_has_each_copy_and_each_picture_once() {
    let desk = beasts("");
    let report = desk.json("print game/beasts.rules --html page.html");
    assert_eq!((&report["cards"], &report["sheets"]), (&10.into(), &4.into()));
    let count = |text: &str| desk.read("page.html").matches(text).count();
    assert_eq!([r#"data-card="Ant""#, ">Sea Cow <", "data:image/png", r#"class="reverse""#].map(count), [6, 4, 1, 10]);
    assert_eq!(desk.json("print game/beasts.rules --html page.html --no-backs --card 40")["sheets"], 1);
    assert_says(&desk.refused("print game/beasts.rules --html game/beasts.csv"), "would destroy");
    assert_says(&desk.refused("print pig --html page.html"), "no cards, pieces or board");
}

#[test]
fn text_that_cannot_fit_is_reported_in_both_places() {
    let desk = beasts(&format!("Bore,1,1,{},\nWordy,1,1,{},\n", "On and on. ".repeat(200), "On and on. ".repeat(50)));
    let reply = desk.call("print game/beasts.rules --html page.html");
    [&reply.err, &desk.read("page.html")]
        .iter()
        .for_each(|text| assert_says(text, "`Bore` has no room for all of its text"));
    assert!(!reply.err.contains("Wordy"));
}

#[cfg(unix)]
#[test]
fn only_plain_pictures_in_the_games_folder_are_read() {
    let desk = Desk::with("elsewhere.png", PNG);
    let outside = desk.path("elsewhere.png");
    let rows = format!(
        "Up,1,1,,../private.png\nLink,1,1,,link.png\nRoot,1,1,,{}\nDrawn,1,1,,drawn.png\nLost,1,1,,lost.png\n",
        outside.display()
    );
    let desk = beasts(&rows);
    desk.write("private.png", PNG);
    desk.write("game/drawn.png", "<svg onload='alert(1)'/>");
    std::os::unix::fs::symlink(&outside, desk.path("game/link.png")).unwrap();
    for command in ["check game/beasts.rules", "print game/beasts.rules --html page.html"] {
        let warnings = desk.call(command).err;
        assert_eq!(warnings.matches("is outside the folder").count(), 3, "{warnings}");
        ["`drawn.png` is not a PNG", "there is no file `lost.png`"]
            .iter()
            .for_each(|cause| assert_says(&warnings, cause));
    }
    assert_eq!(desk.read("page.html").matches("data:image").count(), 1);
}
