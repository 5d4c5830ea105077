//! The files that the editor has open, in front of those on the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Location, Uri};

use super::text::Text;
use crate::load::store::{self, Disk, SHIPPED_ROOT, Store};
use crate::source::{Sources, Span};
use crate::{files, load};

/// The rule files of one folder that are looked through for games that build on a file.
const MOST_NEIGHBOURS: usize = 500;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<Text>,
}

#[derive(Clone, Default)]
pub struct Workspace {
    /// By path.
    pub open: BTreeMap<String, Document>,
    /// Whether only open and shipped files are read.
    pub is_sealed: bool,
}

/// A file that has never been saved is taken to be in the folder where the server runs.
pub fn path_of(uri: &Uri) -> String {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => load::tidy(&Disk, &path),
        _ => format!("{}.rules", uri.as_str().replace(|c: char| !c.is_alphanumeric(), "-")),
    }
}

impl Store for Workspace {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.open.get(path) {
            Some(document) => Ok(document.text.written.clone().into_bytes()),
            None if self.is_sealed && !path.starts_with(SHIPPED_ROOT) => Err(io::ErrorKind::NotFound.into()),
            None => Disk.read(path),
        }
    }
}

impl Workspace {
    /// The same, but for one file's text.
    pub fn with_text(&self, path: &str, text: Text) -> Self {
        let mut changed = self.clone();
        let document = self.uri(path).map(|uri| Document { uri, version: 0, text: Arc::new(text) });
        changed.open.extend(document.map(|document| (path.to_string(), document)));
        changed
    }

    /// That of a rule file.
    pub fn text(&self, path: &str) -> Option<Arc<Text>> {
        match self.open.get(path) {
            Some(document) => Some(document.text.clone()),
            None => Some(Arc::new(Text::new(encoding_rs::UTF_8.decode(&self.read(path).ok()?).0.into_owned()))),
        }
    }

    pub fn uri(&self, path: &str) -> Option<Uri> {
        match (self.open.get(path), path.strip_prefix(SHIPPED_ROOT)) {
            (Some(document), _) => Some(document.uri.clone()),
            (None, Some(name)) => Uri::from_file_path(shipped_copies()?.join(name)).ok(),
            (None, None) => Uri::from_file_path(std::path::absolute(path).ok()?).ok(),
        }
    }

    /// Those of the spans that an editor can go to, in order.
    pub fn locations(&self, sources: &Sources, spans: impl IntoIterator<Item = Span>) -> Vec<Location> {
        let mut texts = BTreeMap::new();
        let location = |span: Span| {
            let file = sources.file(span);
            let text = texts.entry(span.file).or_insert_with(|| {
                if file.path.starts_with(SHIPPED_ROOT) && !self.is_sealed {
                    copy_shipped_files();
                }
                // A table's text may be from another code page, or a workbook.
                let same = self.text(&file.path).filter(|text| text.normal.len() == file.text.len());
                same.unwrap_or_else(|| Arc::new(Text::new(file.text.clone())))
            });
            Some(Location::new(self.uri(&file.path)?, text.range(span.bytes())))
        };
        spans.into_iter().filter_map(location).collect()
    }

    /// The other rule files that are open, or lie where a game that builds on this file usually would.
    pub fn neighbours(&self, path: &str) -> BTreeSet<String> {
        let own = files::folder_of(Path::new(path));
        let above = own.parent().filter(|_| own.ends_with("lib") || own.ends_with("variants"));
        let folders = [own].into_iter().chain(above).flat_map(|top| [top.to_path_buf(), top.join("variants")]);
        let listed =
            folders.filter(|_| !self.is_sealed).filter_map(|folder| folder.read_dir().ok()).flat_map(|entries| {
                let paths = entries.filter_map(|entry| Some(entry.ok()?.path()));
                paths
                    .filter(|path| path.extension().is_some_and(|end| end == "rules") && path.is_file())
                    .take(MOST_NEIGHBOURS)
            });
        listed.map(|path| load::tidy(self, &path)).chain(self.open.keys().cloned()).filter(|one| one != path).collect()
    }
}

/// Where the shipped files are written out, since an editor can open only files.
fn shipped_copies() -> Option<PathBuf> {
    std::path::absolute(files::cache_folder()?.join(concat!("shipped-", env!("CARGO_PKG_VERSION")))).ok()
}

pub fn is_shipped(path: &str) -> bool {
    path.starts_with(SHIPPED_ROOT) || shipped_copies().is_some_and(|folder| Path::new(path).starts_with(folder))
}

/// The copies are read-only, since changing one would change no game. If one cannot be written, the editor says that it is missing.
fn copy_shipped_files() {
    let write = |path: &Path, bytes: &[u8]| {
        std::fs::create_dir_all(files::folder_of(path))?;
        let _ = std::fs::remove_file(path);
        files::create(path, bytes)?;
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(path, permissions)
    };
    let Some(folder) = shipped_copies() else { return };
    for (name, bytes) in store::shipped_files() {
        if std::fs::read(folder.join(name)).ok().as_deref() != Some(bytes) {
            let _ = write(&folder.join(name), bytes);
        }
    }
}
