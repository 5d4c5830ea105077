//! What the targets in `tests/fuzz/` do with their bytes. Nothing here starts a program or touches the disk.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use serde_json::Value as Json;

use crate::bots::{Budget, Seated, Spec};
use crate::diagnostic::Problems;
use crate::engine::{GameInstance, Limits, Outcome, Rng, View};
use crate::model::PlayerId;

use crate::bytecode::Passes;
use crate::game::{Game, Options, Rules};
use crate::lab::experiment::{self, RunOptions};
use crate::lab::shards::{self, Joining, ShardResult};
use crate::lab::{Goal, Plan, Progress, Results};
use crate::load::store::Store;
use crate::load::toml::Document;
use crate::protocol::Engine;
use crate::render::narration::Narrator;
use crate::session::Session;
use crate::{examples, lint, render, stack, syntax};

const SHORT: Limits = Limits { turns: 12, moves: 12 };

/// A store with nothing but the shipped files.
static SHIPPED: BTreeMap<String, String> = BTreeMap::new();

/// Checks a rule file, runs its first example, and plays short games: by hand, by a bot, and with and without the optimiser.
pub fn rules(bytes: &[u8]) {
    refusable(|| {
        let (rules, options) = (Rules::from_text(&String::from_utf8_lossy(bytes))?, Options::default());
        let game = rules.build(&options)?;
        let mut session = Session::start(&game, &options, SHORT, 1, 1)?;
        if session.to_move().is_some() && session.instance().move_count() < 1_000 {
            Seated::new(&Spec::Ismcts(Budget::Iterations(2), None), &game, Rng::for_chance(1, 1))?
                .decide(session.instance(), &AtomicBool::new(false))?;
        }
        play_on(&mut session);
        show(&session);
        #[cfg(feature = "cli")]
        publish(&rules, &game)?;
        // Without the optimiser a game may be too large to build.
        if let Ok(plain) = rules.build(&Options { passes: Passes::each(false), ..Options::default() })
            && let (Some(optimised), Some(plain)) = (untraced(&game), untraced(&plain))
        {
            assert_eq!(optimised, plain);
        }
        // The shipped games have many house rules and examples, and checking them all is slow.
        if rules.bundle.units.iter().filter(|unit| !unit.is_library).count() == 1 {
            explain(&lint::check(&rules, &options));
        }
        let Some(&(title, _)) = rules.examples()?.first() else { return Ok(()) };
        let game = rules.build(&Options { example: Some(title.to_string()), ..options })?;
        examples::run(&game).map_err(|error| game.problems(vec![error]))
    });
}

/// Reads a saved game, shows it, and plays on.
pub fn record(bytes: &[u8]) {
    refusable(|| {
        let mut session = Session::from_record("game.toml", bytes)?;
        show(&session);
        session.go_to(session.moves_made() / 2);
        session.leave_to_chance(1);
        play_on(&mut session);
        Ok(())
    });
}

/// Reads an experiment, and runs a little of it, unless it tunes or its bots think or learn.
pub fn experiment(bytes: &[u8]) {
    refusable(|| {
        let mut study = experiment::read(&SHIPPED, &Document::new("study.toml", bytes)?, &RunOptions::default())?;
        let is_quick = |bot: &Spec| *bot.last_resort() == Spec::Random;
        if study.arms.iter().flat_map(|arm| &arm.variant.bots).all(is_quick) && !matches!(study.goal, Goal::Tuning(_)) {
            study.plan = Plan { games: Some(2), skill: None, yardstick: None, limits: SHORT, ..study.plan };
            report(&study.run(&Progress::default(), &AtomicBool::new(false))?);
        }
        Ok(())
    });
}

/// Answers each line as `houserule engine` would.
pub fn protocol(bytes: &[u8]) {
    let mut engine = Engine::new(&SHIPPED, 1);
    for line in bytes.split(|&byte| byte == b'\n') {
        assert!(engine.reply(line)["ok"].is_boolean());
    }
}

