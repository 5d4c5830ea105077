//! The files that a game comes from, and whether any has changed since it was read.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use crate::diagnostic::Problems;
use crate::game::Rules;
use crate::load::store::{Disk, SHIPPED_ROOT, Store};

/// Compares contents by path, so it also notices a save by rename, and a missing file that appears.
pub struct Shelf {
    game: String,
    /// What each path held when the loader last asked for it.
    read: Mutex<BTreeMap<String, Option<Vec<u8>>>>,
}

impl Store for Shelf {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(path);
        if let (false, Ok(mut read)) = (path.starts_with(SHIPPED_ROOT), self.read.lock()) {
            read.insert(path.to_string(), bytes.as_ref().ok().cloned());
        }
        bytes
    }
}

impl Shelf {
    pub fn new(game: &str) -> Self {
        Self { game: game.to_string(), read: Mutex::default() }
    }

    pub fn load(&mut self) -> Result<Rules, Problems> {
        self.read = Mutex::default();
        Rules::load(self, &self.game)
    }

    pub fn has_changed(&self) -> bool {
        self.read.lock().is_ok_and(|read| read.iter().any(|(path, bytes)| Disk.read(path).ok() != *bytes))
    }
}
