//! The whole compiler in two steps: read a game's files, then build it with some house rules.

use std::sync::Arc;

use crate::compose::{self, Houses};
use crate::diagnostic::{Diagnostic, Problems};
use crate::load::store::Store;
use crate::load::{self, Bundle};
use crate::lower::program::Program;
use crate::lower::{self, Passes};
use crate::model::Model;
use crate::source::Sources;
use crate::syntax::ast::{Change, Example, ExampleLine, ExampleLineKind, Item, ItemKind, Namespace};
use crate::{check, limits};

/// A game's files, parsed.
pub struct Rules {
    pub bundle: Bundle,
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
}

/// A game ready to play. It never changes, and is cheap to clone and share.
#[derive(Clone)]
pub struct Game {
    pub program: Arc<Program>,
    pub sources: Arc<Sources>,
}

/// The compiler recurses on its input, so it gets a stack that fits the limits whatever the caller's is.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    with_stack(limits::COMPILER_STACK_BYTES, work)
}

fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Rules {
    /// Reads `game`: a path, or the name of a shipped game.
    pub fn load(store: &dyn Store, game: &str) -> Result<Self, Problems> {
        with_stack(limits::PARSER_STACK_BYTES, || load::load(store, game)).map(|bundle| Self { bundle })
    }

    pub fn problems(&self, diagnostics: Vec<Diagnostic>) -> Problems {
        Problems::new(self.bundle.sources.clone(), diagnostics)
    }

    pub fn houses(&self) -> Houses<'_> {
        Houses::collect(&self.bundle, &mut Vec::new())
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
        with_stack(limits::PARSER_STACK_BYTES, || {
            self.bundle.units.iter().flat_map(|unit| &unit.file.changes).try_for_each(read)
        })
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

    pub fn model(&self, options: &Options) -> Result<Model, Problems> {
        let example = options.example.as_deref().map(|title| self.example(title)).transpose()?;
        let (mut with, mut without) = (options.with.clone(), options.without.clone());
        for line in example.unwrap_or_default() {
            let ExampleLineKind::Switch(switch) = &line.kind else { continue };
            self.houses().position(&switch.house).map_err(|error| self.problems(vec![error]))?;
            if !options.with.contains(&switch.house.text) && !options.without.contains(&switch.house.text) {
                if switch.on { &mut with } else { &mut without }.push(switch.house.text.clone());
            }
        }
        let book = compose::compose(&self.bundle, &with, &without).map_err(|errors| self.problems(errors))?;
        check::check(&self.bundle, &book, &options.settings, example).map_err(|errors| self.problems(errors))
    }

    pub fn build(&self, options: &Options) -> Result<Game, Problems> {
        with_deep_stack(|| {
            let program =
                lower::lower(self.model(options)?, options.passes).map_err(|error| self.problems(vec![error]))?;
            Ok(Game { program: Arc::new(program), sources: self.bundle.sources.clone() })
        })
    }
}

impl Game {
    pub fn model(&self) -> &Model {
        &self.program.model
    }

    pub fn problems(&self, diagnostics: Vec<Diagnostic>) -> Problems {
        Problems::new(self.sources.clone(), diagnostics)
    }
}
