//! Places and routes in a table.

use serde_json::{Value as Json, json};

use crate::desk::{Desk, assert_says};

const TOWNS: &str = "City,Latitude,Longitude,Size\nSt Ives,50.2,-5.5,1\nZürich,47.4,8.5,3\nYork,54,-1.1,2\n";
const LINKS: &str = "City A,City B,Type,Distance,One way\nSt Ives,York,rail,4,\nYork,Zürich,air,2,yes\n";

fn game(towns: impl AsRef<[u8]>, links: impl AsRef<[u8]>) -> Desk {
    let rules = "game \"G\"\nplayers ann\nplaces from \"towns.csv\"\nroutes from \"links.csv\"\n\
                 variable here = St_Ives\nturn: ask me to go otherwise: win me \"arrived\"\n\
                 action go(to in adjacent(here) where to.size > here.size): here = to\n";
    let desk = Desk::with("g.rules", rules);
    desk.write("towns.csv", towns);
    desk.write("links.csv", links);
    desk
}

fn board(desk: &Desk) -> Json {
    desk.json("show g.rules")["board"].take()
}

#[test]
fn two_sheets_make_a_map() {
    let desk = game(TOWNS, LINKS);
    let board = board(&desk);
    assert_eq!(board["places"][1], json!({ "name": "Zürich", "at": [8.5, 47.4] }));
    assert_eq!(
        board["routes"][1],
        json!({ "name": "York-Zürich", "from": "York", "to": "Zürich", "kind": "air", "length": 2, "one_way": true, "colour": null })
    );
    let moves: Vec<Json> =
        desk.json_lines("run g.rules --seed 1").iter().filter_map(|line| line.get("move").cloned()).collect();
    assert_eq!(moves, ["go York", "go Zürich"]);
}

