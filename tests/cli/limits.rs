//! Each limit of `docs/limits.md`: a game just within it plays, and one far past it is refused quickly.

use std::fs::File;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::desk::{Desk, assert_says};

/// Many times what any case needs on a busy machine, and far less than anything quadratic would take.
const PATIENCE: Duration = Duration::from_secs(30);

/// The most memory that any case may ask for, in KiB. The compiler's stack is a quarter of it.
const MEMORY: u32 = 1 << 20;

const ONE_GAME: &str = "sim g.rules --games 1 --seed 1 --threads 1";

/// Calls with time and memory capped, giving the exit status and standard error.
#[track_caller]
pub fn capped(desk: &Desk, line: &str) -> (Option<i32>, String) {
    let mut command = desk.command(line);
    if cfg!(target_os = "linux") {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -d {MEMORY}; exec \"$0\" \"$@\"")]).current_dir(desk.path(""));
        shell.arg(command.get_program()).args(command.get_args()).env("NO_COLOR", "1");
        command = shell;
    }
    command.stdout(File::create(desk.path("out")).unwrap()).stderr(File::create(desk.path("err")).unwrap());
    let (mut child, started) = (command.spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    (child.wait().unwrap().code(), desk.read("err"))
}

#[track_caller]
fn plays(desk: &Desk) {
    assert_eq!(capped(desk, ONE_GAME), (Some(0), String::new()));
}

#[track_caller]
fn is_refused(desk: &Desk, words: &str) {
    let (status, message) = capped(desk, ONE_GAME);
    assert!(message.len() < 50_000, "the message is {} bytes long", message.len());
    assert_eq!(status, Some(1), "{message}");
    assert_says(&message, words);
}

#[track_caller]
pub fn limit(within: usize, past: &[usize], words: &str, game: impl Fn(usize) -> Desk) {
    plays(&game(within));
    past.iter().for_each(|&size| is_refused(&game(size), words));
}

pub const HEAD: &str = "game \"Limit\"\nplayers ann, bob\nvariable n = 0\n";

/// A game that ends at once, with more declarations.
pub fn game(more: impl AsRef<str>) -> Desk {
    Desk::with("g.rules", format!("{HEAD}turn: draw \"done\"\n{}\n", more.as_ref()))
}

/// A game of one move, by the action `act`.
fn one_move(more: impl AsRef<str>) -> Desk {
    Desk::with("g.rules", format!("{HEAD}turn {{\nask me to act\ndraw \"done\"\n}}\n{}\n", more.as_ref()))
}

fn formula(text: String) -> Desk {
    game(format!("setup: n = {text}"))
}

pub fn numbered(count: usize, between: &str, part: impl Fn(usize) -> String) -> String {
    (1..=count).map(part).collect::<Vec<_>>().join(between)
}

#[test]
fn file_size() {
    limit(1 << 20, &[(1 << 20) + 1, 20 << 20], "larger than 1048576 bytes", |size| {
        let start = format!("{HEAD}turn: draw \"done\"\n#");
        Desk::with("g.rules", format!("{start}{}", "x".repeat(size - start.len())))
    });
    plays(&game("\n".repeat(500_000)));
}

#[test]
fn files_in_a_game() {
    limit(63, &[64, 500], "at most 64 files", |libraries| {
        let desk = game(numbered(libraries, "\n", |library| format!("use lib{library}")));
        (1..=libraries).for_each(|library| desk.write(&format!("lib{library}.rules"), ""));
        desk
    });
}

#[test]
fn depth_of_extends() {
    limit(16, &[17, 300], "at most 16 deep", |depth| {
        let desk = Desk::with("v0.rules", game("").read("g.rules"));
        (1..depth).for_each(|at| desk.write(&format!("v{at}.rules"), format!("game \"V\" extends v{}", at - 1)));
        desk.write("g.rules", format!("game \"G\" extends v{}", depth - 1));
        desk
    });
    is_refused(&Desk::with("g.rules", "game \"G\" extends g"), "in a circle");
}

