//! `houserule rulebook` and `houserule print`: a game for people to read, and to cut out.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use crate::cli::args::{RuleFlags, heading};
use crate::cli::{Output, remark, warn_of_tables, write_json, write_lines};
use crate::diagnostic::{Diagnostic, Problems, counted, listed};
use crate::files;
use crate::game::{Game, Rules};
use crate::load::store::Disk;
use crate::publish::face::{Faces, Linking};
use crate::publish::print::{self, Layout, Paper};
use crate::publish::rulebook::Author;
use crate::render::descriptions::Descriptions;
use crate::render::json::FORMAT;
use crate::render::pictures::Pictures;
use crate::source::printable;

#[derive(Args)]
struct Chosen {
    /// A rule file, or the name of a shipped game
    #[arg(value_name = "GAME")]
    name: String,
    #[command(flatten)]
    rules: RuleFlags,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct RulebookArgs {
    #[command(flatten)]
    game: Chosen,
    /// Write it as a page with pictures
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Args)]
pub struct PrintArgs {
    #[command(flatten)]
    game: Chosen,
    /// The page to write. Open it in a browser, and print it at 100%
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
    /// The size of the sheets
    #[arg(long, value_enum, ignore_case = true, default_value = "a4")]
    paper: Paper,
    /// The width of a card in millimetres. The usual one fits poker sleeves
    #[arg(long, value_name = "MM", default_value = "63", value_parser = millimetres)]
    card: f64,
    /// The width of a cell of the board in millimetres [default: to fit the cards, or 22 for pieces]
    #[arg(long, value_name = "MM", value_parser = millimetres)]
    cell: Option<f64>,
    /// Leave out the backs of the cards
    #[arg(long)]
    no_backs: bool,
}

fn millimetres(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|length| (10.0..=180.0).contains(length)).ok_or("expected a number from 10 to 180")
}

impl Chosen {
    fn with_author<T>(&self, work: impl FnOnce(&Author) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let rules = Rules::load(&Disk, &self.name)?;
        let game = rules.build(&self.rules.options())?;
        let book = rules.book_of(&game)?;
        let descriptions = Descriptions { bundle: &rules.bundle, world: &game.model().world };
        let faces = Faces::new(&game, &book, descriptions, Pictures::load(&game));
        warn_of_tables([&game]);
        work(&Author {
            rules: &rules,
            game: &game,
            book: &book,
            faces: &faces,
            linking: Linking::Embedded,
            quotes_source: true,
        })
    }
}

pub fn rulebook(args: &RulebookArgs, out: Output) -> anyhow::Result<bool> {
    args.game.with_author(|author| {
        author.rules.read_examples()?;
        let (document, warnings) = author.write(&args.game.rules.options());
        warn(author.game, warnings);
        if let Some(path) = &args.html {
            write(author.game, path, &document.to_html(author.faces))?;
        }
        match &args.html {
            _ if args.game.json => write_json(out, &json!({ "format": FORMAT, "rulebook": document }))?,
            Some(path) => writeln!(out, "{}: the rulebook is in {}", heading(author.game), shown(path))?,
            None => write_lines(out, document.to_lines())?,
        }
        Ok(true)
    })
}

pub fn print(args: &PrintArgs, out: Output) -> anyhow::Result<bool> {
    let layout = Layout { paper: args.paper, card_width: args.card, cell_width: args.cell, has_backs: !args.no_backs };
    args.game.with_author(|Author { game, faces, .. }| {
        let printout = print::print(game, faces, &layout).map_err(Problems::from)?;
        write(game, &args.html, &printout.html)?;
        let (cards, pieces, sheets) = (printout.cards, printout.pieces, printout.sheets);
        if args.game.json {
            let warnings = game.problems(printout.warnings).to_json();
            write_json(
                out,
                &json!({ "format": FORMAT, "cards": cards, "pieces": pieces, "sheets": sheets, "warnings": warnings }),
            )?;
            return Ok(true);
        }
        warn(game, printout.warnings);
        let things = [(cards, "card"), (pieces, "piece")].into_iter().filter(|(count, _)| *count > 0);
        let board = (game.model().world.board.size() > 0).then(|| "the board".to_string());
        let things: Vec<String> = things.map(|(count, noun)| counted(count, noun)).chain(board).collect();
        let things = listed(&things, "and");
        writeln!(out, "{}: {things}, on {} in {}", heading(game), counted(sheets, "page"), shown(&args.html))?;
        Ok(true)
    })
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

fn write(game: &Game, path: &Path, html: &str) -> Result<(), Problems> {
    files::check_destination(path, &game.paths().collect::<Vec<_>>())?;
    Ok(files::write(path, html.as_bytes())?)
}

fn warn(game: &Game, warnings: Vec<Diagnostic>) {
    if !warnings.is_empty() {
        remark(&format!("{}\n", game.problems(warnings).render(true)));
    }
}
