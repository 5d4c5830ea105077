//! Which cards and openings go with winning.
//!
//! Seats, bots and the number of cards that a player gets all change how often they win. So each card is held against
//! the players who were in the same circumstances, which is indirect standardisation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::measures::WHOLE;
use crate::lab::stats::{Estimate, FALSE_FINDINGS, FirstGame, Merge, binomial_p_value, holm, merge_fields};

/// Circumstances, packed so that they can be a key in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stratum(u64);

impl Stratum {
    /// Each of these is below 16.
    pub fn of_seat(seating: usize, player: usize, first_player: usize) -> Self {
        Self((seating | player << 4 | first_player << 8) as u64)
    }

    /// `size` is the number of cards or moves concerned, and `ordinal` how often the player has done the like before.
    pub fn with(self, size: usize, ordinal: u64) -> Self {
        /// Later ordinals are taken together, in ranges that double.
        const EXACT: u64 = 16;
        let band = if ordinal < EXACT { ordinal } else { EXACT + u64::from((ordinal / EXACT).ilog2()) };
        Self(self.0 | band << 12 | (size as u64) << 20)
    }
}

/// How often those who had or did each thing went on to win. Any other end of a game counts as not winning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Associations {
    /// The same for everyone who might have, or for cards played, for those who played any.
    pub usual: Share,
    pub by_name: BTreeMap<String, Share>,
    /// The cases and the wins in each stratum, whatever the card or opening.
    #[serde(default)]
    baselines: BTreeMap<Stratum, [u64; 2]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Share {
    pub games: u64,
    /// The players concerned, and the sum of the squares of their number in each game.
    #[serde(default)]
    players: u64,
    #[serde(default)]
    squares: u64,
    /// Those of them who won, in [`WHOLE`]s.
    won: u64,
    /// The players by stratum, where that is known.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    strata: BTreeMap<Stratum, u64>,
    pub first_won: FirstGame,
    pub first_lost: FirstGame,
}

#[derive(Clone, Copy)]
pub struct Association<'a> {
    pub name: &'a str,
    pub share: &'a Share,
    pub wins: Estimate,
    /// How often players in the same strata won.
    pub expected: Option<f64>,
    /// Whether it differs from that by more than chance, allowing for how many there are.
    pub stands_out: bool,
}

/// Things of one kind, with those that go most with winning first.
pub struct Ranking<'a> {
    pub usual: f64,
    pub each: Vec<Association<'a>>,
}

impl Share {
    /// Counts a game in which it concerned `players`.
    pub fn add(&mut self, number: u64, players: u16, winners: u16) {
        let count = u64::from(players.count_ones());
        self.games += 1;
        self.players += count;
        self.squares += count * count;
        self.won.merge(&(WHOLE as u64 * u64::from((players & winners).count_ones())));
        if players & winners == players {
            self.first_won.offer(number);
        } else if players & winners == 0 {
            self.first_lost.offer(number);
        }
    }

    pub fn add_stratum(&mut self, stratum: Stratum) {
        *self.strata.entry(stratum).or_default() += 1;
    }

    /// Shard format 1 counted each game as one player, who could win in part.
    pub fn migrate(&mut self) {
        (self.players, self.squares) = (self.games, self.games);
    }

    fn rate(&self) -> f64 {
        self.won as f64 / WHOLE as f64 / self.players.max(1) as f64
    }

    /// Kish's effective sample size. It takes the players of one game to win or lose together, as a team does.
    fn trials(&self) -> f64 {
        self.players as f64 * self.players as f64 / self.squares.max(1) as f64
    }
}

impl Associations {
    pub fn share_of(&mut self, name: &str) -> &mut Share {
        self.by_name.entry(name.to_string()).or_default()
    }

    pub fn add_baseline(&mut self, stratum: Stratum, cases: u64, has_won: bool) {
        self.baselines.entry(stratum).or_default().merge(&[cases, cases * u64::from(has_won)]);
    }

    fn expected(&self, share: &Share) -> Option<f64> {
        let wins = share.strata.iter().map(|(stratum, &players)| {
            let &[cases, wins] = self.baselines.get(stratum)?;
            Some(players as f64 * wins as f64 / cases.max(1) as f64)
        });
        Some(wins.sum::<Option<f64>>()? / share.players.max(1) as f64).filter(|_| !share.strata.is_empty())
    }

    pub fn ranking(&self) -> Ranking<'_> {
        rank_together([self]).remove(0)
    }
}

/// A ranking of each list. They are one family of tests.
pub fn rank_together<'a>(lists: impl IntoIterator<Item = &'a Associations>) -> Vec<Ranking<'a>> {
    let unjudged = |list: &'a Associations| {
        let each = list.by_name.iter().map(|(name, share)| {
            let wins = Estimate::share(share.rate(), share.trials());
            Association { name, share, wins, expected: list.expected(share), stands_out: false }
        });
        let mut each: Vec<Association> = each.collect();
        each.sort_by(|a, b| b.wins.value.total_cmp(&a.wins.value));
        Ranking { usual: list.usual.rate(), each }
    };
    let mut rankings: Vec<Ranking> = lists.into_iter().map(unjudged).collect();
    // Trials with unequal chances have thinner tails than the binomial, so this errs towards finding nothing.
    let p_value = |one: &Association| {
        one.expected.map_or(1.0, |expected| binomial_p_value(one.wins.value, expected, one.share.trials()))
    };
    let shown =
        holm(&rankings.iter().flat_map(|ranking| &ranking.each).map(p_value).collect::<Vec<_>>(), FALSE_FINDINGS);
    let all = rankings.iter_mut().flat_map(|ranking| &mut ranking.each);
    all.zip(shown).for_each(|(one, stands_out)| one.stands_out = stands_out);
    rankings
}

impl Association<'_> {
    /// How much more often its players win than expected.
    pub fn excess(&self) -> f64 {
        self.expected.map_or(0.0, |expected| self.wins.value - expected)
    }
}

impl Ranking<'_> {
    /// Whether the list's one usual rate is a fair yardstick for each of these.
    pub fn is_usual_for<'a>(&self, some: impl IntoIterator<Item = &'a Association<'a>>) -> bool {
        const NEAR: f64 = 0.02;
        let is_near = |one: &Association| {
            let gap = one.expected.map_or(0.0, |expected| (expected - self.usual).abs());
            gap < NEAR.min(one.excess().abs() / 2.0)
        };
        some.into_iter().all(is_near)
    }
}

merge_fields!(Share { games, players, squares, won, strata, first_won, first_lost });
merge_fields!(Associations { usual, by_name, baselines });
