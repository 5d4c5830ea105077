//! Holds the game, and sees that it is saved however the program ends.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use crate::cli::{interrupt, remark};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files;
use crate::record::Sitting;
use crate::source::{printable, shell_word};

pub struct Keeper {
    sitting: RwLock<Sitting>,
    /// The file of `--record`.
    record: Option<PathBuf>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// Where `save` last put the game.
    saved_at: Option<PathBuf>,
    /// Whether a person has changed the game since.
    is_unsaved: bool,
    has_left: bool,
}

impl Keeper {
    /// From now on Ctrl-C saves the game and exits, even while a bot thinks or a pipe is silent.
    pub fn start(sitting: Sitting, record: Option<PathBuf>) -> Result<Arc<Self>, Diagnostic> {
        record.iter().try_for_each(|path| sitting.check_destination(path))?;
        let keeper = Arc::new(Self { sitting: RwLock::new(sitting), record, progress: Mutex::default() });
        let (pressed, watched) = (interrupt::catch(), keeper.clone());
        std::thread::spawn(move || {
            while !pressed.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(20));
            }
            watched.interrupt()
        });
        Ok(keeper)
    }

    pub fn sitting(&self) -> RwLockReadGuard<'_, Sitting> {
        self.sitting.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Sitting) -> T) -> T {
        change(&mut self.sitting.write().unwrap_or_else(PoisonError::into_inner))
    }

    /// Notes that the game now holds something that a person would be sorry to lose.
    pub fn mark_unsaved(&self) {
        self.progress().is_unsaved = true;
    }

    /// Brings the file of `--record` up to date. A pipe is written to only once, on leaving.
    pub fn keep_record(&self) -> Result<(), Diagnostic> {
        let _one_at_a_time = self.progress();
        self.record.iter().filter(|path| !files::is_device(path)).try_for_each(|path| self.sitting().save(path))
    }

    /// Saves to the path, or else where it was last saved, or else to a new file. Gives the place.
    pub fn save(&self, path: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        let mut progress = self.progress();
        let path = path.or(progress.saved_at.as_deref()).or(self.record.as_deref());
        let path = path.map_or_else(|| self.sitting().new_file(Path::new("")), Path::to_path_buf);
        self.sitting().save(&path)?;
        (progress.saved_at, progress.is_unsaved) = (Some(path.clone()), false);
        Ok(path)
    }

    /// Saves what would be lost, once, and says where. If that place fails, the game is rescued to another.
    pub fn leave(&self) -> Result<(), Diagnostic> {
        let mut progress = self.progress();
        let is_over = self.sitting().table().outcome().is_some();
        if std::mem::replace(&mut progress.has_left, true)
            || (self.record.is_none() && (is_over || !progress.is_unsaved))
        {
            return Ok(());
        }
        let save = |path: PathBuf| {
            self.sitting().save(&path)?;
            let command =
                if is_over { "To see it again: houserule replay" } else { "To go on: houserule play --resume" };
            remark(&printable(&format!("The game is saved. {command} {}", shell_word(&path.to_string_lossy()))));
            Ok(())
        };
        let usual = self.record.clone().or(progress.saved_at.clone());
        save(usual.unwrap_or_else(|| self.sitting().new_file(Path::new("")))).inspect_err(|_: &Diagnostic| {
            let _ = save(self.sitting().new_file(Path::new("")))
                .or_else(|_| save(self.sitting().new_file(&std::env::temp_dir())));
        })
    }

    pub fn interrupt(&self) -> ! {
        self.leave().unwrap_or_else(|error| remark(&Problems::from(error).render(true)));
        interrupt::exit()
    }
}
