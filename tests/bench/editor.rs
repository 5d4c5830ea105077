//! Times keystrokes in the largest shipped games: from a change until its errors and completions have both come.

#[allow(dead_code)]
#[path = "../cli/editor/client.rs"]
mod client;
#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;

use std::time::Instant;

use client::Editor;
use desk::Desk;

const TYPED: &str = "if count(me.cards) > 3 and any(c in me.cards where c.owner == me): say \"many\"";

fn main() {
    let (desk, folder) = (Desk::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("rules"));
    let mut files = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let (name, text) =
            (path.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read_to_string(&path).unwrap());
        desk.write(&name, &text);
        files.push((name, text));
    }
    files.retain(|(name, _)| name.ends_with(".rules"));
    files.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
    println!("{:16} {:>6} {:>10} {:>10}", "file", "bytes", "median ms", "worst ms");
    for (name, text) in &files[..4] {
        // The first line of the last action that has a block.
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let at = lines.iter().rposition(|line| line.starts_with("action ") && line.ends_with("{\n")).unwrap() + 1;
        let mut editor = Editor::start(&desk);
        editor.edit(name, text).diagnostics(2);
        let keystroke = |length: usize| {
            let (typed, started) =
                (format!("{}  {}¶\n{}", lines[..at].concat(), &TYPED[..length], lines[at..].concat()), Instant::now());
            editor.edit(name, &typed).ask("completion");
            editor.diagnostics(1);
            started.elapsed().as_secs_f64() * 1000.0
        };
        let mut times: Vec<f64> = (1..=TYPED.len()).map(keystroke).collect();
        times.sort_by(f64::total_cmp);
        println!("{name:16} {:>6} {:>10.1} {:>10.1}", text.len(), times[times.len() / 2], times[times.len() - 1]);
    }
}