/// Formats a rule file. That must be stable, and leave its comments and its meaning as they were.
pub fn format(bytes: &[u8]) {
    let text = crate::load::text::decode(bytes).0;
    let format = |text: &str| stack::for_parsing(|| syntax::format(text)).and_then(|formatted| formatted);
    let Ok(formatted) = format(&text) else { return };
    assert_eq!(format(&formatted).as_ref(), Ok(&formatted));
    assert_eq!(text.replace(char::is_whitespace, ""), formatted.replace(char::is_whitespace, ""));
    let meaning = |text: &str| Some(Rules::from_text(text).ok()?.build(&Options::default()).ok()?.meaning());
    assert!(formatted.len() > crate::limits::FILE_BYTES || meaning(&text) == meaning(&formatted));
}

/// Reads a workbook's only sheet as a table of cards.
pub fn workbook(bytes: &[u8]) {
    struct WithWorkbook<'a>(&'a [u8]);
    impl Store for WithWorkbook<'_> {
        fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
            let rules = |table: &str| {
                format!(
                    "game \"G\"\nplayers a, b\ncards pool from \"{table}\"\nzone deck open, holds pool\nturn {{}}\n"
                )
            };
            Ok(path.strip_suffix(".rules").map_or_else(|| self.0.to_vec(), |table| rules(table).into_bytes()))
        }
    }
    for name in ["cards.xlsx.rules", "cards.ods.rules"] {
        refusable(|| Rules::load(&WithWorkbook(bytes), name)?.build(&Options::default()).map(drop));
    }
}

/// Opens the text as an editor would. Each line that is JSON is then a message, and each `¶` a place to ask everything about.
#[cfg(feature = "lsp")]
pub fn lsp(bytes: &[u8]) {
    use serde_json::json;
    const AT_A_PLACE: [&str; 5] = ["hover", "completion", "definition", "prepareRename", "codeAction"];
    const OF_THE_FILE: [&str; 6] =
        ["references", "rename", "documentSymbol", "semanticTokens/full", "formatting", "codeLens"];
    let (input, uri) = (String::from_utf8_lossy(bytes), "file:///game.rules");
    let (sent, text): (Vec<&str>, Vec<&str>) = input.split_inclusive('\n').partition(|line| line.starts_with("{\""));
    let document =
        json!({ "uri": uri, "languageId": "houserule", "version": 1, "text": text.concat().replace('¶', "") });
    let mut messages = vec![json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } })];
    messages.extend(sent.iter().filter_map(|line| serde_json::from_str::<Json>(line).ok()));
    let marks =
        text.iter().enumerate().filter_map(|(line, text)| Some((line, text.split_once('¶')?.0.encode_utf16().count())));
    for (index, (line, character)) in marks.take(4).enumerate() {
        let place = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": uri }, "position": place, "range": { "start": place, "end": place }, "newName": "other",
            "context": { "triggerKind": 1, "includeDeclaration": true, "diagnostics": [] },
            "options": { "tabSize": 2, "insertSpaces": true },
        });
        let methods = AT_A_PLACE.iter().chain(OF_THE_FILE.iter().filter(|_| index == 0));
        messages.extend(
            methods.map(|method| json!({ "id": 1, "method": format!("textDocument/{method}"), "params": params })),
        );
    }
    let _ = stack::for_compiling(|| {
        let workspace = crate::lsp::Workspace { is_sealed: true, ..Default::default() };
        let mut server = crate::lsp::Server::new(workspace, Box::new(drop));
        messages.into_iter().filter_map(|one| serde_json::from_value(one).ok()).for_each(|one| server.handle(one));
        while server.report_next() {}
    });
}

/// Merges the shard on each line. Checksums are put right first, or no change would get past them.
pub fn shards(bytes: &[u8]) {
    let sealed = |line: &[u8]| {
        let mut report: Json = serde_json::from_slice(line).ok()?;
        let checksum = shards::checksum(report.get("shard")?);
        report["shard"].as_object_mut()?.insert("checksum".to_string(), checksum.into());
        Some(report.to_string().into_bytes())
    };
    refusable(|| {
        let mut joining = Joining::default();
        for line in bytes.trim_ascii_end().split(|&byte| byte == b'\n') {
            joining.add("shard.json", ShardResult::read("shard.json", sealed(line).as_deref().unwrap_or(line))?)?;
        }
        report(&joining.finish()?);
        Ok(())
    });
}

