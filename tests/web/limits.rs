//! The limits of `docs/limits.md` on the browser table.

use serde_json::json;

use crate::client::Server;
use crate::desk::Desk;

#[test]
fn size_of_a_request() {
    let server = Server::start(&Desk::new(), "pig");
    let status = |size: usize| server.post(&format!("{:size$}", r#"{"do":"poll"}"#)).status;
    assert_eq!([16 << 10, (16 << 10) + 1, 60_000].map(status), [200, 413, 413]);
}

/// The room is held by a bot that ends only when it is told to.
#[cfg(unix)]
#[test]
fn requests_that_wait_their_turn() {
    use std::sync::mpsc;
    use std::time::Duration;

    let desk = Desk::with("bot.sh", ": > asked; while [ -e asked ]; do sleep 0.05; done");
    let server = &Server::start(&desk, "tic-tac-toe --bots 'cmd:100s:sh bot.sh'");
    server.go_on(&server.act("look"));
    let (sender, statuses) = mpsc::channel();
    std::thread::scope(|threads| {
        let advance = threads.spawn(|| server.post(r#"{"do":"advance"}"#));
        while !desk.path("asked").exists() && !advance.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        for sender in vec![sender; 32 + 8] {
            threads.spawn(move || sender.send(server.post(r#"{"do":"poll"}"#).status));
        }
        let refused: Vec<u16> = statuses.iter().take(8).collect();
        std::fs::remove_file(desk.path("asked")).unwrap();
        assert_eq!((refused, statuses.iter().collect()), (vec![503; 8], vec![200; 32]));
    });
}

fn betting(bets: usize, most: usize) -> Desk {
    let turn = format!("turn {{\nrepeat {bets}: ask me to bet\ndraw \"done\"\n}}");
    Desk::with("g.rules", format!("game \"G\"\nplayers ann\n{turn}\naction bet(sum in 1..{most})\n"))
}

#[test]
fn moves_that_can_be_clicked() {
    for most in [5_000, 5_001, 50_000] {
        let desk = betting(1, most);
        let server = Server::start(&desk, "g.rules");
        let table = server.act("look");
        assert_eq!((table["moves"].as_array().unwrap().len(), &table["moveCount"]), (5_000, &json!(most)));
        // As text, this comes last.
        assert_eq!(server.play("bet 999")["movesMade"], 1);
    }
}

#[test]
fn moves_in_the_log() {
    let desk = betting(70, 100);
    let server = Server::start(&desk, "g.rules");
    (1..=70).for_each(|sum| _ = server.play(&format!("bet {sum}")));
    let log = server.act("look")["log"].to_string();
    assert_eq!([10, 11, 70].map(|sum| log.contains(&format!("bet {sum}"))), [false, true, true], "{log}");
    assert_eq!(server.ask(json!({ "do": "review", "moves": 1 }))["movesShown"], 1);
}
