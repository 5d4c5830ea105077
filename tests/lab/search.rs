//! A search answers what its player will have seen, credits others with no more than they know, and heeds the author.

use houserule::{Options, Simulation};

use crate::{number, written};

fn first_players_share(rules: &str, bots: &[&str], games: u64) -> f64 {
    let report = written(rules, &Options::default()).simulate(&Simulation::new(games, 1).bots(bots)).unwrap();
    number(&report["wins"]["p1"]) / games as f64
}

/// The first player may settle for a chance of 60%, or find something out and then name it.
fn settle_or_look(look: &str, answer: &str) -> String {
    format!(
        "use standard_cards\nplayers 1 to 2\nzone deck hidden, holds [2S, 3S, 4S, 5S]\nzone hand per player, seen by owner
        variable secret = 0, seen by p1\nsetup: shuffle deck
        play {{\nask p1 to settle, look\nask p1 to name\n}}
        action settle {{\nif random(1..5) <= 3: win p1 \"lucky\"\nwin p2 \"unlucky\"\n}}
        action look {{\n{look}\n}}
        action name(n in 2..5) {{\nif n == {answer}: win p1 \"right\"\nwin p2 \"wrong\"\n}}"
    )
}

#[test]
fn a_search_plans_on_what_it_will_see() {
    for (look, answer) in [
        ("secret = random(2..5)", "secret"),
        ("deal 1 from deck to me.hand", "p1.hand.top.rank"),
        ("show deck.top to me", "deck.top.rank"),
        ("tell me \"{deck.top.rank}\"", "deck.top.rank"),
    ] {
        for bot in ["ismcts:1000", "expert:300:3000"] {
            // What `expert` is told in words alone, it finds only by searching.
            let share = first_players_share(&settle_or_look(look, answer), &[bot], 60);
            assert!(
                share >= 0.95 || (bot.starts_with("expert") && look.starts_with("tell")),
                "{bot} won {share} after `{look}`"
            );
        }
    }
}

#[test]
fn imagined_opponents_do_not_learn_the_searchers_secret() {
    for (keep, answer) in
        [("deal 1 from deck to p1.hand", "p1.hand.top.rank"), ("secret = secret random(2..7)", "secret")]
    {
        let rules = format!(
            "use standard_cards\nplayers 1 to 2\nzone deck hidden, holds [2S, 3S, 4S, 5S, 6S, 7S]
            zone hand per player, seen by owner\nvariable secret = 0, seen by p1\nsetup {{\nshuffle deck\n{keep}\n}}
            play {{\nask p1 to toss, defy\nask p2 to name\n}}
            action toss: win random(players) \"tossed\"\naction defy {{}}
            action name(n in 2..7) {{\nif n == {answer}: win p2 \"right\"\nwin p1 \"wrong\"\n}}"
        )
        .replace("secret random", "random");
        for bot in ["ismcts:1000", "expert:200:3000"] {
            let share = first_players_share(&rules, &[bot, "random"], 150);
            assert!(share > 0.73, "{bot} won {share} with `{keep}`");
        }
    }
}

/// Only thirty steps in a row win, and random play would never find them.
const LADDER: &str = "players 1 to 1\nvariable height = 0\nturn: ask me to climb, slip, jump
    action climb {\nheight += 1\nif height == 30: win me \"at the top\"\n}
    action slip: height = max(0, height - 2)\naction jump: lose me \"fell\"
    strategy steady: climb\nstrategy judge: estimate by height\nstrategy wrong: estimate by 1 / (height - height)";

#[test]
fn a_strategy_or_an_estimate_guides_a_search() {
    let share = |bot: &str| {
        let game = written(LADDER, &Options::default().max_turns(60));
        game.simulate(&Simulation::new(20, 1).bots(&[bot])).map(|report| number(&report["wins"]["p1"]) / 20.0)
    };
    assert_eq!(share("ismcts:50").unwrap(), 0.0);
    for bot in ["ismcts:50:steady", "flat:50:steady", "ismcts:50:judge", "flat:50:judge"] {
        assert_eq!(share(bot).unwrap(), 1.0, "{bot}");
    }
    assert!(share("ismcts:50:stedy").unwrap_err().to_string().contains("did you mean `steady`?"));
    assert!(share("ismcts:50:wrong").unwrap_err().to_string().contains("text.rules:13"));
}
