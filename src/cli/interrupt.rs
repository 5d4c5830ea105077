//! Ctrl-C, `kill` and a closed terminal, for commands that have something to finish or save first.

use std::sync::atomic::{AtomicBool, Ordering};

/// The shell's status for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static PRESSED: AtomicBool = AtomicBool::new(false);

/// Ends a command that Ctrl-C cut short, once it has said all that it has to.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From now on Ctrl-C sets this flag, as does a signal to end. A Ctrl-C that finds it still set ends the process at once.
pub fn catch() -> &'static AtomicBool {
    // If no handler can be set, the process ends as usual.
    let _ = ctrlc::set_handler(|| {
        if PRESSED.swap(true, Ordering::Relaxed) {
            exit();
        }
    });
    #[cfg(unix)]
    let _ = ending::catch();
    &PRESSED
}

/// Ends the process as Ctrl-C or the signal would have, and with it any outside bots.
pub fn exit() -> ! {
    crate::bots::end_outside_programs();
    #[cfg(unix)]
    ending::pass_on();
    std::process::exit(INTERRUPTED)
}

/// Makes a write past `ulimit -f` fail like any other. It would kill the process, and leave a draft behind.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::<AtomicBool>::default());
}

#[cfg(unix)]
mod ending {
    use std::io::{self, IsTerminal};
    use std::sync::OnceLock;
    use std::sync::atomic::Ordering;
    use std::time::Duration;

    use signal_hook::consts::{SIGHUP, SIGTERM};
    use signal_hook::iterator::Signals;

    /// How long a command has to finish. It outlasts an outside bot's usual time for a move.
    const GRACE: Duration = Duration::from_secs(crate::limits::OUTSIDE_BOT_SECONDS + 5);

    static RECEIVED: OnceLock<i32> = OnceLock::new();

    /// These signals often come twice, so a second one does not hurry the first.
    pub fn catch() -> io::Result<()> {
        // Under `nohup` neither is a terminal, and a hang-up must stay ignored.
        let has_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
        let mut signals = Signals::new([SIGTERM].into_iter().chain(has_terminal.then_some(SIGHUP)))?;
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            RECEIVED.get_or_init(|| signal);
            super::PRESSED.store(true, Ordering::Relaxed);
            std::thread::sleep(GRACE);
            super::exit()
        });
        Ok(())
    }

    /// Dies of the signal, if one came, so that a shell knows to restore its terminal.
    pub fn pass_on() {
        if let Some(&signal) = RECEIVED.get() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}
