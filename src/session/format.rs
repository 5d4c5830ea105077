//! Saved games, as `docs/playing.md` describes them. Later releases must go on reading what this one writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Session;
use super::chance::order_in_words;
use super::snapshot::Snapshot;
use crate::bits::Bits;
use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::{GameInstance, Limits, Rng, Status};
use crate::examples::CHANCE;
use crate::game::{Game, Options, Rules};
use crate::load::toml::Document;
use crate::model::CardId;
use crate::source::{Edition, Span, printable};
use crate::{examples, files, limits, render};

const FORMAT: u32 = 1;
/// The number of [`Edition::Current`].
const EDITION: u32 = 2;
/// A rule that fails may have drawn a million times first.
const MOST_OUTCOMES_BEFORE_FAILURE: usize = 1_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    format: u32,
    /// Release 1 wrote none.
    edition: Option<Spanned<u32>>,
    game: Spanned<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    without: Vec<String>,
    from: Option<String>,
    layout: Option<Spanned<String>>,
    max_turns: u32,
    max_moves: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seats: Vec<String>,
    /// Text, since TOML's numbers stop at 2^63.
    seed: Option<Spanned<String>>,
    number: Option<u64>,
    moves: Vec<Spanned<String>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    set: BTreeMap<String, toml::Value>,
    files: BTreeMap<String, String>,
}

impl Session {
    pub fn save(&self, path: &Path) -> Result<(), Diagnostic> {
        self.check_destination(path)?;
        files::write(path, self.to_record()?.as_bytes())
    }

    /// Whether the game could be saved there, and without destroying its own rules.
    pub fn check_destination(&self, path: &Path) -> Result<(), Diagnostic> {
        files::check_destination(path, &self.game.paths().collect::<Vec<_>>())
    }

    /// `breach-1.toml`, or the first number after that which is free.
    pub fn new_file(&self, folder: &Path) -> PathBuf {
        let name = Path::new(&self.game.sources.files[0].path).file_stem().unwrap_or_default().to_string_lossy();
        let paths = (1..).map(|number| folder.join(format!("{}-{number}.toml", printable(&name))));
        { paths }.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }

    /// The rules that the game was built from, whatever has become of their files.
    #[cfg(feature = "web")]
    pub fn rules(&self) -> Result<Rules, Problems> {
        let snapshot = Snapshot::of(&self.game.sources);
        Rules::load(&snapshot, &snapshot.root)
    }

    pub fn read(path: &Path) -> Result<Self, Problems> {
        Self::from_document(&path.to_string_lossy(), &Document::read(path, limits::RECORD_BYTES)?)
    }

    /// The text of the saved game. It hides nothing.
    pub fn to_record(&self) -> Result<String, Diagnostic> {
        let (world, snapshot) = (&self.game.model().world, Snapshot::of(&self.game.sources));
        let placeless = |text: String| Spanned::new(0..0, text);
        let limit = |most: u64| most.try_into().unwrap_or(u32::MAX);
        let record = Record {
            format: FORMAT,
            edition: (snapshot.edition == Edition::Current).then(|| Spanned::new(0..0, EDITION)),
            game: placeless(snapshot.root),
            with: self.options.with.clone(),
            without: self.options.without.clone(),
            from: self.options.example.clone(),
            layout: (!self.layout.is_empty()).then(|| placeless(order_in_words(world, &self.layout))),
            max_turns: limit(self.instance.limits().turns),
            max_moves: limit(self.instance.limits().moves),
            seats: self.seats.clone(),
            seed: self.origin.map(|(seed, _)| placeless(seed.to_string())),
            number: self.origin.map(|(_, number)| number),
            moves: self.lines()?.into_iter().map(placeless).collect(),
            set: self
                .options
                .settings
                .iter()
                .map(|(name, text)| (name.clone(), text.parse().unwrap_or(text.as_str().into())))
                .collect(),
            files: snapshot.files,
        };
        let unsaved = |why: String| Diagnostic::unplaced(format!("this game cannot be saved: {why}"));
        let body = toml::to_string_pretty(&record).map_err(|error| unsaved(error.to_string()))?;
        let summary = printable(&format!("{}, in which {}", world.title, render::status(&self.game, &self.instance)));
        let text = format!("# A saved game of {summary}.\n# `houserule replay` shows it.\n{body}");
        match text.len() > limits::RECORD_BYTES {
            true => Err(unsaved(format!("it would be larger than {} bytes", limits::RECORD_BYTES))),
            false => Ok(text),
        }
    }

