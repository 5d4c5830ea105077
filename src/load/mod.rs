//! Finds, reads and parses a rule file and everything that it names.

pub mod libraries;
mod paths;
pub mod sheet;
pub mod store;
pub mod text;
pub mod toml;
pub mod workbook;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problems};
use crate::limits;
use crate::source::{SourceFile, Sources, Span, printable};
use crate::syntax;
use crate::syntax::ast::{Declaration, File, MapTable, Name, Reference, Table, TableSource};
use paths::beside_in;
pub use paths::{beside, is_path, nearby_paths, tidy, tidy_around_links};
use sheet::{MapSheet, Medium, Origin, Sheet};
use store::{SHIPPED_ROOT, Store};

/// The parsed files of one game.
pub struct Bundle {
    pub sources: Arc<Sources>,
    /// Each after those that it builds on, so the game asked for is last.
    pub units: Vec<Unit>,
    /// Each table of cards, by [`Table::span`]. A fault in one counts only for a game that has its cards.
    pub sheets: HashMap<Span, Result<Sheet, Diagnostic>>,
    /// The same for each table of places or routes.
    pub maps: HashMap<Span, Result<MapSheet, Diagnostic>>,
    /// The files and texts of those tables, which are known even for one with a fault.
    pub tables: HashMap<Span, Origin>,
    pub links: Vec<Link>,
    /// Every word of the rule files, if the game has a table.
    pub words: HashSet<String>,
}

/// The number of the file that was asked for.
pub const ROOT: u32 = 0;

impl Bundle {
    /// The innermost declaration, step or card's rule that has this place in it.
    pub fn declaration_around(&self, place: Span) -> Option<&Declaration> {
        self.units.iter().find(|unit| unit.number == place.file)?.file.outline.around(place)
    }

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
        sources: Sources { edition: store.edition(), ..Sources::default() },
        units: Vec::new(),
        tables: HashMap::new(),
        links: Vec::new(),
        numbers: HashMap::new(),
        open: Vec::new(),
    };
    let outcome = loader.root(game);
    let sources = Arc::new(loader.sources);
    outcome.map_err(|error| Problems::new(sources.clone(), vec![error]))?;
    let Loader { units, tables, links, .. } = loader;
    let texts = units.iter().filter(|_| !tables.is_empty()).map(|unit| &sources.files[unit.number as usize].text);
    let words: HashSet<String> = texts.flat_map(|text| words_of(text)).map(String::from).collect();
    let read = |table: &Table| (table.span(), Sheet::read(&sources, tables[&table.span()].clone(), table, &words));
    let sheets = units.iter().flat_map(|unit| unit.file.tables()).map(read).collect();
    let read = |map: &MapTable| (map.table.span(), MapSheet::read(&sources, &tables[&map.table.span()], map));
    let maps = units.iter().flat_map(|unit| unit.file.map_tables()).map(read).collect();
    Ok(Bundle { sources, units, sheets, maps, tables, links, words })
}

struct Loader<'a> {
    store: &'a dyn Store,
    sources: Sources,
    units: Vec<Unit>,
    tables: HashMap<Span, Origin>,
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
                Ok(bytes) if bytes.len() > store::most_bytes(path) => {
                    format!("it is larger than {} bytes", store::most_bytes(path))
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

    fn add_text(&mut self, path: String, (text, fault): (String, Option<usize>)) -> Result<Span, Diagnostic> {
        let length = text.len();
        let file = self.sources.add(path, text);
        match fault {
            None => Ok(Span::new(file, 0, length)),
            Some(at) => Err(text::not_text(Span::new(file, at, at))),
        }
    }

    fn unit(&mut self, path: String, bytes: &[u8], is_library: bool) -> Result<(), Diagnostic> {
        let tidied = tidy(self.store, Path::new(&path));
        let whole = self.add_text(path, text::decode(bytes))?;
        self.sources.files[whole.file as usize].key = tidied.clone();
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
        file.tables().chain(file.map_tables().map(|map| &map.table)).try_for_each(|table| self.table(table))?;
        self.units.push(Unit { number: whole.file, file, is_library });
        Ok(())
    }

    /// Finds the text of a table, which is read once every rule file is known.
    fn table(&mut self, table: &Table) -> Result<(), Diagnostic> {
        let origin = match &table.source {
            TableSource::Inline(text) => Origin { text: *text, medium: Medium::RuleFile },
            TableSource::File(name) => {
                let path = beside_in(self.store, &self.sources.file(name.span).path, &name.text);
                match &table.sheet {
                    sheet if workbook::is_workbook(&path) => self.workbook(path, name, sheet.as_ref())?,
                    Some(sheet) => {
                        return Err(Diagnostic::error(
                            sheet.span,
                            format!("`{path}` is not a workbook, so it has no sheets"),
                        )
                        .hint("`sheet` is for an `.xlsx` or `.ods` file"));
                    }
                    None => {
                        let (text, encoding, fault) = text::decode_table(&self.table_bytes(&path, name)?);
                        Origin { text: self.add_text(path, (text, fault))?, medium: Medium::TextFile(encoding) }
                    }
                }
            }
        };
        self.tables.insert(table.span(), origin);
        Ok(())
    }

    fn table_bytes(&self, path: &str, name: &Name) -> Result<Vec<u8>, Diagnostic> {
        let found = self.first_found(&[path.to_string()], Some(name.span))?;
        Ok(found.ok_or_else(|| no_file(name, path))?.1)
    }

    fn workbook(&mut self, path: String, name: &Name, sheet: Option<&Name>) -> Result<Origin, Diagnostic> {
        let wanted = sheet.map(|sheet| sheet.text.as_str());
        let key = format!("{path}#{}", wanted.unwrap_or_default());
        let (found, text) = match self.store.saved_sheet(&key) {
            Some(text) => (wanted.unwrap_or_default().to_string(), text),
            None => workbook::sheet_as_csv(&path, &self.table_bytes(&path, name)?, wanted)
                .map_err(|error| error.also(sheet.map_or(name.span, |sheet| name.span.to(sheet.span)), ""))?,
        };
        let text = self.add_text(path, (text, None))?;
        self.sources.files[text.file as usize].key = key;
        Ok(Origin { text, medium: Medium::Workbook(printable(&found)) })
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
        let mut paths = if reference.quoted {
            vec![beside_in(self.store, own_path, name)]
        } else {
            nearby_paths(self.store, own_path, name, is_library)
        };
        if is_library {
            paths.push(format!("{SHIPPED_ROOT}lib/{name}.rules"));
        } else {
            paths.extend(shipped_paths(name));
        }
        paths
    }
}

fn no_file(name: &Name, path: &str) -> Diagnostic {
    Diagnostic::error(name.span, format!("there is no file `{path}`"))
        .hint("a path starts from the folder of the file that it is written in")
}

fn shipped_paths(name: &str) -> [String; 2] {
    ["", "variants/"].map(|folder| format!("{SHIPPED_ROOT}{folder}{name}.rules"))
}

/// The words of a rule file, outside its comments. Of a text, only the formulas in braces count.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().flat_map(|line| {
        let mut code = Vec::new();
        for (index, part) in line.split(['"', '“', '”', '„']).enumerate() {
            if index % 2 == 1 {
                code.extend(part.split(['{', '}']).skip(1).step_by(2));
            } else if let Some((before_comment, _)) = part.split_once('#') {
                code.push(before_comment);
                break;
            } else {
                code.push(part);
            }
        }
        code
    });
    code.flat_map(|code| code.split(|c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '_')))
}