const TOO_DEEP: &str = "nested too deeply";

#[test]
fn nested_brackets() {
    limit(60, &[200, 100_000], TOO_DEEP, |depth| formula(format!("{}n{}", "(".repeat(depth), ")".repeat(depth))));
    limit(60, &[200, 100_000], TOO_DEEP, |depth| formula(format!("{}n{}", "abs(".repeat(depth), ")".repeat(depth))));
    is_refused(&formula("[".repeat(1_000_000)), "error");
    is_refused(&formula("(".repeat(1_000_000)), TOO_DEEP);
}

#[test]
fn nested_blocks() {
    limit(190, &[201, 50_000], TOO_DEEP, |depth| {
        game(format!("setup {{\n{}n = 1\n{}}}", "if n == 0 {\n".repeat(depth), "}\n".repeat(depth)))
    });
    limit(190, &[201, 90_000], TOO_DEEP, |depth| game(format!("setup: {}n = 1", "repeat 1: ".repeat(depth))));
    limit(190, &[201, 40_000], TOO_DEEP, |arms| {
        game(format!("setup {{\nif n == 1: n = 2\n{}}}", "else if n == 2: n = 3\n".repeat(arms)))
    });
}

#[test]
fn chains_of_operators() {
    limit(190, &[500, 100_000], TOO_DEEP, |signs| formula(format!("{}n", "-".repeat(signs))));
    limit(190, &[201, 100_000], TOO_DEEP, |terms| formula(vec!["n"; terms].join(" + ")));
    limit(190, &[500, 100_000], TOO_DEEP, |fields| formula(format!("n{}", ".abs".repeat(fields))));
}

#[test]
fn definitions_written_out() {
    const TOO_LARGE: &str = "too large once their definitions are written out";
    let tower = |first: &'static str, next: &'static str, used: &'static str| {
        move |height: usize| {
            let level = |at: usize| next.replace("THIS", &format!("d{at}")).replace("LAST", &format!("d{}", at - 1));
            let used = used.replace("TOP", &format!("d{height}"));
            game(format!("{first}\n{}\nsetup: {used}", numbered(height, "\n", level)))
        }
    };
    limit(12, &[20, 200], TOO_LARGE, tower("define d0 = n", "define THIS = LAST + LAST", "n = TOP"));
    limit(12, &[20, 200], TOO_LARGE, tower("define d0: n += 1", "define THIS {\nLAST\nLAST\n}", "TOP"));
    limit(8, &[20, 200], TOO_LARGE, tower("define d0(x) = x + x", "define THIS(x) = LAST(LAST(x))", "n = TOP(n)"));
    limit(450, &[1_000, 1_900], TOO_LARGE, tower("define d0 = n", "define THIS = LAST + 1", "n = TOP"));
}

#[test]
fn declarations() {
    limit(1_995, &[2_000, 20_000], "at most 2000 declarations", |count| {
        one_move(numbered(count, "\n", |at| format!("action a{at} is act: n = 1")))
    });
}

/// A turn is compiled once for each player, and each product is an instruction.
#[test]
fn instructions() {
    limit(1_450, &[1_600, 2_300], "1000000 instructions", |lines| {
        let (players, line) =
            (numbered(16, ", ", |at| format!("p{at}")), format!("n += me.number{}\n", " * n".repeat(40)));
        let turn = format!("turn {{\n{}draw \"done\"\n}}", line.repeat(lines));
        Desk::with("g.rules", format!("game \"G\"\nplayers {players}\nvariable n = 0\n{turn}\n"))
    });
}