/// Writes the rulebook, with the cards' faces.
#[cfg(feature = "cli")]
fn publish(rules: &Rules, game: &Game) -> Result<(), Problems> {
    use crate::publish::face::{Faces, Linking};
    use crate::publish::rulebook::Author;
    let (book, descriptions) = (
        rules.book_of(game)?,
        render::descriptions::Descriptions { bundle: &rules.bundle, world: &game.model().world },
    );
    let faces = Faces::new(game, &book, descriptions, Default::default());
    let author = Author { rules, game, book: &book, faces: &faces, linking: Linking::Embedded, quotes_source: true };
    let (document, _) = author.write(&Options::default());
    std::hint::black_box((document.to_lines(), document.to_html(&faces)));
    Ok(())
}

fn refusable(work: impl FnOnce() -> Result<(), Problems>) {
    if let Err(problems) = work() {
        assert!(problems.has_errors(), "a refusal gives its reason");
        explain(&problems);
    }
}

fn explain(problems: &Problems) {
    std::hint::black_box((problems.render(false), problems.to_json()));
}

fn play_on(session: &mut Session) {
    let mut rng = Rng::for_player(1, 1, PlayerId::default());
    for _ in 0..SHORT.moves {
        if session.to_move().is_some() {
            session.play_index(rng.below(session.instance().move_count() as u64) as usize);
        }
    }
}

/// How a random game ends as `sim` plays it, in machine code where there is any. Where a runaway is stopped may vary.
fn untraced(game: &Game) -> Option<String> {
    let mut instance = GameInstance::untraced(&game.program);
    instance.set_limits(Limits { turns: 40, moves: 40 });
    let mut rngs: Vec<_> = game.model().world.players.keys().map(|player| Rng::for_player(1, 1, player)).collect();
    instance.play_new(Some(Rng::for_chance(1, 1)), &mut rngs);
    match instance.outcome()? {
        Outcome::Failed(failure) => (!failure.is_runaway()).then(|| "failed".to_string()),
        outcome => Some(format!("{} {:?} {:?}", outcome.word(), instance.tally(), View::of(&instance, None))),
    }
}

/// Tells and draws the game. If it can be saved, the saved game must read back with every move.
fn show(session: &Session) {
    let (game, instance) = (session.game(), session.instance());
    let mut narrator = Narrator::new(game, Some(PlayerId::default()), true);
    let story: Vec<_> = session.steps().iter().map(|step| narrator.tell(&step.history)).collect();
    std::hint::black_box((
        story,
        render::board::draw(&game.model().world, &View::of(instance, None)),
        session.as_example(None),
    ));
    if let Ok(text) = session.to_record() {
        let again = Session::from_record("game.toml", text.as_bytes()).unwrap_or_else(|why| panic!("{why}"));
        assert_eq!(again.moves_made(), session.moves_made());
    }
}

fn report(results: &Results) {
    std::hint::black_box((results.to_lines(), results.to_json(), results.to_csv(), results.failures().count()));
    #[cfg(feature = "cli")]
    std::hint::black_box(results.to_html());
}

#[test]
fn inputs_that_once_found_a_fault_are_harmless() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/faults")).unwrap() {
        let path = entry.unwrap().path();
        let target = match path.file_name().unwrap().to_string_lossy().split('-').next() {
            Some("rules") => rules,
            Some("record") => record,
            Some("experiment") => experiment,
            Some("protocol") => protocol,
            Some("shards") => shards,
            Some("format") => format,
            Some("workbook") => workbook,
            #[cfg(feature = "lsp")]
            Some("lsp") => lsp,
            _ => panic!("the name of {} must begin with its target's", path.display()),
        };
        println!("{}", path.display());
        target(&std::fs::read(path).unwrap());
    }
}
