//! `houserule test`: runs the examples in rule files.

use clap::Args;
use serde_json::json;

use crate::cli::args::RuleFlags;
use crate::cli::{Output, remark, write_json, write_lines};
use crate::diagnostic::{Diagnostic, Problems, counted};
use crate::engine::{GameInstance, View};
use crate::game::Game;
use crate::game::{Options, Rules};
use crate::load::ROOT;
use crate::load::store::Disk;
use crate::load::text::normalise;
use crate::render::board;
use crate::render::narration::Narrator;
use crate::source::printable;
use crate::{examples, render};

#[derive(Args)]
pub struct TestArgs {
    /// Rule files, or names of shipped games
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Run only the examples with these words in their title
    #[arg(long, value_name = "WORDS")]
    only: Option<String>,
    /// List the examples that pass, too
    #[arg(long, short)]
    verbose: bool,
    /// Tell each example's moves, with every step, event, phase and effect
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

struct Verdict {
    title: String,
    /// What happened and the table that it left, if that was asked for.
    trace: Vec<String>,
    problems: Option<Problems>,
    /// Whether it is inherited, and fails only because the variant has another board.
    is_set_aside: bool,
}

pub fn test(args: &TestArgs, out: Output) -> anyhow::Result<bool> {
    let (mut passed, mut reports) = (true, Vec::new());
    for game in &args.games {
        let (verdicts, problems) =
            verdicts(args, game).map_or_else(|problems| (Vec::new(), problems), |all| (all, Problems::default()));
        let (set_aside, verdicts): (Vec<_>, Vec<_>) = verdicts.into_iter().partition(|verdict| verdict.is_set_aside);
        let set_aside: Vec<String> = set_aside.into_iter().map(|verdict| verdict.title).collect();
        let is_sound = problems.is_empty() && verdicts.iter().all(|verdict| verdict.problems.is_none());
        passed &= is_sound;
        if args.json {
            let examples: Vec<_> = verdicts.iter().map(Verdict::to_json).collect();
            reports.push(
                json!({ "name": game, "passed": is_sound, "diagnostics": problems.to_json(), "examples": examples, "set_aside": set_aside }),
            );
        } else if problems.is_empty() {
            report(args, game, verdicts, &set_aside, out)?;
            out.flush()?;
        } else {
            remark(&problems.render(true));
        }
    }
    if args.json {
        write_json(out, &json!({ "format": render::json::FORMAT, "games": reports }))?;
    }
    Ok(passed)
}

fn verdicts(args: &TestArgs, game: &str) -> Result<Vec<Verdict>, Problems> {
    let (rules, options) = (Rules::load(&Disk, game)?, args.rules.options());
    rules.build(&options)?;
    let mut examples = rules.examples()?;
    if let Some(words) = &args.only {
        let wanted = normalise(words).to_lowercase();
        examples.retain(|(title, _)| title.to_lowercase().contains(&wanted));
        if examples.is_empty() {
            let error = Diagnostic::unplaced(format!("no example of `{game}` has \"{words}\" in its title"));
            return Err(error.hint("`houserule test GAME --verbose` lists them").into());
        }
    }
    let played = examples::each_game(&rules, &options, &examples, |game| play(game, args.trace));
    let verdicts = examples.iter().zip(played).map(|(&(title, lines), played)| {
        let options = Options { example: Some(title.to_string()), ..options.clone() };
        let (trace, mut problems) = played.unwrap_or_else(|problems| (Vec::new(), Some(problems)));
        let is_inherited = lines.first().is_some_and(|line| line.span.file != ROOT);
        if let Some(first) = problems.as_mut().and_then(|problems| problems.diagnostics.first_mut())
            && is_inherited
        {
            first.hints.push(format!("if the variant means to break this, write `remove example \"{title}\"`"));
        }
        let is_set_aside = problems.is_some() && examples::is_for_another_board(&rules, &options, lines);
        Verdict { title: title.to_string(), trace, problems, is_set_aside }
    });
    Ok(verdicts.collect())
}

/// Gives the trace, if it is wanted, and what went wrong.
fn play(game: &Game, is_traced: bool) -> (Vec<String>, Option<Problems>) {
    let (mut instance, mut trace) = (GameInstance::traced(&game.program), Vec::new());
    let outcome = examples::run_on(game, &mut instance);
    if is_traced {
        let mut narrator = Narrator::new(game, None, true);
        trace.extend(narrator.tell(&instance.take_history()));
        trace.extend(narrator.modifiers(&instance));
        trace.extend(board::set_apart(&game.model().world, &View::of(&instance, None)));
    }
    (trace, outcome.err().map(|error| game.problems(vec![error])))
}

fn report(
    args: &TestArgs,
    game: &str,
    verdicts: Vec<Verdict>,
    set_aside: &[String],
    out: Output,
) -> std::io::Result<()> {
    let failed = verdicts.iter().filter(|verdict| verdict.problems.is_some()).count();
    let passed = counted(verdicts.len() - failed, "example");
    for Verdict { title, trace, problems, .. } in verdicts {
        if problems.is_some() || args.verbose || args.trace {
            writeln!(out, "{} \"{title}\"", if problems.is_some() { "FAILED" } else { "passed" })?;
        }
        write_lines(out, trace)?;
        write_lines(out, problems.map(|problems| problems.render(true) + "\n"))?;
    }
    if args.verbose {
        write_lines(out, set_aside.iter().map(|title| format!("set aside \"{title}\"")))?;
    } else if !set_aside.is_empty() {
        writeln!(
            out,
            "set aside {} written for another board; `--verbose` names them",
            counted(set_aside.len(), "inherited example")
        )?;
    }
    let failures = if failed == 0 { String::new() } else { format!(", {failed} failed") };
    writeln!(out, "{}: {passed} passed{failures}", printable(game))
}

impl Verdict {
    fn to_json(&self) -> serde_json::Value {
        let diagnostics = self.problems.as_ref().map(Problems::to_json).unwrap_or_default();
        json!({ "title": self.title, "passed": self.problems.is_none(), "diagnostics": diagnostics })
    }
}
