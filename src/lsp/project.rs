//! One open file with the game that it is part of, read as far as its errors allow.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::workspace::Workspace;
use crate::check::Analysis;
use crate::diagnostic::{Diagnostic, Problems};
use crate::game::{Options, Rules};
use crate::load::store::Store;
use crate::load::{Unit, words_of};
use crate::source::{Sources, Span};
use crate::syntax::ast::{Change, Item, ItemKind, Namespace};
use crate::syntax::recovery;
use crate::{compose, limits};

/// A game that uses nothing but one library, for a library that no game uses.
const STAND_IN: &str = "the game of a library.rules";
/// These bring in names that are not written in them.
const SOURCES_OF_NAMES: [&str; 9] = ["game", "use", "players", "board", "places", "place", "cards", "property", "from"];

pub struct Project {
    pub path: String,
    /// The game without the parts that are at fault. There is none if no leaving out could save it.
    pub rules: Option<Rules>,
    /// Why parts were left out.
    pub faults: Vec<Problems>,
    /// The words of those parts.
    left_out: HashSet<String>,
    /// Whether errors about names may only echo those faults, or the lack of a game.
    is_uncertain: bool,
    /// The game as its file has it, and then as it was last wanted.
    analyses: RefCell<Vec<(Options, Option<Rc<Analysis>>)>>,
}

struct Mended<'a> {
    workspace: &'a Workspace,
    texts: BTreeMap<String, String>,
}

impl Store for Mended<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.texts.get(path).map_or_else(|| self.workspace.read(path), |text| Ok(text.clone().into_bytes()))
    }
}

fn is_game(workspace: &Workspace, path: &str) -> bool {
    let begins_game =
        |line: &str| words_of(line).find(|word| !word.is_empty()).is_some_and(|word| word.eq_ignore_ascii_case("game"));
    workspace.text(path).is_some_and(|text| text.normal.lines().any(begins_game))
}

impl Project {
    /// A library is read as a part of the first game nearby that uses it.
    pub fn open(workspace: &Workspace, path: &str) -> Self {
        if is_game(workspace, path) {
            return Self::rooted_at(workspace, path, path);
        }
        let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let names_it = |game: &String| workspace.text(game).is_some_and(|text| text.normal.contains(&*name));
        let games = workspace.neighbours(path).into_iter().filter(|game| names_it(game) && is_game(workspace, game));
        let user = games.map(|game| Self::rooted_at(workspace, &game, path)).find(|project| project.unit().is_some());
        user.unwrap_or_else(|| Self::rooted_at(workspace, STAND_IN, path))
    }

    /// The games nearby that this file is part of, its own too.
    pub fn all_with(workspace: &Workspace, path: &str) -> Vec<Self> {
        let games =
            std::iter::once(path.to_string()).chain(workspace.neighbours(path)).filter(|one| is_game(workspace, one));
        let all = games.map(|game| Self::rooted_at(workspace, &game, path)).filter(|project| project.unit().is_some());
        Some(all.collect::<Vec<_>>()).filter(|all| !all.is_empty()).unwrap_or_else(|| vec![Self::open(workspace, path)])
    }

    pub fn rooted_at(workspace: &Workspace, root: &str, path: &str) -> Self {
        let stand_in = (STAND_IN.to_string(), format!("game \"\"\nuse \"{path}\"\nplayers 1 to 2\nturn {{}}\n"));
        let mut store = Mended { workspace, texts: BTreeMap::from([stand_in]) };
        let (faults, left_out, analyses) = Default::default();
        let mut project =
            Self { path: path.to_string(), rules: None, faults, left_out, is_uncertain: root == STAND_IN, analyses };
        for _ in 0..limits::FAULTS_IN_AN_EDITOR {
            let loaded = Rules::load(&store, root).and_then(|rules| rules.read_examples().map(|()| rules));
            let (fault, is_echo) = match loaded {
                Err(problems) => (problems, false),
                Ok(rules) => {
                    let Err(errors) = compose::compose(&rules.bundle, &[], &[]) else {
                        project.rules = Some(rules);
                        break;
                    };
                    let fault = rules.problems(errors.into_iter().take(1).collect());
                    let is_echo = fault.diagnostics.iter().all(|one| project.is_echo(&fault.sources, one));
                    (fault, is_echo)
                }
            };
            let can_go_on = project.leave_out(&fault, &mut store).is_some();
            project.faults.extend((!is_echo).then_some(fault));
            if !can_go_on {
                break;
            }
        }
        project
    }

