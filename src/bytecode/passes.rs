//! The optimiser's switches.

/// The optimiser's passes. Switching one off changes speed, and never a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes {
    /// Works out whatever is known before play, with `me` fixed to each player in turn.
    pub fold: bool,
    /// Turns a formula of one card or cell into a table.
    pub tabulate: bool,
    /// Turns a `where` into operations on whole sets.
    pub masks: bool,
    /// Writes out short loops over players, and raises the event of one card without a loop.
    pub unroll: bool,
    /// Offers choices as whole sets, and announces events for a set at once.
    pub batch: bool,
    /// Common subexpressions: keeps the result of a set operation for the next formula that needs it.
    pub reuse: bool,
    /// Inlines routines that have one caller, threads jumps, and runs a last phase that is always due without a test.
    pub straighten: bool,
    /// Has a random player make the costly tests only on the moves that it draws.
    pub lazy: bool,
    /// Goes straight to the effects and modifiers whose cards are concerned, past those of all other cards.
    pub dispatch: bool,
    /// Works out once what is the same in every round of a loop.
    pub hoist: bool,
    /// Runs with the bit-counting instructions of the processor, where it has them.
    pub processor: bool,
    /// Translates the code that random players run into machine code. It needs `processor`.
    pub native: bool,
}

impl Default for Passes {
    fn default() -> Self {
        Self::each(true)
    }
}

impl Passes {
    pub const fn each(on: bool) -> Self {
        Self {
            fold: on,
            tabulate: on,
            masks: on,
            unroll: on,
            batch: on,
            reuse: on,
            straighten: on,
            lazy: on,
            dispatch: on,
            hoist: on,
            processor: on,
            native: on,
        }
    }

    pub fn switches(&mut self) -> Vec<(&'static str, &mut bool)> {
        let Self { fold, tabulate, masks, unroll, batch, reuse, straighten, lazy, dispatch, hoist, processor, native } =
            self;
        vec![
            ("fold", fold),
            ("tabulate", tabulate),
            ("masks", masks),
            ("unroll", unroll),
            ("batch", batch),
            ("reuse", reuse),
            ("straighten", straighten),
            ("lazy", lazy),
            ("dispatch", dispatch),
            ("hoist", hoist),
            ("processor", processor),
            ("native", native),
        ]
    }
}
