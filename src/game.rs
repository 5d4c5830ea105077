//! The whole compiler in two steps: read a game's files, then build it with some house rules.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::bytecode::Passes;
use crate::bytecode::program::Program;
use crate::check::{Analysis, Companion};
use crate::compose::{self, Houses, Rulebook, Selection};
use crate::diagnostic::{Diagnostic, Problems};
use crate::load::store::Store;
use crate::load::{self, Bundle};
use crate::lower;
use crate::model::example;
use crate::model::{Board, Model};
use crate::source::Sources;
use crate::syntax::ast::{Change, Example, ExampleLine, ExampleLineKind, Header, Item, ItemKind, Namespace};
use crate::{check, stack};

/// A game's files, parsed.
pub struct Rules {
    /// The path or shipped name that was asked for.
    pub name: String,
    pub bundle: Bundle,
    /// Its [`check::quantities_read`], once a game has been built.
    quantities: OnceLock<HashSet<String>>,
}

/// Which house rules and settings to play with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub with: Vec<String>,
    pub without: Vec<String>,
    pub settings: Vec<(String, String)>,
    /// The title of an example, whose house rules, settings and steps then come with the game.
    pub example: Option<String>,
    pub passes: Passes,
    /// Whether the code is to say where it is as it runs.
    pub is_profiled: bool,
}

/// A game ready to play. It never changes, and is cheap to clone and share.
#[derive(Clone)]
pub struct Game {
    pub program: Arc<Program>,
    pub sources: Arc<Sources>,
    /// What its bots have learnt from a few random games, once one has been made.
    pub calibration: Arc<OnceLock<Calibration>>,
    meaning: Arc<OnceLock<[u8; 32]>>,
}

/// What a rule file does not say but a few random games do.
#[derive(Clone, Copy)]
pub struct Calibration {
    /// The moves or turns of the shortest game that ended.
    pub shortest: Option<u64>,
    /// The standard deviation of a lead, negated if winners have had lower scores than others.
    pub typical_lead: f64,
    /// Whether the scores always ended with the total that they began with.
    pub is_for_stakes: bool,
}

impl Options {
    /// Overrules what was said of that house rule before.
    pub fn switch(&mut self, house: &str, on: bool) {
        let (into, out_of) = if on { (&mut self.with, &mut self.without) } else { (&mut self.without, &mut self.with) };
        out_of.retain(|other| other != house);
        into.extend((!into.iter().any(|other| other == house)).then(|| house.to_string()));
    }

    pub fn set(&mut self, setting: &str, value: &str) {
        self.settings.retain(|(other, _)| other != setting);
        self.settings.push((setting.to_string(), value.to_string()));
    }

    pub fn keep_passes(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.passes.switches().into_iter().for_each(|(name, on)| *on = keep(name));
    }
}

impl Rules {
    /// Reads `game`: a path, or the name of a shipped game.
    pub fn load(store: &dyn Store, game: &str) -> Result<Self, Problems> {
        let bundle = stack::for_parsing(|| load::load(store, game))??;
        Ok(Self { name: game.to_string(), bundle, quantities: OnceLock::new() })
    }

    /// Reads a rule file that can build only on the shipped ones.
    pub fn from_text(text: &str) -> Result<Self, Problems> {
        const NAME: &str = "text.rules";
        Self::load(&BTreeMap::from([(NAME.to_string(), text.to_string())]), NAME)
    }

    /// The `game` line of the file that was asked for.
    pub fn header(&self) -> Option<&Header> {
        self.bundle.units.last()?.file.header.as_ref()
    }

    pub fn summary(&self) -> Option<&str> {
        Some(&self.header()?.summary.as_ref()?.text)
    }

    pub fn problems(&self, diagnostics: Vec<Diagnostic>) -> Problems {
        Problems::new(self.bundle.sources.clone(), diagnostics)
    }

