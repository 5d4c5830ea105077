//! A scratch folder with the binary at hand.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Output};

use serde_json::Value as Json;

pub struct Desk(tempfile::TempDir);

/// What one call printed, and its exit status as a shell gives it.
#[derive(Debug, PartialEq)]
pub struct Reply {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(path: &str, contents: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write(path, contents);
        desk
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The names in the folder itself, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Words are split at spaces, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_houserule"));
        for (index, part) in line.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command.current_dir(self.0.path()).env("HOUSERULE_CACHE", self.0.path().join("cache"));
        command
    }

    pub fn call(&self, line: &str) -> Reply {
        self.command(line).output().unwrap().into()
    }

    /// The output of a call that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let reply = self.call(line);
        assert_eq!(reply.status, 0, "houserule {line}\n{}\n{}", reply.out, reply.err);
        reply.out
    }

    /// The message of a call that must fail for wrong input.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let reply = self.call(line);
        assert_eq!(reply.status, 1, "houserule {line}\n{}", reply.err);
        reply.err
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Json {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn json_lines(&self, line: &str) -> Vec<Json> {
        self.ok(&format!("{line} --json")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The JSON of a study, without the part that differs from run to run.
    #[track_caller]
    pub fn report(&self, line: &str) -> Json {
        let mut report = self.json(line);
        report.as_object_mut().unwrap().remove("timing").unwrap();
        report
    }

    #[track_caller]
    pub fn sim(&self, line: &str) -> Json {
        self.report(&format!("sim {line}"))
    }

    /// The report of `sim` without its findings, which name the file.
    #[track_caller]
    pub fn figures(&self, line: &str) -> Json {
        let mut report = self.sim(line);
        report.as_object_mut().unwrap().remove("findings").unwrap();
        report
    }
}

impl From<Output> for Reply {
    fn from(output: Output) -> Self {
        let (out, err) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        let status = output.status.code().or(was_interrupted(output.status).then_some(130));
        let status = status.unwrap_or_else(|| panic!("ended by {}\n{err}", output.status));
        Self { status, out, err }
    }
}

/// Sends Ctrl-C's signal.
#[cfg(unix)]
pub fn interrupt(child: &std::process::Child) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), rustix::process::Signal::INT).unwrap();
}

fn was_interrupted(status: ExitStatus) -> bool {
    cfg_select! {
        unix => std::os::unix::process::ExitStatusExt::signal(&status) == Some(rustix::process::Signal::INT.as_raw()),
        _ => status.code() == Some(130),
    }
}

/// It must die of the signal: a shell's loop goes on after a process that merely exits with 130.
#[track_caller]
#[cfg_attr(not(unix), allow(dead_code))]
pub fn assert_interrupted(status: ExitStatus) {
    assert!(was_interrupted(status), "it ended with {status}");
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected `{words}` in:\n{text}");
}

/// A small game with a board, a pattern, hidden cards, timing, a house rule and an example.
pub const SKIRMISH: &str = include_str!("skirmish.rules");