#[test]
fn loops_that_are_written_out() {
    let nest = |things: &str, depth| numbered(depth, "", |at| format!("for x{at} in {things}: "));
    limit(12, &[24, 60], "1000000 instructions", |depth| {
        game(format!("setup: {}if false: n = 1", nest("[1, 2]", depth)))
    });
    let tower = numbered(12, "\n", |at| format!("define d{at} = d{0} + d{0}", at - 1));
    limit(6, &[30], "20000000 formulas", |depth| {
        game(format!("define d0 = n\n{tower}\nsetup: {}if false and d12 > 0: n = 1", nest("[1, 2]", depth)))
    });
    limit(19, &[22, 60], "does not stop", |depth| game(format!("setup: {}n += 1", nest("players", depth))));
}

#[test]
fn constants() {
    limit(24_000, &[24_200, 30_000], "24160 words of different fixed numbers", |count| {
        game(format!("setup {{\n{}\n}}", numbered(count, "\n", |at| format!("n = {at}"))))
    });
}

/// On a large board each set that is worked out takes eight words.
#[test]
fn values_in_one_statement() {
    limit(30, &[40, 150], "8288 words for the values", |terms| {
        let sum = |term: &str, count| format!("({})", vec![term; count].join(" + "));
        game(format!("board 22 by 22\nvariable v: cells\nsetup: v = {}", sum(&sum("v", 31), terms)))
    });
    let actions = numbered(1_500, "\n", |at| format!("action a{at}(c in adjacent(v) + v + a1) is act: n = 1"));
    plays(&one_move(format!("board 22 by 22\nvariable v: cells\n{actions}")));
}

/// Each line becomes a table of its own, with a set for each cell.
#[test]
fn tables() {
    limit(4_300, &[4_400], "16777216 words of tables", |count| {
        let line = |at: usize| format!("v = board - c - b{} - d{} - f{}", at % 22 + 1, at / 22 % 22 + 1, at / 484 + 1);
        game(format!(
            "board 22 by 22\nvariable v: cells\nsetup: for c in board {{\n{}\n}}",
            numbered(count, "\n", line)
        ))
    });
}

#[test]
fn size_of_a_position() {
    limit(55, &[70, 1_900], "too large to play", |count| {
        game(format!("board 22 by 22\n{}", numbered(count, "\n", |at| format!("variable v{at} per cell = 0"))))
    });
}

#[test]
fn errors_in_one_run() {
    let names = numbered(300, "\n", |at| format!("define name{at} = 1"));
    is_refused(
        &game(format!("{names}\nsetup {{\n{}\n}}", numbered(40_000, "\n", |at| format!("n = nome{at}")))),
        "more",
    );
    for (errors, is_cut_short) in [(50, false), (51, true)] {
        let desk = game(format!("setup {{\n{}\n}}", numbered(errors, "\n", |at| format!("n = nome{at}"))));
        let (_, message) = capped(&desk, ONE_GAME);
        assert_eq!((message.matches("error:").count(), message.contains("and 1 more")), (50, is_cut_short));
    }
}

#[test]
fn board_and_patterns() {
    limit(26, &[27, 2_000_000_000], "26 columns", |columns| game(format!("board {columns} by 2")));
    limit(32, &[33, 512], "512 cells", |rows| game(format!("board 16 by {rows}")));
    limit(22, &[23, 600], "too large", |side| game(format!("board {{\n{}}}", (". ".repeat(side) + "\n").repeat(side))));
    limit(52, &[53, 100_000], "at most 52 marks across", |width| {
        game(format!("board 3 by 3\npattern p {{\n@{}\n}}", " x".repeat(width - 1)))
    });
    limit(256, &[257, 1_000], "at most 256 patterns", |count| {
        let marks = |at: usize| numbered(10, " ", |bit| if at >> (bit - 1) & 1 == 1 { "x" } else { "." }.into());
        game(format!("board 3 by 3\n{}", numbered(count, "\n", |at| format!("pattern p{at} {{\n@ {}\n}}", marks(at)))))
    });
}