    pub fn houses(&self) -> Houses<'_> {
        Houses::collect(&self.bundle, &mut Vec::new())
    }

    pub fn house_names(&self) -> Vec<&str> {
        self.houses().all.into_iter().map(|(house, _)| house.name.text.as_str()).collect()
    }

    /// The examples by title, inherited ones included.
    pub fn examples(&self) -> Result<Vec<(&str, &[ExampleLine])>, Problems> {
        self.read_examples()?;
        let book = compose::compose(&self.bundle, &[], &[]).map_err(|errors| self.problems(errors))?;
        let examples = book.all(Namespace::Example).filter_map(|entry| match &entry.item.kind {
            ItemKind::Example(example) => Some(self.lines_of(example).map(|lines| (entry.name.text.as_str(), lines))),
            _ => None,
        });
        examples.collect()
    }

    fn lines_of<'a>(&self, example: &'a Example) -> Result<&'a [ExampleLine], Problems> {
        example.lines(&self.bundle.sources).map_err(|error| self.problems(vec![error]))
    }

    /// Parses every example in the files, which loading leaves until one is needed.
    pub fn read_examples(&self) -> Result<(), Problems> {
        let read = |change: &Change| match change {
            Change::Add(Item { kind: ItemKind::Example(example), .. })
            | Change::Replace(Item { kind: ItemKind::Example(example), .. }) => self.lines_of(example).map(drop),
            _ => Ok(()),
        };
        stack::for_parsing(|| self.bundle.units.iter().flat_map(|unit| &unit.file.changes).try_for_each(read))?
    }

    /// The example with that title, or the only one with those words in its title.
    fn example(&self, title: &str) -> Result<&[ExampleLine], Problems> {
        let examples = self.examples()?;
        let matching: Vec<_> =
            examples.iter().filter(|(known, _)| known.to_lowercase().contains(&title.to_lowercase())).collect();
        match (examples.iter().find(|(known, _)| *known == title), &matching[..]) {
            (Some((_, lines)), _) | (None, [(_, lines)]) => Ok(lines),
            (None, []) => Err(Diagnostic::unplaced(format!("there is no example called \"{title}\""))
                .suggest(title, examples.iter().map(|one| one.0))
                .hint("`houserule test GAME --verbose` lists them")
                .into()),
            (None, several) => Err(several
                .iter()
                .take(5)
                .fold(
                    Diagnostic::unplaced(format!("several examples have \"{title}\" in their title")),
                    |error, one| error.hint(format!("\"{}\"", one.0)),
                )
                .into()),
        }
    }

    /// The rulebook of those changes that `count`, and the lines of any example.
    fn compose(
        &self,
        options: &Options,
        counts: Selection,
    ) -> Result<(Rulebook<'_>, Option<&[ExampleLine]>), Problems> {
        let example = options.example.as_deref().map(|title| self.example(title)).transpose()?;
        let (mut with, mut without) = (options.with.clone(), options.without.clone());
        for line in example.unwrap_or_default() {
            let ExampleLineKind::Switch(switch) = &line.kind else { continue };
            self.houses().position(&switch.house).map_err(|error| self.problems(vec![error]))?;
            if !options.with.contains(&switch.house.text) && !options.without.contains(&switch.house.text) {
                if switch.on { &mut with } else { &mut without }.push(switch.house.text.clone());
            }
        }
        let book =
            compose::compose_some(&self.bundle, &with, &without, counts).map_err(|errors| self.problems(errors))?;
        Ok((book, example))
    }

    /// The parts of a game that was built from these rules.
    pub fn book_of(&self, game: &Game) -> Result<Rulebook<'_>, Problems> {
        let on = &game.model().houses;
        let off: Vec<String> =
            self.house_names().into_iter().map(String::from).filter(|name| !on.contains(name)).collect();
        compose::compose(&self.bundle, on, &off).map_err(|errors| self.problems(errors))
    }

    /// The board alone, which is known even where the rules have errors.
    pub fn board(&self, options: &Options, counts: Selection) -> Option<Board> {
        let found = stack::for_compiling(|| {
            let (book, example) = self.compose(options, counts).ok()?;
            Some(check::board(&self.bundle, &book, &options.settings, example.unwrap_or_default()))
        });
        found.ok().flatten()
    }

    pub fn model(&self, options: &Options) -> Result<Model, Problems> {
        self.model_with(options, &|_, _| true)
    }

    fn model_with(&self, options: &Options, counts: Selection) -> Result<Model, Problems> {
        self.analyse(options, counts, &[])?.into_model().map_err(|errors| self.problems(errors))
    }

    /// The `companions` are examples with the same `with` and `set` lines as that of the options.
    pub fn model_with_companions(
        &self,
        options: &Options,
        companions: &[&[ExampleLine]],
    ) -> Result<(Model, Vec<Companion>), Problems> {
        stack::for_compiling(|| {
            let mut analysis = self.analyse(options, &|_, _| true, companions)?;
            let companions = std::mem::take(&mut analysis.companions);
            Ok((analysis.into_model().map_err(|errors| self.problems(errors))?, companions))
        })?
    }

    pub fn analyse(
        &self,
        options: &Options,
        counts: Selection,
        companions: &[&[ExampleLine]],
    ) -> Result<Analysis, Problems> {
        let (book, example) = self.compose(options, counts)?;
        let quantities = self.quantities.get_or_init(|| check::quantities_read(&self.bundle));
        Ok(check::check(&self.bundle, &book, quantities, &options.settings, example, companions))
    }

    pub fn build(&self, options: &Options) -> Result<Game, Problems> {
        self.build_with(options, &|_, _| true)
    }

    /// Builds the game from only some of its files' changes.
    pub fn build_with(&self, options: &Options, counts: Selection) -> Result<Game, Problems> {
        stack::for_compiling(|| self.lowered(self.model_with(options, counts)?, options))?
    }

    /// Builds a model that has been checked with these options.
    pub fn build_model(&self, model: Model, options: &Options) -> Result<Game, Problems> {
        stack::for_compiling(|| self.lowered(model, options))?
    }

    fn lowered(&self, model: Model, options: &Options) -> Result<Game, Problems> {
        let program =
            lower::lower(model, options.passes, options.is_profiled).map_err(|error| self.problems(vec![error]))?;
        Ok(Game {
            program: Arc::new(program),
            sources: self.bundle.sources.clone(),
            calibration: Arc::default(),
            meaning: Arc::default(),
        })
    }
}

