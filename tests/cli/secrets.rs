//! What one player is shown of secret variables, rolls, moves and pieces.

use crate::desk::{Desk, assert_says};

const SPIES: &str = r#"game "Spies"
players ann, bob
board 3 by 1
property colour = red as R, blue as B
property rank = 1..2
cards pack = each colour and rank
secret piece spy
zone deck hidden, holds pack
zone brow per player, seen by others
zone safe per player, open, holds 1 of spy
variable code per player = 0, seen by owner
secret action sneak(to in [c1]): put me.safe.top on to
action call(loud in 7..7, secret quiet in 4242..4242): me.code = quiet
play {
  deal 1 from deck to bob.brow
  let secret die = random(5151..5151)
  tell bob "the die shows {die}"
  ask bob to sneak
  ask bob to call
  shuffle deck
  tell ann which card in deck where card.colour == red
  draw "over"
}
"#;

#[test]
fn a_secret_is_in_no_output_for_those_who_may_not_see_it() {
    let desk = Desk::with("g.rules", SPIES);
    for flags in ["", "--json"] {
        let seen = desk.ok(&format!("run g.rules --seed 1 --view ann {flags}"));
        for secret in ["4242", "5151", "sneak", "c1"] {
            assert!(!seen.contains(secret), "{secret} is in\n{seen}");
            assert_says(&desk.ok(&format!("run g.rules --seed 1 --view bob {flags}")), secret);
            assert_says(&desk.ok("run g.rules --seed 1"), secret);
        }
    }
}

#[test]
fn each_player_is_told_their_own_story() {
    let desk = Desk::with("g.rules", SPIES);
    let stories = ["ann", "bob"].map(|player| desk.ok(&format!("run g.rules --seed 1 --view {player}")));
    insta::assert_snapshot!(stories.concat());
}

#[test]
fn what_was_told_is_in_the_view() {
    let desk = Desk::with("g.rules", SPIES);
    let state = |player: &str| {
        let lines = desk.ok(&format!("run g.rules --seed 1 --view {player} --json"));
        serde_json::from_str::<serde_json::Value>(lines.lines().last().unwrap()).unwrap()["state"].clone()
    };
    assert_eq!(state("bob")["told"], serde_json::json!(["the die shows 5151"]));
    assert_eq!((&state("bob")["hints"], &state("ann")["told"]), (&serde_json::Value::Null, &serde_json::Value::Null));
    assert_eq!(state("ann")["hints"].to_string().matches("red").count(), 2);
    assert_eq!(state("ann")["variables"]["bob.code"], "?");
}

#[test]
fn an_error_names_no_card_to_a_player() {
    let rules =
        "game \"G\"\nplayers ann, bob\ncards pack {\nname, worth\nDragon,\nImp, 1\n}\nzone deck hidden, holds pack
score s per player = 0\nturn: ask me to go\naction go: me.s += deck.bottom.worth\n";
    let desk = Desk::with("g.rules", rules);
    assert_says(&desk.call("run g.rules").err, "Dragon has no `worth`");
    let reply = desk.call("run g.rules --view ann");
    assert_says(&reply.err, "there is nothing at `deck.bottom.worth`");
    assert!(!reply.err.contains("Dragon"), "{}", reply.err);
}

#[test]
fn a_refusal_gives_no_secret_away() {
    let rules =
        "game \"G\"\nplayers ann\nvariable die = 0, hidden\nsetup: die = random(1..6)\nturn: ask me to go or pass
action go(n in 1..9) where die > 3 and n < 9 and n > 9\n";
    let desk = Desk::with("g.rules", rules);
    let refusal = |roll: u32| {
        desk.write("g.rules", format!("{rules}example \"e\" {{\ngiven chance {roll}\nplay go 9\n}}\n"));
        let reply = desk.call("test g.rules");
        (reply.out + &reply.err).lines().find(|line| line.contains("is not legal")).unwrap().to_string()
    };
    assert_eq!(refusal(1), refusal(6));
    assert_says(&refusal(1), "`n < 9` does not hold");
}
