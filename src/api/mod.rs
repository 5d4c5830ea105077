//! The public face of the library. It speaks in names and texts, so that the insides can change.

mod bots;
mod simulation;

pub use bots::{Bot, Seat};
pub use simulation::Simulation;

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Problems};
use crate::engine::Table;
use crate::engine::chance::Stream;
use crate::engine::view::move_as_seen;
use crate::load::store::Disk;
use crate::model::World;
use crate::{game, lab, tell};

/// A rule file and everything that it builds on, read and parsed.
pub struct Rules(game::Rules);

/// Which house rules and settings to play with.
#[derive(Clone, Debug, Default)]
pub struct Options(game::Options);

/// A game ready to play. It never changes, and is cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Game(game::Game, lab::Variant);

/// One game in progress.
pub struct Play {
    game: game::Game,
    table: Table,
}

impl Rules {
    /// Reads the rule file at a path, or the shipped game of that name.
    pub fn load(game: &str) -> Result<Self, Problems> {
        game::Rules::load(&Disk, game).map(Self)
    }

    /// Reads a rule file from memory. It may build on the shipped games and libraries.
    pub fn from_text(text: &str) -> Result<Self, Problems> {
        let files = std::collections::BTreeMap::from([("text.rules".to_string(), text.to_string())]);
        game::Rules::load(&files, "text.rules").map(Self)
    }

    /// The names of its house rules, inherited ones included.
    pub fn house_rules(&self) -> Vec<String> {
        self.0.houses().all.iter().map(|(house, _)| house.name.text.clone()).collect()
    }

    /// Applies the options, checks the result and compiles it.
    pub fn build(&self, options: &Options) -> Result<Game, Problems> {
        let path = self.0.bundle.root().path.clone();
        let variant = lab::Variant { name: path.clone(), game: path, options: options.0.clone(), bots: Vec::new() };
        Ok(Game(self.0.build(&options.0)?, variant))
    }
}

impl Options {
    /// Switches a house rule on.
    pub fn with(mut self, house_rule: &str) -> Self {
        self.0.with.push(house_rule.to_string());
        self
    }

    /// Switches off a house rule that the file switches on.
    pub fn without(mut self, house_rule: &str) -> Self {
        self.0.without.push(house_rule.to_string());
        self
    }

    /// Changes a setting.
    pub fn set(mut self, setting: &str, value: impl ToString) -> Self {
        self.0.settings.push((setting.to_string(), value.to_string()));
        self
    }

    /// Keeps only the optimiser passes whose names `keep` accepts. This changes speed, never a game.
    pub fn passes(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        self.0.passes.switches().into_iter().for_each(|(name, on)| *on = keep(name));
        self
    }
}

impl Game {
    /// The players' names, in turn order. Elsewhere a player is an index into this.
    pub fn players(&self) -> Vec<&str> {
        self.0.model().world.players.iter().map(|player| player.name.as_str()).collect()
    }

    /// Sets up a game with the deal that `houserule run --seed SEED` has.
    pub fn start(&self, seed: u64) -> Play {
        self.begin(Some(Stream::for_chance(seed, 1)))
    }

    /// Sets up a game that waits at each shuffle or random pick for [`Play::settle`].
    pub fn start_without_chance(&self) -> Play {
        self.begin(None)
    }

    fn begin(&self, chance: Option<Stream>) -> Play {
        let mut table = Table::watched(&self.0.program);
        table.begin(chance);
        Play { game: self.0.clone(), table }
    }
}

impl Play {
    fn world(&self) -> &World {
        &self.game.model().world
    }

    /// The player who must choose a move, unless the game is over or waits for chance.
    pub fn to_move(&self) -> Option<usize> {
        self.table.to_move()
    }

    /// The texts of the legal moves, sorted.
    pub fn legal_moves(&self) -> Vec<String> {
        self.table.sorted_move_texts()
    }

    /// Makes a move, and gives its text as each player saw it. An illegal move changes nothing.
    pub fn play(&mut self, text: &str) -> Result<Vec<String>, Problems> {
        let refusal = || self.game.problems(vec![tell::refusal(&self.game, &self.table, text).reason]);
        let index = self.table.find_move(text).ok_or_else(refusal)?;
        self.table.take_history();
        self.table.play(index);
        let history = self.table.take_history();
        let as_seen = |player| move_as_seen(self.game.model(), &history, Some(player), None);
        Ok((0..self.world().players.len()).map(as_seen).collect())
    }

    /// Settles the chance event that the game waits at: a shuffle by its cards from bottom to top, a pick by the one thing picked.
    pub fn settle(&mut self, outcome: &[&str]) -> Result<(), Problems> {
        let impossible =
            || Diagnostic::unplaced(format!("chance cannot come out as `{}` here", outcome.join(" "))).into();
        self.table.settle(outcome).then_some(()).ok_or_else(impossible)
    }

    /// The cards and variables in the form of `houserule run --json`, as a player knows them or with nothing hidden.
    ///
    /// # Panics
    ///
    /// If the game has no such player.
    pub fn view(&self, player: Option<usize>) -> Json {
        tell::json::state(self.world(), &self.table.view(player))
    }

    /// Once the game is over, the `end` line of `houserule run --json`.
    pub fn result(&self) -> Option<Json> {
        self.table.outcome().map(|outcome| tell::json::end(&self.game, &self.table, outcome, None))
    }

    /// A game that `player` could not tell from this one: what they cannot know is dealt afresh, and so is all luck to come.
    ///
    /// # Panics
    ///
    /// If the game has no such player.
    pub fn redealt(&self, player: usize, seed: u64) -> Play {
        let mut other = self.clone();
        other.table.chance = Some(Stream::for_chance(seed, 0));
        other.table.redeal(player, &mut Stream::for_player(seed, 0, player));
        other
    }
}

impl Clone for Play {
    fn clone(&self) -> Self {
        let mut table = Table::watched(&self.game.program);
        table.restore(&self.table.state());
        table.chance.clone_from(&self.table.chance);
        Self { game: self.game.clone(), table }
    }
}
