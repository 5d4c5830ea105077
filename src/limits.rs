//! The limits on rule files, games, studies and requests. `docs/limits.md` lists them for designers.

pub const FILE_BYTES: usize = 1 << 20;
/// Rule files, libraries and card tables behind one game.
pub const FILES: usize = 64;
pub const EXTENDS_DEPTH: usize = 16;
/// Brackets, blocks and operators inside one another, as written.
pub const NESTING: usize = 200;
/// The same, once definitions have been written out where they are used.
pub const EXPANDED_NESTING: usize = 1_000;
/// Formulas and statements in a game, once definitions have been written out.
pub const EXPANDED_SIZE: usize = 200_000;
/// Named parts of a game, its examples and the parts of all its house rules included.
pub const DECLARATIONS: usize = 2_000;
/// The same, with the rules and values of cards, which cost little unless the card is in the game.
pub const CARD_RULES: usize = 20_000;
/// Errors after which the checker stops looking for more.
pub const ERRORS: usize = 500;
pub const TABLE_COLUMNS: usize = 128;
pub const TABLE_ROWS: usize = 5_000;
/// A workbook as it is saved, and with its parts unpacked. The sheet that is read keeps to [`FILE_BYTES`] as CSV.
pub const WORKBOOK_BYTES: usize = 32 << 20;
pub const WORKBOOK_UNPACKED_BYTES: usize = 64 << 20;
/// In all the sheets of an `.ods` file, from the first cell of each to its last filled row and column.
pub const WORKBOOK_CELLS: u64 = 1_000_000;
/// Sheets that are looked through for the only one with anything in it.
pub const WORKBOOK_SHEETS: usize = 16;
/// One picture for a card, and all of a game's.
pub const PICTURE_BYTES: usize = 16 << 20;
pub const ALL_PICTURE_BYTES: usize = 256 << 20;
/// The sheets of paper that one board may be printed on.
pub const BOARD_SHEETS: usize = 200;
pub const INSTRUCTIONS: usize = 1_000_000;
/// Formulas inside loops over lists, once those are written out.
pub const COPIED_FORMULAS: usize = 20_000_000;
/// Parts of formulas that are worked out before play, or for one line of an example.
pub const EVALUATED_PARTS: i64 = 20_000_000;
/// Words in all the tables that are worked out before play.
pub const TABLE_WORDS: usize = 1 << 24;

/// Machine words in the largest set.
pub const SET_WORDS: usize = 8;
/// Cards, cells, routes, zones and the values of a property must each fit in one set.
pub const SET_SIZE: usize = SET_WORDS * 64;
/// Columns are lettered `a` to `z`.
pub const COLUMNS: usize = 26;
pub const PLAYERS: usize = 16;
pub const HOUSE_RULES: usize = 64;
pub const PHASES: usize = 64;
pub const PATTERNS: usize = 256;
pub const ROUTE_LENGTH: u32 = 1_000_000;
/// Moves that are being tried, one after the other.
pub const TRIAL_DEPTH: usize = 100;
/// Different cards that are declared, in the game or not.
pub const FACES: usize = 10_000;
pub const DIE_FACES: usize = 1_000;
/// Copies of a card that `new` can make, in a game with a board no larger, unless the card says otherwise.
pub const SPARES: usize = 24;
pub const ACTION_CHOICES: usize = 8;

/// Loop rounds and effects between one decision and the next.
pub const STEPS_PER_MOVE: i64 = 1_000_000;
/// Words that waiting effects and interrupted actions may take up.
pub const WAITING_WORDS: usize = 1 << 14;
/// Words for the list of a `for`, where its body could change what is still to come.
pub const SNAPSHOT_WORDS: usize = 1_024;
pub const LEGAL_MOVES: usize = 1_000_000;
/// Things that are told of between one decision and the next.
pub const HAPPENINGS: usize = 20_000;
/// Times that players can follow cards being moved, turned, shown or shuffled, with no decision or new turn between.
pub const TRACKED_CARD_MOVES: usize = 10_000;

