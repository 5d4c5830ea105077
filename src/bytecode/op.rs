//! The instructions. Every operand is an address in one array of words, which holds the
//! position, the frames, the temporaries and the constants alike.

use std::ops::Range;

use typed_index_collections::TiSlice;

use super::address::{Label, Offset, Reg};
use crate::model::eval::Fault;
use crate::model::{Area, PlayerId, Prim};

/// Declares the instructions, and `Op::resolved`, which has to name every field of every one.
macro_rules! instructions {
    ($(#[$about:meta])* pub enum Op<Target = Offset> {
        $($(#[$doc:meta])* $name:ident $({ $($field:ident: $ty:ty),* })?,)*
    }) => {
        $(#[$about])*
        pub enum Op<Target = Offset> { $($(#[$doc])* $name $({ $($field: $ty),* })?,)* }

        impl Op<Label> {
            /// The same instruction, with an offset for its `target`.
            pub fn resolved(self, labels: &TiSlice<Label, Offset>) -> Op {
                match self { $(Op::$name $({ $($field),* })? => Op::$name $({ $($field: $field.resolve(labels)),* })?,)* }
            }
        }
    };
}

trait Resolve<To> {
    fn resolve(self, labels: &TiSlice<Label, Offset>) -> To;
}

impl<T> Resolve<T> for T {
    fn resolve(self, _: &TiSlice<Label, Offset>) -> T {
        self
    }
}

impl Resolve<Offset> for Label {
    fn resolve(self, labels: &TiSlice<Label, Offset>) -> Offset {
        labels[self]
    }
}

/// Which way up a moved card lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Down,
    Up,
    /// Up in an open zone. On the board: as it was, or up if it comes from a zone.
    Usual,
}

instructions! {
/// One instruction. Its result goes in `to`. A test jumps to `target` if its outcome equals `when`.
/// That is a [`Label`] while the code is being emitted, and an [`Offset`] once it is assembled.
/// A `table` is an offset in [`Program::tables`](super::program::Program::tables).
    /// A `width` is the words in each set. Where there is none, the sets can only be of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op<Target = Offset> {
    // Words, rows and tables.

    /// Copies one word.
    Copy { to: Reg, from: Reg },
    /// Copies a set.
    CopySet { to: Reg, from: Reg, width: u8 },
    /// `a + b`. Fails if that does not fit 32 bits.
    Add { to: Reg, a: Reg, b: Reg },
    /// Subtracts, multiplies, divides or takes the remainder. Fails on overflow and on division by zero.
    Arithmetic { prim: Prim, to: Reg, a: Reg, b: Reg },
    /// Reads the word at `base + index * stride`.
    Load { to: Reg, base: Reg, index: Reg, stride: u8 },
    /// Reads set number `index` of the row that starts at `base`.
    LoadSet { to: Reg, base: Reg, index: Reg, width: u8 },
    /// Writes the word at `base + index`.
    Store { base: Reg, index: Reg, from: Reg },
    /// Writes set number `index` of the row that starts at `base`.
    StoreSet { base: Reg, index: Reg, from: Reg, width: u8 },
    /// Reads word number `index` of a table.
    Table { to: Reg, index: Reg, table: u32 },
    /// Reads set number `index` of a table.
    TableSet { to: Reg, index: Reg, table: u32, width: u8 },
    /// Reads set number `row * columns + column` of a table.
    Grid { to: Reg, row: Reg, column: Reg, columns: u16, table: u32 },

    // Sets.

    /// The intersection of two sets.
    And { to: Reg, a: Reg, b: Reg, width: u8 },
    /// The union of two sets.
    Or { to: Reg, a: Reg, b: Reg, width: u8 },
    /// The members of `a` that are not in `b`.
    Minus { to: Reg, a: Reg, b: Reg, width: u8 },
    /// Adds `distance`, which may be negative, to every member. Those that leave the set's words are lost.
    Shift { to: Reg, set: Reg, distance: Reg, width: u8, set_width: u8 },
    /// The union of four sets of cards.
    OrFour { to: Reg, sets: [Reg; 4] },
    /// Adds `cells` to an effect's `queue`, and if there are any, its phase to those that are `due`.
    Await { queue: Reg, cells: Reg, due: Reg, phase: u8 },
    /// A select with no branch: `set` if "`test` is empty" equals `when`, else the empty set.
    Gate { to: Reg, set: Reg, test: Reg, when: bool, width: u8, test_width: u8 },
    /// The set of one member, or the empty set for `none`.
    Single { to: Reg, member: Reg, width: u8 },
    /// Adds a member to `set`, in place.
    Insert { set: Reg, member: Reg, width: u8 },
    /// The number of members.
    Count { to: Reg, set: Reg, width: u8 },
    /// The lowest of `cards` in each run of numbers from one of `starts` to the next of `ends`.
        Kinds { to: Reg, cards: Reg, starts: Reg, ends: Reg },
        /// Unites those sets of cards in the row at `base` whose numbers are in `indices`, which is `width` words.
    Gather { to: Reg, base: Reg, indices: Reg, width: u8 },
    /// Member number `index`, counted from 1, or jumps if there is none. `cards` count in the order in which they lie.
    Nth { to: Reg, set: Reg, index: Reg, cards: bool, target: Target, width: u8 },

    // Reading piles and the board.

    /// A pile's top or bottom card, or jumps if it is empty. `base` is that link in the first cell's or zone's node.
    End { to: Reg, base: Reg, place: Reg, target: Target },
    /// The card's cell or zone, or `none` if it lies in the other area.
    PlaceOf { to: Reg, card: Reg, area: Area },
    /// All the cards above this one in its pile.
    Above { to: Reg, card: Reg },
    /// The cells whose top card is one of `cards`.
    Topped { to: Reg, cards: Reg },
    /// The cells that the pattern reaches from any of `cells`.
    Spread { to: Reg, pattern: Reg, cells: Reg },
    /// The cells reached by repeating each offset of the pattern through `open` cells, and the first that is not open.
    Slide { to: Reg, pattern: Reg, cell: Reg, open: Reg },
    /// A flood fill by the pattern, from the cells of `start` that are in `cells`, and within `cells`.
    Connected { to: Reg, pattern: Reg, start: Reg, cells: Reg },
    /// The length of the longest straight line of `cells` through `cell`, or 0 if it is not one of them.
    Line { to: Reg, cell: Reg, cells: Reg },
    /// The cell at a column and row, both counted from 1, or `none`.
    CellAt { to: Reg, column: Reg, row: Reg },
        /// The cells that `routes` lead to from any of `cells`.
        Along { to: Reg, routes: Reg, cells: Reg },
        /// The shortest way from `start` through `open` cells to any of `goals`, or `none`.
        /// `way` is a set of routes or else a pattern.
        Distance { to: Reg, way: Reg, by_routes: bool, start: Reg, open: Reg, goals: Reg },
        /// The `open` cells that are at most `limit` from `start`, through open cells.
        Within { to: Reg, way: Reg, by_routes: bool, start: Reg, open: Reg, limit: Reg },

    // Jumps and tests.

    /// Always jumps.
    Jump { target: Target },
    /// Tests whether two words are equal.
    IfEqual { a: Reg, b: Reg, when: bool, target: Target },
    /// Tests whether `a < b`, with signs. `none` is less than every number.
    IfLess { a: Reg, b: Reg, when: bool, target: Target },
    /// Tests whether two sets are equal.
    IfSameSet { a: Reg, b: Reg, when: bool, target: Target, width: u8 },
    /// Tests whether `member` is in `set`. `none` is in no set.
    IfContains { set: Reg, member: Reg, when: bool, target: Target, width: u8 },
    /// Tests whether the set is empty.
    IfEmpty { set: Reg, when: bool, target: Target, width: u8 },
    /// Tests whether two sets share no member.
    IfDisjoint { a: Reg, b: Reg, when: bool, target: Target, width: u8 },
    /// Tests whether two sets share fewer than `than` members.
    IfFewer { a: Reg, b: Reg, than: Reg, when: bool, target: Target, width: u8 },
    /// Tests whether no line of `length` of the `cells` runs through `cell`.
    /// For each cell and axis, the table has the cells within reach.
    IfNoLine { cell: Reg, cells: Reg, length: u8, table: u32, when: bool, target: Target },
    /// Tests whether [`Op::Connected`] would find none of `goals` or, if `beside`, nothing a step from them.
        IfCutOff { pattern: Reg, start: Reg, cells: Reg, goals: Reg, beside: bool, when: bool, target: Target },
        /// Jumps to the label `first + value`. The value must be less than `count`, and is not checked.
    Switch { value: Reg, first: Label, count: u16 },
    /// Takes the least member out of `set` and switches on it. Goes on if there is none.
    SwitchNext { set: Reg, first: Label, count: u16, width: u8 },

    // Loops and calls. Each `Next…` that jumps spends a step on credit: it fails only a whole budget past the limit.

    /// Begins a loop: puts the least member of `set` in `to` and the others in `rest`. Jumps if there is none.
    First { to: Reg, rest: Reg, set: Reg, target: Target, width: u8 },
    /// Moves the least member of `rest` to `to` and jumps. Goes on if there is none.
    Next { to: Reg, rest: Reg, target: Target, width: u8 },
    /// Like [`Op::Next`], but takes cards in the order in which they now lie.
    NextCard { to: Reg, rest: Reg, target: Target },
    /// If `counter` is less than `last`, adds one to it and jumps.
    NextNumber { counter: Reg, last: Reg, target: Target },
    /// Replaces `subset` with the next subset of `cards` and jumps. Goes on after the last.
    /// `sizes` is two words: the least size and the greatest.
    NextSubset { subset: Reg, cards: Reg, sizes: Reg, target: Target },
    /// Spends a step, or fails if none is left. It begins an effect that could set itself off for ever.
    Spend,
    /// Remembers that the card's rule has begun, so that an endless chain can be blamed on its cards.
    Fire { card: Reg },
    /// Like [`Op::Spend`], and jumps. It closes a `while`.
    Again { target: Target },
    /// Leaves the label `back` in `link`, and jumps.
    Call { link: Reg, back: Label, target: Target },
    /// Jumps to the label in `link`.
    Return { link: Reg },
    /// Ends the game with a rule error.
    Fail { fault: Fault },

    // The waiting list. `record` is an index into `Program::records`. A long list costs steps to change.

    /// Copies a record's words to the end of the list, unless `once` and they are there. Fails if the list is too long.
    Push { record: u16, from: Reg, once: bool },
    /// Moves the oldest or newest record of that kind out of the list, to the words at `to`.
    Take { record: u16, to: Reg, oldest: bool },
    /// Like [`Op::Take`], for the oldest whose first word is `card`. Jumps if there is none.
    TakeFor { record: u16, to: Reg, card: Reg, target: Target },
    /// The number of records of that kind in the list.
    CountRecords { to: Reg, record: u16 },

    // Changing the position. None of these raises an event: the code after it does.

    /// Moves one card to the top of a cell.
    PutOnCell { card: Reg, cell: Reg, facing: Facing },
    /// Moves one card to the top of a zone.
    PutInZone { card: Reg, zone: Reg, facing: Facing },
    /// Moves cards to the top or bottom of a cell or zone. They keep the order in which they lay.
    PutAll { cards: Reg, place: Reg, area: Area, facing: Facing, under: bool },
    /// Deals `count` cards singly from the top of the zone `from`, and jumps.
    /// If the zone runs out first, it goes on, with the number still owed in `left`.
    Deal { count: Reg, left: Reg, from: Reg, place: Reg, area: Area, facing: Facing, target: Target },
    /// Turns a set of cards face up or down.
    Turn { cards: Reg, up: bool },
    /// Turns one card face up or down.
    TurnCard { card: Reg, up: bool },
    /// Gives a card to a player, or to `none`.
    SetOwner { card: Reg, owner: Reg },

    // Chance. A game with no generator pauses for the outcome, and runs the instruction again from `resume`.

    /// Puts a zone's cards in a random order.
    Shuffle { zone: Reg, resume: Label },
    /// A random member of a set that is not empty. `kind` is an index into `Program::picked`.
    Pick { to: Reg, set: Reg, kind: u16, resume: Label, width: u8 },
    /// A random number from `least` to `most`, both included.
    Roll { to: Reg, least: Reg, most: Reg, resume: Label },

    // Looking ahead and back.
        /// Begins a trial: saves the state, and the first `live` temporaries. It spends steps on credit.
        /// Until the trial is undone there are no notes, and the end of the game only jumps to `ended`.
        Try { live: u16, ended: Label },
        /// Puts the latest trial's temporaries back.
        Tried,
        /// Puts the state back, and ends the latest trial.
        Undo,
        /// Makes a `key` of the whole position, `limit` and `search`. If this decision has a result for it, jumps with that in `to`.
        Recall { to: Reg, key: Reg, limit: Reg, search: u16, target: Target },
        /// Keeps a result for [`Op::Recall`].
        Memoize { key: Reg, result: Reg },
        /// Adds the position and the active player to the game's past.
        Remember,
        /// How many turns of `players` began from this position. `latest` is 1 to leave the latest turn out.
        Visits { to: Reg, players: Reg, latest: Reg },

        // Turns, decisions and endings. `offer` is an index into `Program::offers`.

    /// Sets `active` and `next_player`, and counts the turn. At the limit on turns, the game ends unfinished.
    BeginTurn { player: PlayerId, next: PlayerId },
    /// Adds a legal move for each pair of a member of `outer` and a member of `inner - without`.
    Offer { offer: u32, outer: Reg, inner: Reg, without: Reg },
    /// Adds a legal move for each pair from two sets, after the choices that are already fixed.
    /// Fails if the decision now has too many moves.
    OfferAfter { offer: u32, outer: Reg, inner: Reg },
    /// Adds legal moves from a move table, which has two sets for each member of `outer`.
    /// That member's second choices are `sets[0] & masks[0] | sets[1] & masks[1]`.
    OfferTable { offer: u32, outer: Reg, masks: [Reg; 2], table: u32 },
    /// Has the player choose among the legal moves, and jumps to that offer's landing. Goes on if there are none.
    /// A paused game offers them afresh from `resume`. At the limit on moves, the game ends unfinished.
    /// `offers` are the first offer that it can have, and the one after the last.
    /// If `sifts`, some have a [`Test`](super::program::Test), which it jumps to and which jumps back to it.
        Ask { player: PlayerId, offers: [u32; 2], resume: Label, sifts: bool },
    /// Ends the game because the player has no legal move, and no rule says what then.
    Stuck { player: PlayerId },
    /// Ends the game with a set of winners. `ending` is an index into `Model::endings`.
    Finish { winners: Reg, ending: u32, is_loss: bool },
    /// Ends the game with a rule error: the order of play has run out. In a strategy, no line is about the move.
    NoResult,
    /// Adds one to the counter for coverage at `first + index`, except in a trial. Untraced code has none.
Tally { first: u32, index: Reg },
/// Puts that entry of `Program::sites` in the probe. Only a program that is being profiled has any.
Mark { site: u32 },
/// Reports that entry of `Program::notes` to whatever traces the game. Untraced code has none.
    Note { note: u32 },
}
}

/// What the assembler and the optimiser need to know of an instruction.
struct Shape<'a, Target> {
    result: Option<&'a mut Reg>,
    when: Option<&'a mut bool>,
    target: Option<&'a mut Target>,
    indirect_targets: Range<usize>,
    falls_through: bool,
}

impl<Target: Copy> Op<Target> {
    /// Every accessor reads this one match, so a new instruction does not compile until it is described here.
    #[inline(always)]
    #[rustfmt::skip]
    fn shape(&mut self) -> Shape<'_, Target> {
        use Op::*;
        let plain = Shape { result: None, when: None, target: None, indirect_targets: 0..0, falls_through: true };
        let row = |first: Label, count: u16| first.index()..first.index() + usize::from(count);
        match self {
            Copy { to, .. } | CopySet { to, .. } | Add { to, .. } | Arithmetic { to, .. } | Load { to, .. }
            | LoadSet { to, .. } | Table { to, .. } | TableSet { to, .. } | Grid { to, .. } | And { to, .. }
            | Or { to, .. } | Minus { to, .. } | Shift { to, .. } | OrFour { to, .. } | Gate { to, .. }
            | Single { to, .. } | Count { to, .. } | Gather { to, .. } | PlaceOf { to, .. } | Above { to, .. }
            | Topped { to, .. } | Spread { to, .. } | Slide { to, .. } | Connected { to, .. } | Line { to, .. }
            | CellAt { to, .. } | Along { to, .. } | Distance { to, .. } | Within { to, .. }
            | Visits { to, .. } | Kinds { to, .. } => Shape { result: Some(to), ..plain },
            Nth { to, target, .. } | End { to, target, .. } => {
                Shape { result: Some(to), target: Some(target), ..plain }
            }
            IfEqual { when, target, .. } | IfLess { when, target, .. } | IfSameSet { when, target, .. }
            | IfContains { when, target, .. } | IfEmpty { when, target, .. } | IfDisjoint { when, target, .. }
            | IfFewer { when, target, .. } | IfNoLine { when, target, .. } | IfCutOff { when, target, .. } => {
                Shape { when: Some(when), target: Some(target), ..plain }
            }
            First { target, .. } | Next { target, .. } | NextCard { target, .. } | NextNumber { target, .. }
            | NextSubset { target, .. } | Deal { target, .. } | TakeFor { target, .. } | Recall { target, .. } => {
                Shape { target: Some(target), ..plain }
            }
            Jump { target } | Again { target } => Shape { target: Some(target), falls_through: false, ..plain },
            Call { back, target, .. } => {
                Shape { target: Some(target), indirect_targets: row(*back, 1), falls_through: false, ..plain }
            }
            Switch { first, count, .. } => {
                Shape { indirect_targets: row(*first, *count), falls_through: false, ..plain }
            }
            SwitchNext { first, count, .. } => Shape { indirect_targets: row(*first, *count), ..plain },
            Shuffle { resume, .. } | Pick { resume, .. } | Roll { resume, .. } | Ask { resume, .. }
            | Try { ended: resume, .. } => {
                Shape { indirect_targets: row(*resume, 1), ..plain }
            }
            Return { .. } | Fail { .. } | Stuck { .. } | Finish { .. } | NoResult => {
                Shape { falls_through: false, ..plain }
            }
            Store { .. } | StoreSet { .. } | Await { .. } | Insert { .. } | Spend | Push { .. } | Take { .. }
            | CountRecords { .. } | PutOnCell { .. } | PutInZone { .. } | PutAll { .. } | Turn { .. } | TurnCard { .. }
            | SetOwner { .. } | BeginTurn { .. } | Offer { .. } | OfferAfter { .. } | OfferTable { .. }
            | Fire { .. } | Tried | Undo | Memoize { .. } | Remember | Note { .. } | Mark { .. } | Tally { .. } => plain,
        }
    }

    /// Where it can jump directly.
    pub fn target(mut self) -> Option<Target> {
        self.target_mut().copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut Target> {
        self.shape().target
    }

    /// The outcome on which a test jumps.
    pub fn when_mut(&mut self) -> Option<&mut bool> {
        self.shape().when
    }

    /// Where an instruction that only computes a value puts it.
    pub fn result_mut(&mut self) -> Option<&mut Reg> {
        self.shape().result
    }

    /// Whether the next instruction can run straight after it.
    pub fn falls_through(mut self) -> bool {
        self.shape().falls_through
    }

    /// Whether it works on the board's shape, and reads no pile.
    #[inline(always)]
    pub fn searches_the_board(&self) -> bool {
        use Op::*;
        let gives_cells =
            matches!(self, Spread { .. } | Slide { .. } | Connected { .. } | Along { .. } | Within { .. });
        gives_cells || matches!(self, IfCutOff { .. } | IfNoLine { .. } | Line { .. } | CellAt { .. } | Distance { .. })
    }

    /// The entry of `Program::offers` whose moves it adds.
    pub fn offer(self) -> Option<usize> {
        match self {
            Op::Offer { offer, .. } | Op::OfferAfter { offer, .. } | Op::OfferTable { offer, .. } => {
                Some(offer as usize)
            }
            _ => None,
        }
    }

    /// The labels that it can lead to by way of the label table.
    pub fn indirect_targets(mut self) -> impl Iterator<Item = Label> {
        self.shape().indirect_targets.map(Label::new)
    }
}
