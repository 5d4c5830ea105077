//! Ctrl-C, for commands that have something to finish or save first.

use std::sync::atomic::{AtomicBool, Ordering};

/// The shell's status for a process that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

/// Ends a command that Ctrl-C cut short, once it has said all that it has to.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// From now on Ctrl-C sets this flag. One that finds it still set ends the process at once.
pub fn catch() -> &'static AtomicBool {
    static PRESSED: AtomicBool = AtomicBool::new(false);
    // If no handler can be set, Ctrl-C ends the process as usual.
    let _ = ctrlc::set_handler(|| {
        if PRESSED.swap(true, Ordering::Relaxed) {
            exit();
        }
    });
    &PRESSED
}

/// Ends the process as Ctrl-C would, and with it any outside bots.
pub fn exit() -> ! {
    crate::bots::end_outside_programs();
    std::process::exit(INTERRUPTED.into())
}
