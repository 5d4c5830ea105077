//! From a rule file to a game that can be played.

use std::fmt;

use crate::diagnostic::Problems;
use crate::engine::Limits;
use crate::load::store::Disk;
use crate::load::text::normalise;
use crate::{game, lint};

/// A rule file and everything that it builds on, read and parsed.
///
/// ```
/// use houserule::{Options, Rules};
///
/// let rules = Rules::from_text(
///     r#"
///     game "My Breach" extends breach
///     house sevens { replace define reach(card) = if card.rank == 7 then 2 else previous }
///     "#,
/// )?;
/// assert!(rules.house_rules().iter().any(|name| name == "sevens"));
/// assert!(rules.check(&Options::default()).is_empty());
///
/// let slip = rules.build(&Options::default().with("svens")).unwrap_err();
/// assert!(slip.to_string().contains("did you mean `sevens`?"));
/// # Ok::<(), houserule::Problems>(())
/// ```
pub struct Rules(game::Rules);

/// Which house rules and settings to play with, and for how long. The default is the game as its file has it.
///
/// ```
/// use houserule::{Options, Rules};
///
/// let options = Options::default().with("aces").set("cards_per_turn", 3).max_turns(0);
/// let play = Rules::load("breach")?.build(&options)?.start(7);
/// assert_eq!(play.result().unwrap()["outcome"], "unfinished");
/// # Ok::<(), houserule::Problems>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) rules: game::Options,
    pub(crate) limits: Limits,
}

/// A game ready to play. It never changes, and is cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Game {
    pub(crate) built: game::Game,
    /// What the game was asked for as, for the commands that findings give.
    pub(super) name: String,
    pub(crate) options: Options,
}

impl Rules {
    /// Reads the rule file at a path, or the shipped game of that name.
    pub fn load(game: &str) -> Result<Self, Problems> {
        game::Rules::load(&Disk, game).map(Self)
    }

    /// Reads a rule file from memory. It may build on the shipped games and libraries, and reads nothing from the disk.
    pub fn from_text(text: &str) -> Result<Self, Problems> {
        game::Rules::from_text(text).map(Self)
    }

    /// The names of its house rules, inherited ones included.
    pub fn house_rules(&self) -> Vec<String> {
        self.0.house_names().into_iter().map(String::from).collect()
    }

    /// The errors and warnings of `houserule check`, which tries the other house rules too.
    pub fn check(&self, options: &Options) -> Problems {
        lint::check(&self.0, &options.rules)
    }

    /// Applies the options, and compiles the result.
    pub fn build(&self, options: &Options) -> Result<Game, Problems> {
        Ok(Game { built: self.0.build(&options.rules)?, name: self.0.name.clone(), options: options.clone() })
    }
}

impl Options {
    /// Switches a house rule on.
    pub fn with(mut self, house_rule: &str) -> Self {
        self.rules.switch(&normalise(house_rule), true);
        self
    }

    /// Switches off a house rule that the file, or an earlier call, switches on.
    pub fn without(mut self, house_rule: &str) -> Self {
        self.rules.switch(&normalise(house_rule), false);
        self
    }

    /// Changes a setting, to a whole number or a truth.
    pub fn set(mut self, setting: &str, value: impl ToString) -> Self {
        self.rules.set(&normalise(setting), &value.to_string());
        self
    }

    /// Cuts a game off, unfinished, after this many turns rather than 1,000.
    pub fn max_turns(mut self, turns: u32) -> Self {
        self.limits.turns = turns.into();
        self
    }

    /// Cuts a game off, unfinished, after this many moves rather than 100,000.
    pub fn max_moves(mut self, moves: u32) -> Self {
        self.limits.moves = moves.into();
        self
    }

    /// Keeps only the optimiser passes whose names `keep` accepts. This changes speed, never a game.
    pub fn passes(mut self, keep: impl FnMut(&str) -> bool) -> Self {
        self.rules.keep_passes(keep);
        self
    }
}

impl Game {
    /// The players' names, in declared order. Elsewhere a player is an index into this.
    pub fn players(&self) -> Vec<&str> {
        self.built.model().world.players.iter().map(|player| player.name.as_str()).collect()
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Rules").field("name", &self.0.name).finish_non_exhaustive()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name).field("options", &self.options).finish_non_exhaustive()
    }
}