#[test]
fn cards_and_zones() {
    limit(512, &[513, 2_000_000_000], "512", |count| game(format!("piece p\nzone z open, holds {count} of p")));
    limit(512, &[513, 2_000_000_000], "512 zones", |count| game(format!("zone z[{count}] open")));
    limit(511, &[512, 60_000], "from 0 to 511", |most| game(format!("property p = 0..{most}")));
    limit(100, &[101, 500], "10000 different cards", |most| {
        game(format!("property p = 101..{0}\nproperty q = 101..{0}\ncards c = each p and q", 100 + most.min(400)))
    });
}

#[test]
fn card_tables() {
    limit(5_000, &[5_001, 60_000], "5000", |rows| {
        game(format!("cards c {{\nname, power\n{}\n}}", numbered(rows, "\n", |at| format!("card{at}, {at}"))))
    });
    limit(128, &[129, 50_000], "at most 128 columns", |columns| {
        game(format!("cards c {{\nname,{}\nimp\n}}", numbered(columns - 1, ",", |at| format!("p{at}"))))
    });
}

#[test]
fn players() {
    limit(16, &[17, 2_000_000_000], "16 players", |count| {
        Desk::with("g.rules", format!("game \"G\"\nplayers 1 to {count}\nturn: draw \"done\"\n"))
    });
    limit(16, &[17, 1_900], "16 teams", |count| {
        let teams = numbered(count, "\n", |at| format!("team t{at} = players where number == {at}"));
        Desk::with("g.rules", format!("game \"G\"\nplayers 1 to 16\n{teams}\nturn: draw \"done\"\n"))
    });
}

#[test]
fn house_rules_phases_and_choices() {
    limit(64, &[65, 20_000], "at most 64 house rules", |count| {
        game(numbered(count, "\n", |at| format!("house h{at} \"Nothing\" {{}}")))
    });
    limit(64, &[65, 1_900], "at most 64 phases", |count| {
        one_move(format!("action act: n = 1\ntiming after each act: {}", numbered(count, ", ", |at| format!("p{at}"))))
    });
    limit(8, &[9, 10_000], "at most 8 choices", |count| {
        one_move(format!("action act({}): n = 1", numbered(count, ", ", |at| format!("c{at} in 1..2"))))
    });
}

#[test]
fn numbers() {
    limit(2_147_483_647, &[2_147_483_648, usize::MAX], "too large", |number| formula(number.to_string()));
    limit(31, &[32, 1_000], "is too large", |times| game(format!("setup: repeat {times}: n = n * 2 + 1")));
}

#[test]
fn steps_between_decisions() {
    limit(1_000_000, &[2_000_002, 2_000_000_000], "the set-up does not stop", |rounds| {
        game(format!("setup: repeat {rounds}: n += 1"))
    });
    is_refused(&game("variable k = sum(i mod 2 for i in 1..2000000000)"), "stopped after 1000000 steps");
}

#[test]
fn effects_and_replies_inside_one_another() {
    limit(1_000, &[100_000, 2_000_000_000], "the effect `echo` does not stop", |depth| {
        game(format!(
            "event call(k: number)\neffect echo when call(k) where k < {depth}: announce call(k + 1)\nsetup: announce call(0)"
        ))
    });
    is_refused(&one_move("action act: ask me to act"), "the action `act` does not stop");
}

#[test]
fn legal_moves() {
    limit(990_000, &[1_000_001, 2_000_000_000], "more than 1000000 legal moves", |most| {
        one_move(format!("action act(bet in 1..{most}): n = bet"))
    });
    limit(4, &[5, 400], "more than 1000000 legal moves", |count| {
        let actions = numbered(count, "\n", |at| format!("action a{at}(x in board, y in board) is act: n = 1"));
        one_move(format!("board 22 by 22\n{actions}"))
    });
    let any_cards = "use standard_cards\nzone deck open, holds standard_deck\naction act(some in subsets(deck)): n = 1";
    is_refused(&one_move(any_cards), "more than 1000000 legal moves");
}

