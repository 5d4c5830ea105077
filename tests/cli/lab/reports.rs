//! CSV, the page, and reports that are cut short.

use std::collections::BTreeMap;

use super::{desk_with_sums, number};
use crate::desk::{Desk, assert_says};

fn rows(csv: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The names of the elements in a page.
fn elements(page: &str) -> impl Iterator<Item = &str> {
    page.split('<').skip(1).map(|tag| tag.trim_start_matches('/').split([' ', '>']).next().unwrap())
}

#[test]
fn the_csv_holds_the_figures_of_the_json() {
    let desk = desk_with_sums();
    let compared = desk.report("compare sums.rules --combinations three,five --games 80 --seed 1 --csv out.csv");
    let rows = rows(&desk.read("out.csv"));
    let cell = |kind: &str, name: &str, measure: &str, column: &str| -> f64 {
        let row = rows.iter().find(|row| [&row["kind"], &row["name"], &row["measure"]] == [kind, name, measure]);
        row.unwrap()[column].parse().unwrap()
    };
    let arm = &compared["arms"][1];
    for (column, expected) in [
        ("value", number(&arm["result"]["wins"]["ann"]) / 80.0),
        ("low", number(&arm["result"]["intervals"]["wins"]["ann"][0])),
        ("difference_high", number(&arm["differences"]["wins.ann"]["high"])),
    ] {
        assert!((cell("arm", "three", "wins.ann", column) - expected).abs() < 1e-12, "{column}");
    }
    assert_eq!(cell("effect", "five", "measures.total", "difference"), 7.0);
    assert_eq!(cell("interaction", "three with five", "measures.total", "difference"), 4.0);
}

#[test]
fn the_page_says_what_changed_and_marks_it() {
    let desk = desk_with_sums();
    desk.ok("compare sums.rules --combinations three,five --games 80 --seed 1 --html out.html");
    let page = desk.read("out.html");
    for words in [
        "<b>three</b> (&quot;Adds 3&quot;): <code>total</code> rises",
        "<b>three with five</b>: <code>total</code> rises, +4.00",
        "<small>+12.00 ±0.05 *</small>",
    ] {
        assert_says(&page, words);
    }
    desk.ok("compare sums.rules --try idle --games 80 --seed 1 --html out.html");
    assert!(!desk.read("out.html").contains("class=changed"));
}

#[test]
fn a_small_figure_is_never_shown_as_zero() {
    let rules = "game \"G\"\nplayers a, b\nmeasure rare = 0
        play {\n if random(1..1000) == 1: rare = 1\n lose players \"ran out of time\"\n}\n";
    let desk = Desk::with("g.rules", rules);
    let text = desk.ok("sim g.rules --games 10000 --seed 1");
    let row = |label: &str| text.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().split_whitespace();
    let mean = number(&desk.sim("g.rules --games 10000 --seed 1")["measures"]["rare"]["mean"]);
    let shown: Vec<f64> = row("rare").filter_map(|word| word.trim_start_matches('±').parse().ok()).collect();
    assert!(
        shown.len() == 3 && shown.iter().all(|&figure| figure > 0.0) && (shown[0] - mean).abs() < shown[1],
        "{text}"
    );
    assert_eq!(row("a wins").collect::<Vec<_>>(), ["0.0%", "0.0", "to", "0.04", "0"]);
    assert!(!text.contains("turns"), "{text}");
}

#[test]
fn players_who_lose_together_have_not_drawn() {
    for (players, label) in [("players a", "not won"), ("players a, b\nteam all = [a, b]", "all lose")] {
        let desk = Desk::with("g.rules", format!("game \"G\"\n{players}\nturn: lose players \"sank\"\n"));
        for line in ["sim g.rules", "compare g.rules g.rules"] {
            let text = desk.ok(&format!("{line} --games 5 --html out.html"));
            assert!([text, desk.read("out.html")].iter().all(|text| text.contains(label) && !text.contains("draws")));
        }
    }
    let report =
        Desk::with("g.rules", "game \"G\"\nplayers a, b\nturn: lose to the game \"sank\"\n").sim("g.rules --games 5");
    assert_eq!([&report["all_lose"], &report["draws"]], [5, 0]);
}

#[test]
fn the_board_is_drawn_in_its_true_shape() {
    for (game, cells, corners) in [("hex", 49, 6), ("connect-four", 42, 4), ("pig", 0, 0)] {
        let desk = Desk::new();
        desk.ok(&format!("sim {game} --games 5 --seed 1 --html out.html"));
        let page = desk.read("out.html");
        let polygons = page.lines().filter(|line| line.starts_with("<polygon"));
        assert_eq!(polygons.map(|line| line.matches(',').count()).collect::<Vec<_>>(), vec![corners; cells], "{game}");
    }
}

#[test]
fn every_shipped_game_has_a_page_even_of_one_game() {
    for game in houserule::shipped_games() {
        let desk = Desk::new();
        desk.ok(&format!("compare {game} {game} --games 1 --max-turns 5 --seed 1 --html out.html"));
        let page = desk.read("out.html");
        assert!(page.contains("<svg") && !page.contains("NaN") && !page.contains("could not be drawn"), "{game}");
    }
}

#[test]
fn text_from_files_stays_text() {
    let markup = "</text></svg></title><script>alert(1)</script><img src=x> & `<i>` \u{1b}[2J\u{202e}";
    let rules = format!(
        "game \"{markup}\"\nplayers ann, bob\nturn: ask me to go\naction go(n in 1..3) {{
           if n == 1: win me \"{markup}\"
           if n == 2: win me \"=1+1, or so\"
           if n == 4: draw \"<iframe>\"
         }}\n"
    );
    let desk = Desk::with("g.rules", rules);
    let arms = "[[arm]]\nname = '=HYPERLINK(\"x\"), <script>'\n[[arm]]\nname = \"@a\\nb\\u001b[31m\"";
    desk.write("e.toml", format!("title = '<script>'\ngame = 'g.rules'\n{arms}\n"));
    for line in ["sim g.rules", "experiment e.toml"] {
        let printed = desk.ok(&format!("{line} --games 50 --seed 1 --html out.html --csv out.csv"));
        let (page, csv) = (desk.read("out.html"), desk.read("out.csv"));
        for text in [&printed, &page, &csv] {
            assert!(!text.contains(['\u{1b}', '\u{202e}']), "{text}");
        }
        let known = "!doctype html head meta style title body main header section h1 h2 h3 p div span b small code pre kbd \
            ul li dl dt dd details summary figure figcaption table thead tbody tr th td svg text line polyline circle rect";
        assert_eq!(elements(&page).find(|name| !known.split(' ').any(|known| known == *name)), None);
        assert_eq!(page.matches("<svg").count(), page.matches("</svg>").count());
        assert_says(&page, "&lt;script&gt;alert(1)&lt;/script&gt;");
        assert!(!["href", "url(", "@import"].iter().any(|fetch| page.contains(fetch)));
        let rows = rows(&csv);
        assert!(rows.iter().any(|row| row["measure"] == "endings.=1+1, or so"));
        assert!(rows.iter().all(|row| !row["name"].starts_with(['=', '@'])), "{csv}");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let desk = Desk::with("e.toml", "game = 'breach'");
    // These games would take years.
    for command in ["sim breach", "compare breach", "experiment e.toml"] {
        for (flag, words) in [("--html nowhere/out.html", "its folder does not exist"), ("--csv .", "it is a folder")] {
            assert_says(&desk.refused(&format!("{command} --games 1000000000000 {flag}")), words);
        }
    }
    assert_eq!(desk.files(), ["e.toml"]);
}

#[test]
fn a_report_is_never_written_over_what_was_read() {
    let rules =
        "game \"G\"\nplayers a\ncards goods from \"goods.csv\"\nzone box open, holds goods\nturn: win me \"done\"\n";
    let desk = Desk::with("g.rules", rules);
    desk.write("goods.csv", "name,price\nsalt,1\n");
    desk.write("e.toml", "game = 'g.rules'");
    desk.write("shard.json", desk.ok("sim g.rules --games 2 --seed 1 --shard 1/1"));
    let contents = || desk.files().iter().map(|name| desk.read(name)).collect::<Vec<_>>();
    let before = contents();
    for (line, words) in [
        ("sim g.rules --csv ./goods.csv", "a file that this command reads"),
        ("compare pig g.rules --csv goods.csv", "a file that this command reads"),
        ("sim pig --html g.rules", "a rule file"),
        ("experiment e.toml --html e.toml", "a file that this command reads"),
        ("merge shard.json --csv shard.json", "a file that this command reads"),
        ("sim pig --csv out --html ./out", "both name `out`"),
    ] {
        assert_says(&desk.refused(line), words);
    }
    assert_eq!(contents(), before);
}

/// Presses Ctrl-C once the run has shown its progress, and gives what it then prints.
#[cfg(unix)]
fn interrupted(desk: &Desk, line: &str) -> String {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let mut command = desk.command(&format!("{line} --games 1000000000000 --seed 1 --threads 1"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let progress = remarks.find(|remark| remark.ends_with(" left"));
    crate::desk::interrupt(&child);
    let reply = crate::desk::Reply::from(child.wait_with_output().unwrap());
    assert_says(&progress.unwrap(), " games, ");
    assert_eq!(reply.status, 130);
    reply.out
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_deals_that_every_arm_has_finished() {
    let desk = desk_with_sums();
    assert_says(&interrupted(&desk, "compare sums.rules --try three --html out.html --csv out.csv"), "Partial");
    assert_says(&desk.read("out.html"), "<p class=caveat>Partial");
    let rows = rows(&desk.read("out.csv"));
    assert!(rows.iter().all(|row| row["partial"] == "true"));
    let total = rows.iter().find(|row| row["name"] == "three" && row["measure"] == "measures.total").unwrap();
    assert!(total["games"].parse::<u64>().unwrap() > 0);
    assert_eq!(total["difference"], "3");
}

#[cfg(unix)]
#[test]
fn an_interrupted_shard_is_not_merged() {
    let desk = desk_with_sums();
    desk.write("cut.json", interrupted(&desk, "sim sums.rules --shard 1/1"));
    assert_says(&desk.refused("merge cut.json"), "shard 1/1 in `cut.json` was interrupted");
}