    fn leave_out(&mut self, fault: &Problems, store: &mut Mended) -> Option<()> {
        const NAMELESS_GAME: &str = "game \"\"";
        let span = fault.diagnostics.first()?.span()?;
        let file =
            Some(fault.sources.file(span)).filter(|file| file.path == self.path || file.path.ends_with(".rules"))?;
        let part = recovery::broken_part(&file.text, span.start as usize)?;
        let (mut mended, lost) = (recovery::blanked(&file.text, part.clone()), &file.text[part.clone()]);
        let first = words_of(lost).find(|word| !word.is_empty()).unwrap_or_default();
        if first.eq_ignore_ascii_case("game") {
            let at = part.start + mended[part].find(&" ".repeat(NAMELESS_GAME.len()))?;
            mended.replace_range(at..at + NAMELESS_GAME.len(), NAMELESS_GAME);
        }
        self.is_uncertain |= SOURCES_OF_NAMES.iter().any(|word| first.eq_ignore_ascii_case(word));
        self.is_uncertain |= Namespace::ALL.iter().any(|kind| kind.is_single() && first == kind.keyword());
        self.left_out.extend(words_of(lost).map(String::from));
        (mended != file.text).then(|| drop(store.texts.insert(file.path.clone(), mended)))
    }

    /// Whether it may be there only because a part was left out.
    pub fn is_echo(&self, sources: &Sources, diagnostic: &Diagnostic) -> bool {
        let is_of_a_lost_name = |span: Span| span.start < span.end && self.left_out.contains(sources.text(span));
        self.is_uncertain || diagnostic.span().is_some_and(is_of_a_lost_name)
    }

    pub fn is_whole(&self) -> bool {
        self.rules.is_some() && self.faults.is_empty() && !self.is_uncertain
    }

    pub fn sources(&self) -> Option<&Arc<Sources>> {
        Some(&self.rules.as_ref()?.bundle.sources)
    }

    /// That of the open file.
    pub fn unit(&self) -> Option<&Unit> {
        let bundle = &self.rules.as_ref()?.bundle;
        bundle.units.iter().find(|unit| bundle.sources.files[unit.number as usize].path == self.path)
    }

    /// A stretch of the open file.
    pub fn span(&self, bytes: std::ops::Range<usize>) -> Option<Span> {
        Some(Span::new(self.unit()?.number, bytes.start, bytes.end))
    }

    /// The game with the house rule switched on, or the example chosen, that has this place in it.
    pub fn analysis_at(&self, place: Span) -> Option<Rc<Analysis>> {
        let file = &self.rules.as_ref()?.bundle.units.iter().find(|unit| unit.number == place.file)?.file;
        let house = file.houses.iter().find(|house| house.span.covers(place)).map(|house| house.name.text.clone());
        let example = file.changes.iter().find_map(|change| match change {
            Change::Add(Item { name, kind: ItemKind::Example(example), .. })
            | Change::Replace(Item { name, kind: ItemKind::Example(example), .. }) => {
                example.span.covers(place).then(|| name.text.clone())
            }
            _ => None,
        });
        self.analysis(Options { with: Vec::from_iter(house), example, ..Options::default() })
            .or_else(|| self.analysis(Options::default()))
    }

    pub fn analysis(&self, options: Options) -> Option<Rc<Analysis>> {
        let mut kept = self.analyses.borrow_mut();
        if let Some((_, analysis)) = kept.iter().find(|(own, _)| *own == options) {
            return analysis.clone();
        }
        let analysis = self.rules.as_ref()?.analyse(&options, &|_, _| true, &[]).ok().map(Rc::new);
        kept.retain(|(own, _)| *own == Options::default() || options == Options::default());
        kept.push((options, analysis.clone()));
        analysis
    }
}
