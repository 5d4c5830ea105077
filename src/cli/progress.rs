//! Shows how far a long run has come: a bar on a terminal, and elsewhere a line now and then.

use crate::bots::Learning;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::remark;
use crate::lab::Progress;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const FIRST_LINE: Duration = Duration::from_secs(5);
const MOST_BETWEEN_LINES: Duration = Duration::from_secs(60);

/// Does `work` while showing its progress, and calls `meanwhile` at each look. A short run shows nothing.
pub fn shown<T>(progress: &Progress, meanwhile: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    let (finished, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // The work can do without it.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || watch(progress, meanwhile, &waiting));
        let result = work();
        drop(finished);
        result
    })
}

fn watch(progress: &Progress, meanwhile: impl Fn(), waiting: &mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{bar:30} {msg}").expect("the template is right");
    let (bar, started, mut next_line) = (ProgressBar::no_length().with_style(style), Instant::now(), FIRST_LINE);
    let mut learnt_by = Duration::ZERO;
    while waiting.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
        meanwhile();
        let Learning { games, done, expected } = &progress.learning;
        let is_learning = progress.expected.load(Relaxed) == 0;
        let [done, expected] = if is_learning { [done, expected] } else { [&progress.done, &progress.expected] }
            .map(|count| count.load(Relaxed));
        let elapsed = started.elapsed();
        if expected == 0 {
            continue;
        } else if is_learning {
            learnt_by = elapsed;
        }
        let spent = if is_learning { elapsed } else { elapsed - learnt_by };
        let left =
            Duration::try_from_secs_f64(spent.as_secs_f64() * expected.saturating_sub(done) as f64 / done as f64);
        let left = left.map_or(String::new(), |left| format!(", {} left", HumanDuration(left)));
        let message = match is_learning {
            true => format!(
                "learning: {}% done, after {} games{left}",
                100 * done / expected,
                HumanCount(games.load(Relaxed))
            ),
            false => format!("{} of {} games{left}", HumanCount(done), HumanCount(expected)),
        };
        if !bar.is_hidden() {
            bar.set_length(expected);
            bar.set_position(done);
            bar.set_message(message);
        } else if elapsed >= next_line {
            next_line += next_line.min(MOST_BETWEEN_LINES);
            remark(&message);
        }
    }
    bar.finish_and_clear();
}