#[test]
fn an_endless_turn_is_cut_off() {
    let desk = Desk::with("g.rules", format!("{HEAD}turn: repeat: ask me to act\naction act: n = 1\n"));
    let report = desk.sim("g.rules --games 1");
    assert_eq!((&report["unfinished"], &report["moves"]["mean"]), (&1.into(), &100_000.0.into()));
    let report = Desk::with("g.rules", format!("{HEAD}turn: n = 1\n")).sim("g.rules --games 1");
    assert_eq!((&report["unfinished"], &report["turns"]["mean"]), (&1.into(), &1_000.0.into()));
}

#[test]
fn a_mean_counts_a_very_long_game_in_full() {
    let desk = Desk::with("g.rules", format!("{HEAD}turn: if turn_number == 70000: draw \"done\"\n"));
    assert_eq!(desk.sim("g.rules --games 2 --max-turns 100000")["turns"]["mean"], 70_000.0);
}

#[test]
fn an_example_stops_a_rule_that_draws_for_ever() {
    for (draw, script) in [("n = random(1..6)", ""), ("n = random(1..6)", "chance 3"), ("shuffle z", "chance 3")] {
        let desk = one_move(format!(
            "zone z open\naction act: while n >= 0: {draw}\nexample \"e\" {{\n{script}\nplay act\n}}"
        ));
        assert_eq!(capped(&desk, "test g.rules").0, Some(1));
        assert_says(&desk.read("out"), "the action `act` does not stop");
    }
}

#[test]
fn things_told_between_decisions() {
    for (count, is_cut_short) in [(19_990, false), (20_010, true), (900_000, true)] {
        let desk = game(format!("setup: repeat {count}: say \"tick\""));
        assert_eq!(capped(&desk, "run g.rules --seed 1").0, Some(0));
        let told = desk.read("out");
        assert_eq!(
            (told.matches("tick").count(), told.contains("than can be told")),
            (count.min(20_000), is_cut_short)
        );
    }
}

#[test]
fn cards_that_players_follow_between_decisions() {
    for (count, expectation) in [(9_990, "knows"), (10_010, "does not know"), (200_000, "does not know")] {
        let desk = Desk::with(
            "g.rules",
            format!(
                "{HEAD}cards pack = A, B, C\nzone deck hidden, holds pack\nzone pile open\n\
                 turn: ask me to act\n\
                 action act {{\nshuffle deck\nshow deck.top\nrepeat {count}: turn deck.top face down\nput deck.bottom on pile\n}}\n\
                 example \"e\" {{\nplay act\nexpect ann {expectation} deck.top\nexpect ann knows pile\n}}\n"
            ),
        );
        assert_eq!(capped(&desk, "test g.rules").0, Some(0), "{}", desk.read("out"));
    }
}

const LARGE: &str = r#"
game "Large"
use standard_cards
players 1 to SEATS
board SIDE by SIDE
zone deck hidden, holds DECKS of standard_deck
zone hand per player, seen by owner
setup {
  shuffle deck
  deal 2 from deck to players.hand
}
turn: ask me to place otherwise: win highest(players by count(it.cells)) "held the most cells"
action place(card in me.hand, cell in board where empty(cell)) {
  put card on cell face down
  card.owner = me
  turn adjacent(cell).cards face up
  adjacent(cell).cards.owner = me
  deal 1 from deck to me.hand
}
"#;

#[test]
fn a_large_game_plays_to_its_end() {
    for (seats, side, decks) in [(8, 19, 5), (16, 22, 9)] {
        let text = LARGE.replace("SEATS", &seats.to_string()).replace("SIDE", &side.to_string());
        let desk = Desk::with("g.rules", text.replace("DECKS", &decks.to_string()));
        let report = desk.sim("g.rules --games 20 --seed 1");
        assert_eq!(report["endings"]["held the most cells"], 20);
        assert_eq!(report["moves"]["mean"], f64::from(52 * decks));
        assert_eq!(report["wins"].as_object().unwrap().len(), seats);
        assert_says(&desk.ok("run g.rules --seed 1 --view p8 --max-turns 20"), "After 20 turns");
    }
}
