//! Where rule files come from: the disk, the binary itself, or text held in memory.

use std::collections::BTreeMap;
use std::io::{self, Read};

use include_dir::{Dir, include_dir};

use super::workbook::is_workbook;
use crate::limits;
use crate::source::Edition;

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// How the path of a file built into the binary begins.
pub const SHIPPED_ROOT: &str = "<shipped>/";

pub trait Store: Sync {
    /// The file's bytes. Reading may stop one byte past the size limit.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// Whether the folder is a symbolic link. Windows resolves `..` as text even then.
    fn is_link(&self, folder: &str) -> bool {
        cfg!(unix) && std::path::Path::new(folder).is_symlink()
    }

    /// The CSV that stands in for a workbook's sheet, by its [key](crate::source::SourceFile::key).
    fn saved_sheet(&self, _key: &str) -> Option<String> {
        None
    }

    fn edition(&self) -> Edition {
        Edition::Current
    }
}

pub fn most_bytes(path: &str) -> usize {
    if is_workbook(path) { limits::WORKBOOK_BYTES } else { limits::FILE_BYTES }
}

pub struct Disk;

impl Store for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match path.strip_prefix(SHIPPED_ROOT) {
            Some(inner) => bytes.extend(SHIPPED.get_file(inner).ok_or(io::ErrorKind::NotFound)?.contents()),
            None => drop(std::fs::File::open(path)?.take(most_bytes(path) as u64 + 1).read_to_end(&mut bytes)?),
        }
        Ok(bytes)
    }
}

/// Texts by path, in front of the shipped files.
impl Store for BTreeMap<String, String> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None if path.starts_with(SHIPPED_ROOT) => Disk.read(path),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn names_in(folder: &'static Dir) -> impl Iterator<Item = &'static str> {
    folder.files().filter_map(|file| file.path().file_name()?.to_str()?.strip_suffix(".rules"))
}

/// The shipped games and variants, by name.
pub fn shipped_games() -> Vec<&'static str> {
    let mut names: Vec<_> =
        names_in(&SHIPPED).chain(SHIPPED.get_dir("variants").into_iter().flat_map(names_in)).collect();
    names.sort_unstable();
    names
}

pub fn shipped_libraries() -> Vec<&'static str> {
    SHIPPED.get_dir("lib").into_iter().flat_map(names_in).collect()
}

/// Every shipped file, by its path from the shipped root.
pub fn shipped_files() -> impl Iterator<Item = (&'static std::path::Path, &'static [u8])> {
    std::iter::once(&SHIPPED).chain(SHIPPED.dirs()).flat_map(Dir::files).map(|file| (file.path(), file.contents()))
}
