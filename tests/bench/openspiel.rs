//! OpenSpiel in a Python process of its own, which times its C++ and reports the seconds.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct OpenSpiel {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl OpenSpiel {
    /// `PYTHON` names an interpreter that has the package, if `python3` does not.
    pub fn start() -> Result<Self, String> {
        let python = std::env::var("PYTHON").unwrap_or("python3".to_string());
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/openspiel/timing.py");
        let mut child = Command::new(&python)
            .arg(script)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{python}: {error}"))?;
        let mut started = Self { replies: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        started.replies.next().ok_or("install it with `pip install -r tests/openspiel/requirements.txt`")?.unwrap();
        Ok(started)
    }

    /// Sends one line of `timing.py`'s requests, and gives the numbers of the reply. The first is seconds.
    pub fn ask(&mut self, request: &str) -> Vec<f64> {
        writeln!(self.child.stdin.as_mut().unwrap(), "{request}").unwrap();
        self.replies.next().unwrap().unwrap().split(' ').map(|number| number.parse().unwrap()).collect()
    }
}

impl Drop for OpenSpiel {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.child.wait().unwrap();
    }
}
