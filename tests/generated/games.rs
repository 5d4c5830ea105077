//! Writes whole rule files.

use super::dice::Dice;
use super::formulas::{Scope, Writer};

pub fn game(seed: u64) -> String {
    let (mut writer, nothing) = (Writer::new(seed), Scope::default());
    let mut text = writer.furniture() + "timing after each main: early, late\n";
    text += &format!(
        "turn {{\ntire\nask me to main or pass\nif can(choose, turn_number - 3): mix(1)\n{}\
         if count(me.hand) < 3: deal 1 from deck to me.hand\n\
         for c in me.hand: if count(me.hand) > 7: put c on bin\n\
         mix(sum(count(c) * (c.row + 3 * c.column) + c.heat for c in board))\n\
         mix(n1 + n2 + count(vcells) + count(vcards) + count(bin))\n}}\n",
        writer.block(&Scope { in_turn: true, may_ask: true, ..Scope::default() }, 2)
    );
    for number in 0..writer.dice.roll(1..=3) {
        text += &writer.action(&format!("act{number}"), "main");
    }
    text += &(writer.action("answer", "reply") + &writer.number_action());
    for number in 0..writer.dice.roll(0..=3) {
        text += &writer.effect(&format!("effect{number}"));
    }
    if writer.dice.percent(15) {
        text += &writer.fill("effect always at late {body}\n", &nothing, 2);
    }
    if writer.dice.percent(60) {
        text += &writer.step_action();
    }
    if writer.dice.percent(30) {
        let [condition, player] = ["bool", "player"].map(|kind| writer.formula(kind, &nothing, 1));
        text += &format!(
            "effect counter before reply where {condition} {{\n\
             if random(1..3) == 1: ask {player} to reply or pass\nif random(1..4) == 1: cancel\n}}\n"
        );
    }
    if writer.dice.percent(20) {
        text += &writer.fill("restrict main as limit: {bool}\n", &nothing, 2);
    }
    if writer.dice.percent(40) {
        text += &writer.card_rules();
    }
    text
}

/// A [`game`] with so many rules about single cards that they are dispatched, and moves whose tests are put off.
pub fn crowded(seed: u64) -> String {
    let (mut text, mut dice) = (game(seed), Dice::new(!seed));
    let card = |number: i32| format!("{}{}", number / 4 % 5 + 1, ["C", "O", "S", "W"][number as usize % 4]);
    let (is_exclusive, timings) = (dice.percent(40), ["", "", "", " at early", " once at late"]);
    for number in 0..if is_exclusive { dice.pick(&[7, 20]) } else { dice.pick(&[8, 20, 70]) } {
        let (own, rank) = (card(number), dice.roll(1..=5));
        let tests =
            [format!("ed == {own}"), format!("ed.rank == {rank}"), format!("{own} in p1.hand"), "en > 1".into()];
        let test = if is_exclusive { &tests[0] } else { &tests[dice.roll(0..=3) as usize] };
        let (more, timing) = (dice.pick(&["", " and n1 >= 0", " and hash mod 2 == 0"]), dice.pick(&timings));
        let sequel = dice.pick(&["", "", "if en < 2 and any(bin): announce bang(bin.top, en + 1)\n"]);
        // See `tests/reference/faults/once-in-its-own-round.rules`.
        let sequel = if timing.contains("once") { "" } else { sequel };
        text += &format!(
            "effect many{number} when bang(ed, en) where {test}{more}{timing} {{\nmix({number})\n{sequel}}}\n"
        );
    }
    let branches: Vec<String> =
        (0..9).map(|number| format!("if c == {}: mix({number})", card(dice.roll(0..=19)))).collect();
    text += &format!(
        "event bang(card, amount: number)\nstat might = 1\n\
         effect drum after main: for c in me.hand {{\nannounce bang(c, 1)\nmix(c.might)\n{}\nmix(0)\n{}\nelse: mix(99)\n}}\n",
        branches.join("\n"),
        branches.join("\nelse ")
    );
    for number in 0..20 {
        let rules = [
            "while in hand: after main: mix(this.rank)",
            "while in hand: when bang(other) where other != this at late: mix(this.rank + 7)",
            "when bang(this): mix(this.rank + 3)",
            "while in hand: me.hand.might += this.rank",
            "while in play: p1.hand.might = this.rank",
        ];
        let chosen: Vec<&str> = rules.into_iter().filter(|_| dice.percent(45)).collect();
        if !chosen.is_empty() {
            text += &format!("card {} {{\n{}\n}}\n", card(number), chosen.join("\n"));
        }
    }
    let costly = [
        "any(overlap(connected(spot, (board where empty) + spot), board where any(it)))",
        "any(overlap(adjacent(connected(spot, board where empty)), p1.cells))",
        "count(slide(spot, hop, board where empty)) < count(board where it.top == pawn)",
        "any(other.row > spot.row and other.top == pawn for other in board)",
    ];
    text + &format!(
        "action flood(spot in board where empty(spot) and {}) is main: mix(spot.row)\n\
         action wade(c in me.hand, spot in board where {}) is main: put c on spot\n",
        dice.pick(&costly),
        dice.pick(&costly)
    )
}

