//! An outside bot: a program that is told what its player sees, and answers with moves. See `docs/protocol.md`.

use std::fmt;
use std::io::ErrorKind;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::bot::{Bot, Choice, Opinion};
use super::budget::Budget;
use super::process::{Process, Silence};
use crate::diagnostic::Diagnostic;
use crate::engine::{EventKind, GameInstance, Rng, Seat, TraceEvent, move_as_seen};
use crate::game::Game;
use crate::limits::OUTSIDE_BOT_SECONDS;
use crate::model::PlayerId;
use crate::render::json;
use crate::render::narration::Narrator;
use crate::render::style::plain;

/// What follows `cmd:`: a command line, perhaps after the time that it may take over a move, as in `5s:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandLine {
    text: String,
    /// Never empty.
    words: Vec<String>,
    patience: Duration,
}

impl FromStr for CommandLine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_time = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(' ');
        let timed = text.split_once(':').filter(|(time, _)| is_time(time));
        let (patience, line) = match timed.map(|(time, line)| (time.parse(), line)) {
            None => (Duration::from_secs(OUTSIDE_BOT_SECONDS), text),
            Some((Ok(Budget::Time(time)), line)) => (time, line),
            Some(_) => return Err("write an outside bot's time for a move as in `cmd:30s:python3 bot.py`".to_string()),
        };
        let words = split(line, std::path::MAIN_SEPARATOR)
            .ok_or("a quote in the bot's command is not closed (a comma ends the command)")?;
        if words.is_empty() {
            return Err("`cmd:` needs a command, as in `cmd:python3 bot.py`".to_string());
        }
        Ok(Self { text: text.to_string(), words, patience })
    }
}

/// Splits as a POSIX shell does, except that a backslash escapes nothing where it is the `separator` of paths.
fn split(line: &str, separator: char) -> Option<Vec<String>> {
    // No command line can hold a NUL, so that stands in for the separator meanwhile.
    let words = shlex::split(&line.replace(separator, "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', &separator.to_string())).collect())
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cmd:{}", self.text)
    }
}

pub struct Outside {
    command: CommandLine,
    game: Game,
    process: Process,
    /// There is none until a game's start has been sent.
    narrator: Option<Narrator<'static>>,
    /// What the player has seen since the bot was last written to.
    events: Vec<Json>,
}

impl Outside {
    pub fn start(command: &CommandLine, game: &Game) -> Result<Self, Diagnostic> {
        let process = Process::start(&command.words[0], &command.words[1..]).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::NotFound => format!("there is no program `{}`", command.words[0]),
                _ => error.to_string(),
            };
            Diagnostic::unplaced(format!("the bot `{command}` cannot be started: {cause}"))
        })?;
        Ok(Self { command: command.clone(), game: game.clone(), process, narrator: None, events: Vec::new() })
    }

    /// Everything passed on from here is cut down to what `player` knows.
    pub fn follow(&mut self, instance: &GameInstance, player: PlayerId, history: &[TraceEvent]) {
        let model = self.game.model();
        let narrator = self.narrator.get_or_insert_with(|| {
            let mut start = json::start(&self.game);
            start["you"] = json!(model.world.players[player].name);
            self.process.send(&start.to_string());
            Narrator::owning(&self.game, Some(player))
        });
        let mut event = json!({});
        if let Some(EventKind::Decided { player: mover, .. }) = history.first().map(|first| &first.kind) {
            event["player"] = json!(model.world.players[*mover].name);
            event["move"] = json!(move_as_seen(model, history, Some(player), None));
        }
        event["told"] = narrator.tell(history).iter().map(|line| plain(line.trim_start())).collect();
        self.events.push(event);
        if let Some(outcome) = instance.outcome() {
            self.send(json::end(&self.game, instance, outcome, Some(player)));
        }
    }

    fn send(&mut self, mut message: Json) {
        message["events"] = std::mem::take(&mut self.events).into();
        self.process.send(&message.to_string());
    }
}

impl Bot for Outside {
    fn begin(&mut self, _: u64) {
        (self.narrator, self.events) = (None, Vec::new());
    }

    fn choose(&mut self, seat: &Seat, _: &mut Rng, stop: &AtomicBool) -> Result<Option<Choice>, Diagnostic> {
        let texts = seat.move_texts();
        let mut legal: Vec<&String> = texts.iter().collect();
        legal.sort();
        let state = json::state(&self.game.model().world, &seat.view());
        self.send(json!({ "type": "choose", "state": state, "legal": legal }));
        let name = &self.game.model().world.players[seat.player()].name;
        let fault = |what: String| Diagnostic::unplaced(format!("{name}'s bot `{}` {what}", self.command));
        let line = self.process.receive(self.command.patience, stop).map_err(|silence| match silence {
            Silence::Late => fault(format!("did not answer within {}", Budget::Time(self.command.patience)))
                .hint("it must end each reply with a new line, and flush its output")
                .hint("to give it longer, write `cmd:60s:COMMAND`"),
            Silence::Gone(Some(status)) => fault(format!("ended before it answered ({status})")),
            Silence::Gone(None) => fault("closed its output before it answered".to_string()),
        })?;
        let Some(line) = line else { return Ok(None) };
        let reply: Json = serde_json::from_slice(&line).unwrap_or_default();
        let Some(text) = reply["move"].as_str() else {
            return Err(fault(format!("answered `{}`", excerpt(&String::from_utf8_lossy(&line))))
                .hint(r#"a reply is one line such as {"move": "pass"}; anything else belongs on standard error"#));
        };
        // The error lists no legal moves, since a person at the table may be reading.
        let number = texts.iter().position(|legal| legal == text).ok_or_else(|| {
            fault(format!("played `{}`, which is not legal", excerpt(text)))
                .hint("it must answer with one of the texts in `legal`")
        })?;
        Ok(Some(Choice::Number(number, Opinion::default())))
    }
}

fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    text.char_indices().nth(LONGEST).map_or(text.to_string(), |(end, _)| format!("{}...", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_backslash_escapes_only_where_paths_have_none() {
        let line = r#"C:\py\python.exe "\\host\my bots\bot.py" 'a\b' "out\" .\"#;
        assert_eq!(split(line, '\\').unwrap(), [r"C:\py\python.exe", r"\\host\my bots\bot.py", r"a\b", r"out\", r".\"]);
        assert_eq!(split(r#"sh my\ bots/bot.sh "a\"b" 'c\d'"#, '/').unwrap(), ["sh", "my bots/bot.sh", "a\"b", r"c\d"]);
        assert_eq!(split(r#"python "C:\bot.py"#, '\\'), None);
    }
}
