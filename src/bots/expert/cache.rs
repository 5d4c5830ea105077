//! Keeps what has been learnt, under a hash of what the rules mean. Losing it costs only time, so no fault here is an error.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use sha2::{Digest, Sha256};

use super::brain::Brain;
use super::training::Course;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::game::Game;

/// It goes up with any change to the features, the network or the training.
const REVISION: u32 = 1;
const ENDING: &str = "expert";
/// The oldest files go when the folder has more than this.
const MOST_BYTES: u64 = 1 << 30;
const LARGEST_FILE: usize = 64 << 20;

type Hash = [u8; 32];

struct InMemory {
    /// Those that some bot still has, or that are among the `latest`.
    all: Vec<(Hash, Weak<Brain>)>,
    latest: Vec<Arc<Brain>>,
}

static IN_USE: Mutex<InMemory> = Mutex::new(InMemory { all: Vec::new(), latest: Vec::new() });
const KEPT_IDLE: usize = 4;

pub struct Entry(Hash);

impl Entry {
    pub fn new(game: &Game, course: Course) -> Self {
        // The work that the usual budget allows is counted in the optimised code.
        let passes = course.games.is_none().then(|| crate::bytecode::Passes {
            processor: true,
            native: true,
            ..game.program.passes
        });
        let method = format!("{} {REVISION} {course:?} {passes:?}", env!("CARGO_PKG_VERSION"));
        Self(Sha256::new().chain_update(game.meaning()).chain_update(method).finalize().into())
    }

    pub fn path(&self) -> Option<PathBuf> {
        let folder = files::cache_folder()?;
        let name: String = self.0[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        Some(folder.join(name).with_extension(ENDING))
    }

    pub fn find(&self) -> Option<Arc<Brain>> {
        let in_use = IN_USE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .all
            .iter()
            .find_map(|(hash, brain)| brain.upgrade().filter(|_| *hash == self.0));
        in_use.or_else(|| Some(self.share(self.read()?)))
    }

    pub fn share(&self, brain: Brain) -> Arc<Brain> {
        let (brain, InMemory { all, latest }) =
            (Arc::new(brain), &mut *IN_USE.lock().unwrap_or_else(PoisonError::into_inner));
        latest.insert(0, brain.clone());
        latest.truncate(KEPT_IDLE);
        all.retain(|(_, other)| other.strong_count() > 0);
        all.push((self.0, Arc::downgrade(&brain)));
        brain
    }

    /// It covers the entry too, so a file that has been given another's name is not taken for it.
    fn checksum(&self, contents: &[u8]) -> Hash {
        Sha256::new().chain_update(self.0).chain_update(contents).finalize().into()
    }

    fn read(&self) -> Option<Brain> {
        let bytes = files::read(&self.path().filter(|path| path.is_file())?, LARGEST_FILE).ok()?;
        let (_, contents) =
            bytes.split_first_chunk().filter(|(checksum, contents)| **checksum == self.checksum(contents))?;
        postcard::from_bytes(contents).ok().filter(|brain: &Brain| brain.network.is_whole())
    }

    pub fn write(&self, brain: &Brain) -> Result<PathBuf, Diagnostic> {
        let path = self
            .path()
            .ok_or_else(|| Diagnostic::unplaced("there is no cache folder").hint("name one in `HOUSERULE_CACHE`"))?;
        let contents = postcard::to_stdvec(brain).map_err(|error| Diagnostic::unplaced(error.to_string()))?;
        fs::create_dir_all(files::folder_of(&path)).map_err(|error| files::unwritable(&path, &error))?;
        files::write(&path, &[&self.checksum(&contents)[..], &contents].concat())?;
        prune(files::folder_of(&path));
        Ok(path)
    }
}

fn prune(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let ours = paths.filter(|path| path.extension().is_some_and(|ending| ending == ENDING));
    let dated = |path: PathBuf| path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len(), path)));
    let (mut files, mut bytes): (Vec<_>, _) = (ours.filter_map(dated).collect(), 0);
    files.sort();
    for (_, size, path) in files.into_iter().rev() {
        bytes += size;
        (bytes > MOST_BYTES).then(|| fs::remove_file(path));
    }
}
