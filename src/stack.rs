//! The parser and the compiler recurse on their input, so they get stacks that fit the limits, whatever the caller's is.

use crate::diagnostic::Diagnostic;
use crate::limits;

pub fn for_parsing<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    with_stack(limits::PARSER_STACK_BYTES, work)
}

pub fn for_compiling<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    with_stack(limits::COMPILER_STACK_BYTES, work)
}

fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work).map_err(|error| {
            Diagnostic::unplaced(format!("cannot start a thread with {} MiB of stack: {error}", bytes >> 20))
                .hint("little of it is used, but it counts against `ulimit -v`: allow 1 GiB")
        })?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
