//! The limits of `docs/limits.md` on cards' rules, maps, looking ahead, pictures and balancing, on both sides.

use crate::desk::Desk;
use crate::limits::{HEAD, game, limit, numbered};
use crate::limits_of_tools::{is_refused, passes};

#[test]
fn rules_and_kinds_of_cards() {
    limit(19_800, &[20_001, 30_000], "at most 20000 rules", |rules| {
        let block =
            |card| format!("card c{card} {{\n{}\n}}", numbered(100, "\n", |at| format!("when e{at}(this): n += 1")));
        let (cards, events) = (rules.div_ceil(100), numbered(100, "\n", |at| format!("event e{at}(card)")));
        let declared =
            format!("cards pool = kept, {}\nzone deck open, holds kept", numbered(cards, ", ", |at| format!("c{at}")));
        game(format!("{declared}\n{events}\n{}", numbered(cards, "\n", block)))
    });
    limit(10_000, &[10_001, 100_000], "at most 10000 different cards", |cards| {
        game(format!(
            "cards pool = kept, {}\nzone deck open, holds kept",
            numbered(cards - 1, ",", |at| format!("c{at}"))
        ))
    });
}

#[test]
fn dice_and_routes() {
    limit(1_000, &[1_001, 100_000], "from 1 to 1000 faces", |faces| game(format!("die big = 1..{faces}")));
    limit(1_000_000, &[1_000_001, 1 << 40], "from 0 to 1000000", |length| {
        game(format!("place A, B\nroute A - B length {length}"))
    });
    limit(512, &[513, 20_000], "at most 512", |places| {
        game(format!("place 1..{places}\nroute {}", numbered(400, " - ", |at| (at % 399 + 1).to_string())))
    });
    limit(512, &[513, 4_000], "at most 512 routes", |routes| {
        game(format!("place A, B\nroutes {{\nfrom, to\n{}}}", "A, B\n".repeat(routes)))
    });
}

#[test]
fn moves_in_a_row_and_spare_cards() {
    limit(100, &[101, 1_000_000], "over 100 moves in a row", |moves| {
        let rules = format!("turn: if most(go) > 0: draw \"done\"\naction go where n < {moves}: n += 1");
        Desk::with("g.rules", format!("{HEAD}{rules}\n"))
    });
    limit(24, &[25, 1_000_000], "no spare", |count| {
        game(format!("piece imp\nzone pile open\nsetup: repeat {count}: put new imp on pile"))
    });
}

#[test]
fn pictures_and_sheets() {
    const MOST: u64 = 16 << 20;
    let desk = game(format!(
        "cards pool = {}\nzone deck open, holds pool\nface art = picture \"{{name}}.png\"",
        numbered(17, ", ", |at| format!("c{at}"))
    ));
    let warnings = |sizes: &[u64]| {
        for (card, &size) in sizes.iter().chain(std::iter::repeat(&9)).take(17).enumerate() {
            let path = desk.path(&format!("c{}.png", card + 1));
            std::fs::write(&path, [b"\x89PNG\r\n\x1a\n", &[card as u8][..]].concat()).unwrap();
            std::fs::File::options().write(true).open(path).unwrap().set_len(size).unwrap();
        }
        let (status, message) = crate::limits::capped(&desk, "check g.rules");
        (status == Some(0)).then(|| message.matches("goes without its picture").count())
    };
    assert_eq!([warnings(&[MOST]), warnings(&[MOST + 1]), warnings(&[1 << 36])], [Some(0), Some(1), Some(1)]);
    assert_eq!(warnings(&[MOST; 16]), Some(1));

    let desk = game("board 22 by 22\npiece pawn\nzone box open, holds pawn");
    passes(&desk, "print g.rules --html g.html --cell 130");
    is_refused(&desk, "print g.rules --html g.html --cell 180", "the most is 200");
}

#[test]
fn entrants_and_things_to_tune() {
    let strategies = numbered(17, "\n", |at| format!("strategy s{at}: go"));
    let settings = numbered(201, "\n", |at| format!("setting k{at} = 0"));
    let desk = Desk::with(
        "g.rules",
        format!("{HEAD}turn: ask me to go\naction go: win me \"went\"\n{strategies}\n{settings}\n"),
    );
    let matchups = |count| {
        format!(
            "matchups g.rules --games 1 --seed 1 --threads 1 --bots {}",
            numbered(count, ",", |at| format!("strategy:s{at}"))
        )
    };
    passes(&desk, &matchups(16));
    is_refused(&desk, &matchups(17), "at most 16 entrants");
    let tune =
        |varied: String| format!("tune g.rules --target turns=1 --games 2 --budget 40 --seed 1 --threads 1 {varied}");
    let dials = |count| numbered(count, " ", |at| format!("--vary k{at}=0..1"));
    passes(&desk, &tune(dials(200)));
    is_refused(&desk, &tune(dials(201)), "at most 200 things");
    passes(&desk, &tune("--vary k1=1..100000".to_string()));
    is_refused(&desk, &tune("--vary k1=1..2000000000".to_string()), "100000");
}
