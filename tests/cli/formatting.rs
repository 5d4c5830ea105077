//! `houserule fmt`. Its properties are tested in `tests/generated/`.

use crate::desk::{Desk, assert_says};

const UNTIDY: &str = r#"

# About it.
game   "Untidy"    # trailing
use standard_cards
players ann,bob



board{
      . .   .
      . X   .   # a row
}
cards beasts {
	name,	cost
  Ant ,   1
}
zone deck    hidden , holds standard_deck+beasts
zone discard open
    variable  low= - 1
event hit( cell,amount :number )
turn{

        "Move."
  step one :ask me to go
  if low<0 :if low not   in 1 .. 3 : stop_it
     else : low=low- 1
  else {
	# only a comment

  }
  repeat 2 :
  say "{ me }  waits"
}
define stop_it { }
action go (card in deck where red (card)
and card . rank>3) {
ask me to go or pass
otherwise {
announce hit (a1,max (1,
2
))
}
}
example "one"{
given board {
. . .
. . .
}
given discard=[ 7H ,(8H) ]
expect   illegal   go   7H
}
# The end"#;

#[test]
fn a_file_is_tidied_once() {
    let desk = Desk::with("a.rules", UNTIDY);
    let reply = desk.call("fmt --check a.rules");
    assert_eq!((reply.status, &*reply.out, &*desk.read("a.rules")), (1, "a.rules: would change\n", UNTIDY));
    assert_eq!(desk.ok("fmt a.rules"), "a.rules: formatted\n");
    insta::assert_snapshot!(desk.read("a.rules"));
    assert_eq!(desk.json("fmt --check a.rules")["files"][0]["changed"], false);
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_the_others_are_done() {
    let desk = Desk::with("good.rules", "game  \"A\"");
    let broken =
        ["game  \"B\"\nturn {", "game  \"B\"\nexample \"x\" {\n  exepct 1\n}", "game  \"B\"\nturn {\nif a: b\n  c\n}"];
    for bytes in broken.map(str::as_bytes).into_iter().chain([&b"game  \"caf\xe9\""[..]]) {
        desk.write("bad.rules", bytes);
        assert_says(&desk.refused("fmt bad.rules good.rules"), "--> bad.rules:");
        assert_eq!(std::fs::read(desk.path("bad.rules")).unwrap(), bytes);
    }
    assert_eq!(desk.read("good.rules"), "game \"A\"\n");
    assert_says(&desk.refused("fmt absent.rules"), "absent.rules");
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let desk = Desk::with("a.rules", "\u{feff}game  \"A\"\r\nplayers a,b\r\n");
    desk.ok("fmt a.rules");
    assert_eq!(desk.read("a.rules"), "\u{feff}game \"A\"\r\nplayers a, b\r\n");
    desk.ok("fmt --check a.rules");
}

#[test]
fn what_ships_is_formatted() {
    let (desk, root) = (Desk::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    desk.ok("new towers");
    desk.ok("new longer --extends breach");
    let files =
        ["rules", "rules/lib", "rules/variants"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let files =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "rules"));
    let output = desk.command("fmt --check towers.rules longer.rules").args(files).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stdout)), (Some(0), "".into()));
}