    /// Each move and chance outcome, found by playing the game again with a pause at each.
    fn lines(&self) -> Result<Vec<String>, Diagnostic> {
        assert!(self.keeps_past, "a session without its past cannot be saved");
        let (world, mut instance) = (&self.game.model().world, GameInstance::untraced(&self.game.program));
        instance.set_limits(self.instance.limits());
        examples::begin_with(&self.game, &mut instance, self.layout.clone(), None)?;
        let has_failed = self.failure().is_some();
        let mut lines = Vec::new();
        for (number, step) in self.steps.iter().enumerate() {
            if let Some(player) = step.player {
                lines.push(format!("{}: {}", world.players[player].name, step.text));
                instance.play(step.index);
            }
            let most =
                if has_failed && number == self.moves_made() { MOST_OUTCOMES_BEFORE_FAILURE } else { usize::MAX };
            lines.extend(
                step.chance.spell_out(world, &mut instance, most).iter().map(|chance| format!("{CHANCE}: {chance}")),
            );
        }
        Ok(lines)
    }

    /// Plays a saved game through, reading nothing else. It then waits at any chance event: see [`Self::leave_to_chance`].
    pub fn from_record(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        Self::from_document(name, &Document::new(name, bytes)?)
    }

    fn from_document(name: &str, document: &Document) -> Result<Self, Problems> {
        document.check_format(FORMAT, "saved game")?;
        let record: Record = document.parse()?;
        let fault = |span: Span, message: String| document.problems(Diagnostic::error(span, message));
        let (root, named_at) = (record.game.get_ref().clone(), document.span(&record.game));
        if !record.files.contains_key(&root) {
            return Err(fault(named_at, format!("the text of `{root}` is missing from `[files]`")));
        }
        let options = Options {
            with: record.with,
            without: record.without,
            settings: record
                .set
                .into_iter()
                .map(|(name, value)| (name, value.as_str().map_or(value.to_string(), String::from)))
                .collect(),
            example: record.from,
            ..Options::default()
        };
        let inside = |problems: Problems| {
            let note = format!("this is in the rules that are saved in `{name}`");
            let noted = problems.diagnostics.into_iter().map(|one| one.hint(note.clone()));
            Problems::new(problems.sources, noted.collect())
        };
        let edition = match &record.edition {
            None => Edition::First,
            Some(number) if *number.get_ref() == EDITION => Edition::Current,
            Some(number) => {
                let message = format!("this houserule reads rules of edition {EDITION}, and not {}", number.get_ref());
                return Err(document.problems(
                    Diagnostic::error(document.span(number), message)
                        .hint("a later edition is from a newer houserule: upgrade it"),
                ));
            }
        };
        let snapshot = Snapshot { root, files: record.files, edition };
        let game = Rules::load(&snapshot, &snapshot.root).and_then(|rules| rules.build(&options)).map_err(inside)?;
        let layout =
            read_layout(&game, record.layout.as_ref().map_or("", |layout| layout.get_ref())).ok_or_else(|| {
                let span = record.layout.as_ref().map_or(named_at, |layout| document.span(layout));
                fault(
                    span,
                    "`layout` must name every card once if the game starts at a position, and otherwise none".into(),
                )
            })?;
        let limits = Limits { turns: record.max_turns.into(), moves: record.max_moves.into() };
        let mut session = Self::begin(&game, &options, limits, layout, None).map_err(inside)?;
        session.seats = record.seats;
        if let Some(seed) = &record.seed {
            let wrong = |_| fault(document.span(seed), "the seed must be a whole number below 2^64".to_string());
            session.origin = Some((seed.get_ref().parse().map_err(wrong)?, record.number.unwrap_or(1)));
        }
        for line in &record.moves {
            // The refusal's own places are in the rules, which are not this file's text.
            let here = |error| Diagnostic { labels: vec![(document.span(line), String::new())], ..error };
            session.follow(line.get_ref()).map_err(|error| document.problems(here(error)))?;
        }
        Ok(session)
    }

    fn follow(&mut self, line: &str) -> Result<(), Diagnostic> {
        let Some((who, what)) = line.split_once(':') else {
            return Err(Diagnostic::unplaced("this does not say who moved")
                .hint(format!("write `PLAYER: MOVE` or `{CHANCE}: OUTCOME`")));
        };
        match *self.instance.status() {
            Status::Chance(_) if who.trim() == CHANCE => self.settle(what.split_whitespace()),
            Status::Decision(player) if who.trim() == self.game.model().world.players[player].name => {
                self.play(what.trim())
            }
            _ => Err(Diagnostic::unplaced(format!(
                "this is a line for `{who}`, but here {}",
                render::status(&self.game, &self.instance)
            ))),
        }
    }
}

fn read_layout(game: &Game, text: &str) -> Option<Vec<CardId>> {
    let needed: Bits = examples::shuffled_cards(game, &mut Rng::for_chance(0, 0)).into_iter().collect();
    game.model().world.cards_in_order(&text.split_whitespace().collect::<Vec<_>>(), needed)
}
