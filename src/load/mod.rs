//! Finds, reads and parses a rule file and everything that it names.

pub mod libraries;
pub mod sheet;
pub mod store;
pub mod text;
pub mod toml;

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problems};
use crate::limits;
use crate::source::{SourceFile, Sources, Span};
use crate::syntax;
use crate::syntax::ast::{CardList, Change, File, ItemKind, Name, Reference};
use store::{SHIPPED_ROOT, Store};

/// The parsed files of one game.
pub struct Bundle {
    pub sources: Arc<Sources>,
    /// Each after those that it builds on, so the game asked for is last.
    pub units: Vec<Unit>,
    /// The text of each `cards ... from "file"`, by the place where it is named.
    pub tables: HashMap<Span, Span>,
    pub links: Vec<Link>,
}

/// The number of the file that was asked for.
pub const ROOT: u32 = 0;

impl Bundle {
    pub fn root(&self) -> &SourceFile {
        &self.sources.files[ROOT as usize]
    }
}

/// The file that an `extends` or a `use` led to.
pub struct Link {
    pub named_at: Span,
    pub path: String,
    pub is_library: bool,
}

pub struct Unit {
    /// As in a [`Span`].
    pub number: u32,
    pub file: File,
    pub is_library: bool,
}

/// Loads `game`: a path, or the name of a shipped game.
pub fn load(store: &dyn Store, game: &str) -> Result<Bundle, Problems> {
    let mut loader = Loader {
        store,
        sources: Sources::default(),
        units: Vec::new(),
        tables: HashMap::new(),
        links: Vec::new(),
        numbers: HashMap::new(),
        open: Vec::new(),
    };
    let outcome = loader.root(game);
    let sources = Arc::new(loader.sources);
    match outcome {
        Ok(()) => Ok(Bundle { sources, units: loader.units, tables: loader.tables, links: loader.links }),
        Err(error) => Err(Problems::new(sources, vec![error])),
    }
}

struct Loader<'a> {
    store: &'a dyn Store,
    sources: Sources,
    units: Vec<Unit>,
    tables: HashMap<Span, Span>,
    links: Vec<Link>,
    /// The rule files so far, by their tidied paths.
    numbers: HashMap<String, u32>,
    /// The files being loaded, each with the place where it names the next.
    open: Vec<(u32, Span)>,
}

