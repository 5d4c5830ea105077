//! Threads that each do their own share of a step. They stay awake between steps, since waking one takes as long as its share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

const LONGEST_SPIN: Duration = Duration::from_micros(200);

pub struct Crew {
    /// Those beside the caller's own thread.
    helpers: usize,
    /// With its process, since a `fork` takes no threads along.
    pool: Option<(u32, ThreadPool)>,
    steps: Arc<AtomicUsize>,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self { helpers: threads - 1, pool: None, steps: Arc::default() }
    }

    pub fn threads(&self) -> usize {
        self.helpers + 1
    }

    /// Gives each thread its number, which is the same every time.
    pub fn run(&mut self, work: impl Fn(usize) + Sync) -> Result<(), ThreadPoolBuildError> {
        if self.helpers > 0 && self.pool.as_ref().is_none_or(|(process, _)| *process != std::process::id()) {
            let pool = ThreadPoolBuilder::new().num_threads(self.helpers).build()?;
            // The parent's pool cannot be shut down from here.
            std::mem::forget(self.pool.replace((std::process::id(), pool)));
        }
        let Some((_, pool)) = &self.pool else {
            work(0);
            return Ok(());
        };
        let done = AtomicUsize::new(0);
        let step = pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| {
                work(thread.index() + 1);
                done.fetch_add(1, Ordering::Relaxed);
            });
            let step = self.steps.fetch_add(1, Ordering::Relaxed) + 1;
            work(0);
            spin_until(|| done.load(Ordering::Relaxed) == self.helpers);
            step
        });
        let steps = self.steps.clone();
        pool.spawn_broadcast(move |_| spin_until(|| steps.load(Ordering::Relaxed) != step));
        Ok(())
    }
}

fn spin_until(is_time: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_time() && started.elapsed() < LONGEST_SPIN {
        std::hint::spin_loop();
    }
}