#[test]
fn a_map_is_the_same_however_it_was_saved() {
    let as_excel_saves_it =
        |text: &str| format!("\u{feff}{}", text.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    assert_eq!(board(&game(as_excel_saves_it(TOWNS), as_excel_saves_it(LINKS))), board(&game(TOWNS, LINKS)));
}

#[test]
fn a_mistake_is_placed_in_its_sheet() {
    let refused = |towns: &str, links: &str| game(towns, links).refused("check g.rules");
    let message = refused(TOWNS, &LINKS.replace("York,Z", "Yrok,Z"));
    assert_says(&message, "there is no place called `Yrok`");
    assert_says(&message, "links.csv:3:1");
    let message = refused(&format!("{TOWNS}York,1,1,1\n"), LINKS);
    assert_says(&message, "there are two places called `York`");
    assert_says(&message, "towns.csv:5:1");
    assert_says(&refused(TOWNS, &LINKS.replace(",4,", ",far,")), "row 2, column");
    let reply = game(format!("{TOWNS}Sark,49.4,-2.4,1\n"), LINKS).call("check g.rules");
    assert_says(&reply.err, "island");
    assert_says(&reply.err, "towns.csv:5:1");
}

#[test]
fn a_map_without_positions_is_laid_out_alike_each_time() {
    let towns = "City,Size\nSt Ives,1\nZürich,3\nYork,2\n";
    let drawing = |seed: u64| {
        let desk = game(towns, LINKS);
        desk.write("g.rules", desk.read("g.rules") + "piece flag\neffect plant after go(to): put new flag on to\n");
        desk.ok(&format!("sim g.rules --games 2 --seed {seed} --html r.html"));
        let page = desk.read("r.html");
        page.split("<svg").find(|chart| chart.contains("St")).unwrap().split("</svg>").next().unwrap().to_string()
    };
    assert_eq!(drawing(1), drawing(2));
    assert_eq!(drawing(1).matches("<polyline").count(), 2);
}

/// The routes of a map with these `lines`, such as `A-B 2`, and what `check` warns of.
fn routes(lines: &str, sheet: &str) -> (String, String) {
    let desk =
        Desk::with("g.rules", format!("game \"G\"\nplayers ann\n{lines}\nturn: if any(adjacent(A)): draw \"done\"\n"));
    desk.write("m.csv", sheet);
    let told = |route: &Json| {
        let words =
            [&route["kind"], &route["colour"]].into_iter().filter_map(Json::as_str).map(|word| format!(" {word}"));
        let arrow = if route["one_way"] == true { " >" } else { "" };
        format!("{} {}{}{arrow}", route["name"].as_str().unwrap(), route["length"], words.collect::<String>())
    };
    let board = board(&desk);
    let routes: Vec<String> = board["routes"].as_array().into_iter().flatten().map(told).collect();
    (routes.join(", "), super::warnings(&desk))
}

const PLACES: &str = "places from \"m.csv\"";
const ROUTES: &str = "place A, B, C\nroutes from \"m.csv\"";

#[test]
fn routes_are_read_in_the_forms_that_people_keep_them() {
    let cases = [
        (PLACES, "Name,Neighbour 1,Neighbour 2\nA,B (2),C\nB,none,\nC,,\n", "A-B 2, A-C 1"),
        (PLACES, "Name,Borders\nA,\"B, C\"\nB,A\nC,A\n", "A-B 1, A-C 1"),
        (PLACES, "Name,Borders\nA,\"Wash, D.C.; B\"\nB,\n\"Wash, D.C.\",\n", "A-Wash_D_C 1, A-B 1"),
        (
            "places from \"m.csv\", routes in \"Sea\" one way",
            "Name,Borders,Sea\nA,B,\nB,,C\nC,,\n",
            "A-B 1, B-C 1 sea >",
        ),
        (PLACES, ",A,B,C\nA,0,4,\nB,4,0,2\nC,,2,0\n", "A-B 4, B-C 2"),
        (ROUTES, "From/to,A,B,C\nA,-,x,x\nB,,-,\nC,,,-\n", "A-B 1, A-C 1"),
        (ROUTES, "From,To,Distance (km)\nA,B,40\nB,C,90\nB,A,40\nC,B,90\n", "A-B 40, B-C 90"),
        ("place A, B\nroutes from \"m.csv\", length in \"Trains\"", "From,To,Trains\nA,B,3\n", "A-B 3"),
        (ROUTES, "From,To,Colour\nA,B,red\nA,B,blue\nB,C,red\n", "A-B 1 red, A-B/2 1 blue, B-C 1 red"),
    ];
    for (lines, sheet, expected) in cases {
        assert_eq!(routes(lines, sheet), (expected.to_string(), String::new()), "{sheet}");
    }
}

#[test]
fn a_doubtful_reading_is_told() {
    let cases = [
        (PLACES, "Name,Borders\nA,\"B, C\"\nB,\"A, C\"\nC,A\n", "A-B 1, A-C 1, B-C 1", "`C` does not list `B`"),
        (ROUTES, "From,To\nA,B\nA,B\nB,C\n", "A-B 1, A-B/2 1, B-C 1", "two side by side"),
        (ROUTES, "From,To,Length\nA,B,2\nB,C,\n", "A-B 2, B-C 1", "row 3, column `Length`: there is no length"),
        (PLACES, "Name,Next to\nA,B\nB,A\n", "", "this map has no routes"),
    ];
    for (lines, sheet, expected, words) in cases {
        let (found, warnings) = routes(lines, sheet);
        assert_eq!(found, expected, "{sheet}");
        assert_says(&warnings, words);
    }
}

#[test]
fn a_change_to_a_sheet_keeps_what_it_does_not_mention() {
    let changes = format!("{ROUTES}\nremove route red: A - B\nreplace route B - C length 5");
    let (found, _) = routes(&changes, "From,To,Colour\nA,B,red\nA,B,blue\nB,C,green\n");
    assert_eq!(found, "A-B 1 blue, B-C 5 green");
}

#[test]
fn tickets_are_named_by_their_ends() {
    let desk = game(TOWNS, LINKS);
    let tickets = "cards tickets from \"tickets.csv\"\nzone pile open, holds tickets\n\
                   example \"far\" { expect max(distance(place(it.from), place(it.to)) for it in tickets) == 6 }\n";
    desk.write("g.rules", desk.read("g.rules") + tickets);
    desk.write("tickets.csv", "From,To,Points\nSt Ives,York,4\nSt Ives,Zürich,9\n");
    assert_eq!(super::deck(&desk), "1 St_Ives_to_York, 1 St_Ives_to_Zürich");
    assert_says(&desk.ok("test g.rules"), "1 example passed");
}