impl Loader<'_> {
    fn root(&mut self, game: &str) -> Result<(), Diagnostic> {
        let is_path = is_path(game);
        let mut paths = vec![game.to_string()];
        if !is_path {
            paths.splice(0..0, shipped_paths(game));
        }
        let Some((path, bytes)) = self.first_found(&paths, None)? else {
            let what = if is_path {
                format!("there is no file `{game}`")
            } else {
                format!("there is no game called `{game}`")
            };
            let stem = Path::new(game).file_stem().and_then(|stem| stem.to_str()).unwrap_or(game);
            let mut error = Diagnostic::unplaced(what).suggest(game, store::shipped_games());
            if self.store.read(&format!("{game}.rules")).is_ok() {
                error = error.hint(format!("for the file of that name, write `{game}.rules`"));
            } else if is_path && store::shipped_games().contains(&stem) {
                error = error.hint(format!("for the shipped game, write `{stem}`"));
            }
            return Err(error.hint("give the path of a .rules file, or a name from `houserule list`"));
        };
        self.unit(path, &bytes, false)
    }

    fn first_found(&self, paths: &[String], named_at: Option<Span>) -> Result<Option<(String, Vec<u8>)>, Diagnostic> {
        for path in paths {
            let cause = match self.store.read(path) {
                Ok(bytes) if bytes.len() > limits::FILE_BYTES => {
                    format!("it is larger than {} bytes", limits::FILE_BYTES)
                }
                Ok(_) if self.sources.files.len() >= limits::FILES => {
                    format!("a game can be made of at most {} files", limits::FILES)
                }
                Ok(bytes) => return Ok(Some((path.clone(), bytes))),
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                    continue;
                }
                Err(error) if error.kind() == io::ErrorKind::IsADirectory && paths.len() > 1 => continue,
                Err(error) if error.kind() == io::ErrorKind::IsADirectory => "it is a folder, not a file".to_string(),
                Err(error) => error.to_string(),
            };
            let error = Diagnostic::unplaced(format!("cannot read `{path}`: {cause}"));
            return Err(error.at(named_at));
        }
        Ok(None)
    }

    fn add_text(&mut self, path: String, bytes: &[u8]) -> Result<Span, Diagnostic> {
        let (text, fault) = text::decode(bytes);
        let length = text.len();
        let file = self.sources.add(path, text);
        match fault {
            None => Ok(Span::new(file, 0, length)),
            Some(at) => Err(text::not_text(Span::new(file, at, at))),
        }
    }

    fn unit(&mut self, path: String, bytes: &[u8], is_library: bool) -> Result<(), Diagnostic> {
        let tidied = tidy(Path::new(&path));
        let whole = self.add_text(path, bytes)?;
        self.numbers.insert(tidied, whole.file);
        let file = syntax::parse(whole.file, self.sources.text(whole))?;
        match (&file.header, is_library) {
            (Some(header), true) => {
                return Err(Diagnostic::error(
                    self.open[self.open.len() - 1].1,
                    "`use` is for shared definitions, but this is a whole game",
                )
                .also(header.title.span, "it has a `game` line")
                .hint("to build on a game, write `game \"Title\" extends NAME`"));
            }
            (None, false) => {
                return Err(Diagnostic::error(Span { end: 0, ..whole }, "this file does not say which game it is")
                    .hint("begin it with `game \"Title\"`, or `game \"Title\" extends NAME` for a variant"));
            }
            (Some(header), false) => header.extends.iter().try_for_each(|parent| self.follow(parent, false))?,
            (None, true) => {}
        }
        file.uses.iter().try_for_each(|library| self.follow(library, true))?;
        for change in file.all_changes() {
            if let Change::Add(item) | Change::Replace(item) = change
                && let ItemKind::Cards(CardList::File(name)) = &item.kind
            {
                self.table(name)?;
            }
        }
        self.units.push(Unit { number: whole.file, file, is_library });
        Ok(())
    }

    fn table(&mut self, name: &Name) -> Result<(), Diagnostic> {
        let path = beside(&self.sources.file(name.span).path, &name.text);
        let (path, bytes) =
            self.first_found(std::slice::from_ref(&path), Some(name.span))?.ok_or_else(|| no_file(name, &path))?;
        let text = self.add_text(path, &bytes)?;
        self.tables.insert(name.span, text);
        Ok(())
    }

    fn follow(&mut self, reference: &Reference, is_library: bool) -> Result<(), Diagnostic> {
        let Name { text: name, span } = &reference.name;
        let paths = self.candidates(reference, is_library);
        // A file that is loaded already is not read again.
        let loaded = paths.iter().position(|path| self.numbers.contains_key(path));
        let found = self.first_found(&paths[..loaded.unwrap_or(paths.len())], Some(*span))?;
        let Some((path, bytes)) = found.or_else(|| Some((paths[loaded?].clone(), Vec::new()))) else {
            let (what, known) =
                if is_library { ("library", store::shipped_libraries()) } else { ("game", store::shipped_games()) };
            let error = match reference.quoted {
                true => no_file(&reference.name, &paths[0]),
                false => Diagnostic::error(*span, format!("there is no {what} called `{name}`"))
                    .label(format!("neither shipped, nor `{name}.rules` beside this file")),
            };
            return Err(error.suggest(name, known));
        };
        self.links.push(Link { named_at: *span, path: path.clone(), is_library });
        self.open.push((span.file, *span));
        if let Some(known) = self.numbers.get(&path) {
            if let Some(start) = self.open.iter().position(|(file, _)| file == known) {
                let error = Diagnostic::error(*span, "these files build on each other in a circle")
                    .label("this leads back to the start");
                let others = &self.open[start..self.open.len() - 1];
                return Err(others
                    .iter()
                    .fold(error, |error, (_, step)| error.also(*step, "by way of this"))
                    .hint("one of them must stand alone"));
            }
        } else if self.open.len() > limits::EXTENDS_DEPTH {
            return Err(Diagnostic::error(
                *span,
                format!("files can build on one another at most {} deep", limits::EXTENDS_DEPTH),
            ));
        } else {
            self.unit(path, &bytes, is_library)?;
        }
        self.open.pop();
        Ok(())
    }

    /// A bare name is looked for near the file that names it, and then among the shipped files.
    fn candidates(&self, reference: &Reference, is_library: bool) -> Vec<String> {
        let Name { text: name, span } = &reference.name;
        let own_path = &self.sources.file(*span).path;
        let mut paths =
            if reference.quoted { vec![beside(own_path, name)] } else { nearby_paths(own_path, name, is_library) };
        if is_library {
            paths.push(format!("{SHIPPED_ROOT}lib/{name}.rules"));
        } else {
            paths.extend(shipped_paths(name));
        }
        paths
    }
}

/// Where the file at `from` looks for a bare name, before it looks among the shipped files.
pub fn nearby_paths(from: &str, name: &str, is_library: bool) -> Vec<String> {
    // The folder goes unnamed when it is the current one.
    let whole = std::path::absolute(from).unwrap_or_else(|_| from.into());
    let in_variants = whole.parent().is_some_and(|folder| folder.ends_with("variants"));
    let folders: &[&str] = match (is_library, in_variants) {
        (true, true) => &["", "../lib/"],
        (true, false) => &["", "lib/"],
        (false, true) => &["", "../"],
        (false, false) => &[""],
    };
    let mut paths: Vec<String> = folders.iter().map(|folder| beside(from, &format!("{folder}{name}.rules"))).collect();
    // A file of one's own may extend the shipped game that it is named after.
    if store::shipped_games().contains(&name) {
        paths.retain(|path| *path != tidy(Path::new(from)));
    }
    paths
}

/// Whether a game is named by its file, rather than as a shipped one.
pub fn is_path(game: &str) -> bool {
    game.contains(['/', '\\', '.'])
}

/// A path as it is written in the file `from`.
pub fn beside(from: &str, relative: &str) -> String {
    let folder = Path::new(from).parent().unwrap_or(Path::new(""));
    tidy(&folder.join(relative.replace('\\', "/")))
}

fn no_file(name: &Name, path: &str) -> Diagnostic {
    Diagnostic::error(name.span, format!("there is no file `{path}`"))
        .hint("a path starts from the folder of the file that it is written in")
}

fn shipped_paths(name: &str) -> [String; 2] {
    ["", "variants/"].map(|folder| format!("{SHIPPED_ROOT}{folder}{name}.rules"))
}

/// Resolves `.` and `..`, so that one file has one path.
pub fn tidy(path: &Path) -> String {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(part),
        }
    }
    tidied.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