/// A game with one move under two names. `dare` needs a condition to hold afterwards, and `go` records whether it does.
pub fn lookahead(seed: u64) -> String {
    let (mut writer, scope) = (Writer::new(seed), Scope::default().with("src", "cell").with("dst", "cell"));
    let mut text = writer.furniture() + "variable verdict = false\nturn {\ntire\nask me to go, dare or pass\n}\n";
    let (reach, condition) =
        (writer.phrase("reach", &Scope::default(), 1).replace('%', "src"), writer.formula("bool", &scope, 3));
    let body = writer.fill("put src.top on dst\nn1 = {num} mod 5\nvcells = {cells}\nannounce ping(dst)\n", &scope, 2);
    text +=
        &writer.fill("effect warm when ping(ec): ec.heat += {num} mod 3\n", &Scope::default().with("ec", "cell"), 2);
    let choices = format!("(src in board where any(src), dst in {reach})");
    text += &format!("action go{choices} {{\n{body}verdict = {condition}\n}}\naction dare{choices} {{\n{body}}}\n");
    text + &format!("restrict dare as wary: afterwards ({condition})\n")
}

/// A game whose examples each work one formula out twice: compiled, in an action, and by the evaluator, in an `expect`.
pub fn formulas_with_examples(seed: u64) -> String {
    let (mut writer, scope) = (Writer::new(seed), Scope { in_example: true, ..Scope::default() });
    let mut text = writer.furniture() + "turn: repeat: ask me to probing\n";
    for kind in ["num", "bool", "cells", "cards", "players", "cell", "card"] {
        let formula = writer.formula(kind, &scope, 3);
        let words = formula.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        let without_me: String = words
            .map(|word| match word.split_at(word.trim_end_matches(|c: char| !c.is_alphanumeric()).len()) {
                ("me", rest) => format!("p1{rest}"),
                ("opponents", rest) if rest != "(" => format!("opponents(p1){rest}"),
                _ => word.to_string(),
            })
            .collect();
        let declared = kind.replace("num", "number").replace("bool", "truth");
        text += &format!(
            "variable out_{kind}: {declared}\naction probe_{kind} is probing: out_{kind} = {formula}\n\
             example \"{kind}\" {{\nplay probe_{kind}\nexpect out_{kind} == {without_me}\n}}\n"
        );
    }
    text
}

impl Writer {
    /// Players, board, cards, variables and set-up. Their sizes give sets of every width.
    fn furniture(&mut self) -> String {
        let is_hex = self.dice.percent(20);
        let ways = &["up", "down", "left", "right"][..if is_hex { 2 } else { 4 }];
        let seats = 1..=self.dice.pick(&[2, 2, 3, 4]);
        let players: Vec<_> = seats.map(|seat| format!("p{seat} facing {}", self.dice.pick(ways))).collect();
        let (players, board, hop, skip) = (players.join(", "), self.board(is_hex), self.pattern(), self.pattern());
        let (ranks, pawns) = (self.dice.pick(&[5, 5, 5, 8, 8, 13, 16, 17, 34]), self.dice.pick(&[2, 4, 9]));
        let (refill, piles) = (self.dice.pick(&["", ", refills from bin"]), self.dice.pick(&["open", "hidden"]));
        let (face_down, face_up) = (self.dice.roll(0..=6), self.dice.roll(0..=6));
        let common = include_str!("common.txt");
        format!(
            "game \"Generated\"\nplayers {players}\nboard {board}\npattern hop {hop}\npattern skip {skip}\n\
             property rank = 1..{ranks}\n{common}\
             zone deck hidden, holds pack{refill}\nzone pile[3] {piles}\n\
             zone supply per player, open, holds {pawns} of pawn\n\
             setup {{\nshuffle deck\ndeal 3 from deck to players.hand\ndeal 1 from deck to pile\n\
             for p in players: repeat 3: deal 1 from p.supply to random(board)\n\
             repeat {face_down}: deal 1 from deck to random(board) face down\n\
             repeat {face_up}: deal 1 from deck to random(board) face up\n}}\n"
        )
    }

    fn board(&mut self, is_hex: bool) -> String {
        let sizes = [(3, 3), (4, 3), (3, 6), (5, 5), (4, 4), (2, 2), (8, 8), (7, 6), (9, 8), (12, 11)];
        let (width, height) = self.dice.pick(&sizes);
        let wrapping = self.dice.pick(&["", "", "", "", "wrapping sides ", "wrapping ends ", "wrapping both "]);
        let shape = match self.dice.percent(30) {
            // The phrases name the four cells in the corner.
            true => drawing(
                width,
                height,
                |x, y| {
                    if (x > 1 || y < height - 2) && self.dice.percent(15) { "-" } else { "." }
                },
            ),
            false => format!("{width} by {height}"),
        };
        format!("{}{wrapping}{shape}", if is_hex { "hex " } else { "" })
    }

    fn pattern(&mut self) -> String {
        let reach = self.dice.pick(&[1, 1, 2]);
        drawing(2 * reach + 1, 2 * reach + 1, |x, y| match (x - reach, y - reach) {
            (0, 0) => "@",
            (0, -1) => "x",
            _ => self.dice.pick(&["x", ".", ".", "."]),
        })
    }
}

fn drawing(width: i32, height: i32, mut mark: impl FnMut(i32, i32) -> &'static str) -> String {
    let rows: Vec<_> = (0..height).map(|y| (0..width).map(|x| mark(x, y)).collect::<Vec<_>>().join(" ")).collect();
    format!("{{\n{}\n}}", rows.join("\n"))
}
