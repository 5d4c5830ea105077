//! Every rule file and command in the docs works. Each page runs from top to bottom in an empty folder.
//!
//! A `rules` block is a whole file, saved under the name in its first comment if it has one, and must
//! pass `check` and `test`. Each line of a `sh` block must succeed. `rules,wrong` and `sh,fails` must fail.
//! A `toml` or `csv` block with a name is saved too. Each line of an `output` block must be one that the last command printed.

use std::path::Path;
use std::process::Command;

/// Splits a command at spaces outside quotes, up to any comment.
fn words(line: &str) -> Vec<String> {
    let parts = line.split(" #").next().unwrap().split(['"', '\'']).enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .map(String::from)
        .collect()
}

fn run(folder: &Path, arguments: &[String], status: i32, page: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_houserule"))
        .args(arguments)
        .current_dir(folder)
        .env("HOUSERULE_CACHE", folder)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{page}: houserule {}\n{printed}", arguments.join(" "));
    printed
}

fn name_in<'a>(block: &'a str, extension: &str) -> Option<&'a str> {
    block.lines().next()?.strip_prefix("# ").filter(|name| name.ends_with(extension))
}

fn run_page(page: &str) -> usize {
    let (text, folder) = (std::fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
    let blocks: Vec<(&str, &str)> =
        text.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect();
    let mut printed = String::new();
    for &(kind, body) in &blocks {
        let status = i32::from(kind.contains(','));
        match kind {
            "rules" | "rules,wrong" => {
                let file = name_in(body, ".rules").unwrap_or("snippet.rules");
                std::fs::write(folder.path().join(file), body).unwrap();
                ["check", "test"][..2 - status as usize]
                    .iter()
                    .for_each(|command| _ = run(folder.path(), &words(&format!("{command} {file}")), status, page));
            }
            "output" => {
                for line in body.lines().filter(|line| !line.is_empty()) {
                    assert!(printed.lines().any(|real| real == line), "{page}: `{line}` is not in\n{printed}");
                }
            }
            "toml" => {
                name_in(body, ".toml").iter().for_each(|file| std::fs::write(folder.path().join(file), body).unwrap())
            }
            "csv" if let Some(file) = name_in(body, ".csv") => {
                std::fs::write(folder.path().join(file), body.split_once('\n').unwrap().1).unwrap()
            }
            "sh" | "sh,fails" => {
                for line in body.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
                    // Building, testing and benchmarking are what CI itself does.
                    match line.strip_prefix("houserule ").or(line.strip_prefix("cargo run --release -- ")) {
                        Some(arguments) => printed = run(folder.path(), &words(arguments), status, page),
                        None => assert!(
                            line.starts_with("cargo ") || line.starts_with("pip "),
                            "{page}: cannot run `{line}`"
                        ),
                    }
                }
            }
            _ => {
                assert!(["text", "json", "csv", "lua", "python"].contains(&kind), "{page}: a block is marked `{kind}`")
            }
        }
    }
    blocks.len()
}

#[test]
fn every_snippet_and_command_works() {
    let pages = std::fs::read_dir("docs").unwrap().map(|page| page.unwrap().path().display().to_string());
    let pages = pages.filter(|page| page.ends_with(".md"));
    let blocks: usize = pages.chain(["README.md".to_string()]).map(|page| run_page(&page)).sum();
    assert!(blocks > 20, "only {blocks} blocks were found");
}