impl Game {
    /// A hash that two games share only if they play alike. Comments, layout, examples and strategies have no part in it.
    pub fn meaning(&self) -> [u8; 32] {
        let hash = || crate::model::meaning::hash(self.model());
        *self.meaning.get_or_init(|| stack::for_compiling(hash).unwrap_or_else(|_| hash()))
    }

    /// A failure in a strategy, with its place in the message, since no game's story leads up to it.
    pub fn explain_strategy(&self, failure: crate::engine::Failure) -> Diagnostic {
        let error = failure.explain(&self.program, &self.sources);
        let place = self.sources.place(error.span().unwrap_or_default());
        Diagnostic { message: format!("{place}: {}", error.message), labels: Vec::new(), ..error }
    }

    /// Changes its example for one that was checked along with it. Nothing else may be using the game.
    pub fn switch_example(&mut self, example: example::Example) {
        Arc::get_mut(&mut self.program).expect("the game is not shared").model.example = Some(example);
    }

    pub fn model(&self) -> &Model {
        &self.program.model
    }

    /// The house rules and settings in which it differs from `base`. Without one, that is all of them.
    pub fn switches_from(&self, base: Option<&Game>) -> Options {
        let (model, world) = (self.model(), &self.model().world);
        let (houses, settings) =
            base.map(Game::model).map_or((&[][..], &[][..]), |base| (&base.houses, &base.world.settings));
        let except =
            |all: &[String], some: &[String]| all.iter().filter(|name| !some.contains(name)).cloned().collect();
        let changed = world
            .settings
            .iter()
            .filter(|one| !settings.iter().any(|usual| usual.name == one.name && usual.value == one.value));
        Options {
            with: except(&model.houses, houses),
            without: except(houses, &model.houses),
            settings: changed.map(|one| (one.name.clone(), world.describe(one.ty, &one.value))).collect(),
            ..Options::default()
        }
    }

    /// Those of its rule files, libraries and card tables.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.files.iter().map(|file| Path::new(&file.path))
    }

    pub fn problems(&self, diagnostics: Vec<Diagnostic>) -> Problems {
        Problems::new(self.sources.clone(), diagnostics)
    }
}