pub const RECORD_BYTES: usize = 16 << 20;
/// The most that a bot may be told to think about one move.
pub const BOT_ITERATIONS: u32 = 100_000_000;
pub const BOT_SECONDS: u64 = 3_600;
/// An imagined game counts as one more iteration for each time that it offers this many legal moves.
pub const BOT_MOVES_PER_ITERATION: u64 = 100_000;
/// The iterations that an imagined game counts as if a rule in it does not stop.
pub const BOT_RUNAWAY_ITERATIONS: u64 = 50;
/// Moves that one search remembers. Past that it goes on without growing.
pub const BOT_TREE: usize = 900_000;
/// The legal moves that `expert` weighs at one decision. Of more, it takes this many by lot.
pub const BOT_MOVES_WEIGHED: usize = 400;
/// The most games that `expert` may be told to learn from.
pub const LEARNING_GAMES: u64 = 10_000_000_000;
/// How many times the learning can be done apart, for one study.
pub const LEARNERS: u8 = 16;
/// For `cfr`: the information sets of a game, the decisions in one pass through it, and those in one play.
pub const CFR_SETS: usize = 60_000;
pub const CFR_PASS: u64 = 50_000;
pub const CFR_DEPTH: usize = 200;
/// Parts of one formula that are worked out to see what it tells a player. Past that it is taken to turn on every card.
pub const INFERENCE_PARTS: i64 = 200_000;
/// Moves that are replayed in search of one game that fits what a player has seen.
pub const REPLAYED_MOVES: u64 = 40_000;
/// Chance events in one move that are followed for that.
pub const REPLAYED_CHANCE: usize = 10_000;
/// A line from a person, an outside bot or a client of `houserule engine`.
pub const LINE_BYTES: usize = 4 << 20;
/// Games open at once in `houserule engine`.
pub const ENGINE_TABLES: usize = 1_000;
/// How long an outside bot may take over a move, unless its name says otherwise.
pub const OUTSIDE_BOT_SECONDS: u64 = 10;

/// A request to the browser table: its size, how long it may take, and how many may wait.
pub const REQUEST_BYTES: usize = 16 << 10;
pub const REQUEST_SECONDS: u64 = 120;
pub const WAITING_REQUESTS: usize = 32;
/// Hints and previews that are being worked out for one seat.
pub const QUESTIONS_AT_ONCE: usize = 4;
/// Legal moves that can be clicked. Any others must be typed.
pub const MOVES_ON_A_PAGE: usize = 5_000;

/// In one arm of a study. It keeps every sum inside 128 bits.
pub const GAMES: u64 = 1_000_000_000_000;
pub const ARMS: usize = 256;
pub const COMBINED_RULES: usize = 7;
/// In a table of match-ups.
pub const ENTRANTS: usize = 16;
/// What `tune` varies, and the values of each.
pub const DIALS: usize = 200;
pub const DIAL_VALUES: usize = 100_000;
/// The combinations that `tune` may try with a bot that has the usual budget for learning each.
pub const LEARNT_COMBINATIONS: u64 = 32;
pub const SHARDS: u64 = 100_000;
pub const SHARD_BYTES: usize = 256 << 20;

/// A seed that nobody gave is below this, so that it survives any JSON reader.
pub const CHOSEN_SEEDS: u64 = 1 << 53;

pub const DEFAULT_GAMES: u64 = 10_000;
pub const DEFAULT_BOT_GAMES: u64 = 200;
/// The games that `tune` searches with, as a multiple of those.
pub const DEFAULT_BUDGET: u64 = 50;
/// In a comparison.
pub const DEFAULT_LEARNERS: u8 = 4;
pub const DEFAULT_SAMPLE: u64 = 2_000;
pub const DEFAULT_MAX_TURNS: u64 = 1_000;
pub const DEFAULT_MAX_MOVES: u64 = 100_000;

/// Enough stack for the compiler to reach [`EXPANDED_NESTING`] in a debug build.
pub const COMPILER_STACK_BYTES: usize = 256 << 20;
/// Enough to parse [`NESTING`] levels. The parser gives up only at the end of its stack, so this bounds its memory.
pub const PARSER_STACK_BYTES: usize = 16 << 20;

/// The parts of a game with errors in their spelling that an editor is told of at once.
pub const FAULTS_IN_AN_EDITOR: usize = 20;
pub const EDITOR_MESSAGE_BYTES: usize = 32 << 20;
/// The games of a batch in Python, and the numbers in all their observations.
#[cfg(feature = "python")]
pub const BATCH_GAMES: usize = 16_384;
#[cfg(feature = "python")]
pub const BATCH_NUMBERS: usize = 1 << 28;
