//! Bots by name, as in `ismcts:1000`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::bot::Bot;
use super::budget::Budget;
use super::command::CommandLine;
use super::expert::Schooling;
use crate::diagnostic::nearest;
use crate::game::Game;
use crate::limits::LEARNING_GAMES;
use crate::load::text::normalise;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Spec {
    #[default]
    Random,
    /// Each with the strategy that plays its imagined games on, if one does.
    Flat(Budget, Option<String>),
    Ismcts(Budget, Option<String>),
    /// Without a budget, it has the usual one.
    Expert(Option<Budget>, Schooling),
    Cfr,
    /// One that the rule file states, and the bot for the moves that it has no line for.
    Strategy(String, Box<Spec>),
    Command(CommandLine),
    Guest(Guest),
}

type Maker = dyn Fn(&Game) -> Box<dyn Bot> + Send + Sync;

/// A bot that a user of the library has written.
#[derive(Clone)]
pub struct Guest {
    pub name: String,
    pub make: Arc<Maker>,
}

impl PartialEq for Guest {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(f)
    }
}

impl Spec {
    /// Each of the game's strategies that can choose a move.
    pub fn strategies_of(game: &Game) -> impl Iterator<Item = Spec> {
        let strategies = game.model().strategies.iter().filter(|strategy| !strategy.lines.is_empty());
        strategies.map(|strategy| Spec::Strategy(strategy.name.clone(), Box::default()))
    }

    pub fn is_random(&self) -> bool {
        *self == Spec::Random
    }

    /// Whether it moves without searching or waiting.
    pub fn is_quick(&self) -> bool {
        matches!(self.last_resort(), Spec::Random | Spec::Cfr | Spec::Expert(Some(Budget::Iterations(0)), _))
    }

    /// The bot itself, or the one that makes the moves that its strategy leaves open.
    pub fn last_resort(&self) -> &Spec {
        if let Spec::Strategy(_, fallback) = self { fallback } else { self }
    }

    /// Whether the game must keep track of what each player knows.
    pub fn needs_knowledge(&self, game: &Game) -> bool {
        match self {
            Spec::Strategy(name, fallback) => {
                let strategy = game.model().strategies.iter().find(|strategy| strategy.name == *name);
                fallback.needs_knowledge(game)
                    || !strategy.is_some_and(|strategy| strategy.reads_only_what_is_seen(game.model()))
            }
            Spec::Expert(..) if self.is_quick() => game.program.has_secrets,
            _ => !self.is_random(),
        }
    }

    /// Whether it says what it thinks of each player's chances.
    pub fn has_estimates(&self) -> bool {
        matches!(self, Spec::Flat(_, None) | Spec::Ismcts(_, None) | Spec::Expert(..)) && !self.is_quick()
    }

    /// The same bot with more time to think, if it thinks.
    pub fn thinking_more(&self) -> Option<Spec> {
        Some(match self {
            Spec::Flat(budget, strategy) => Spec::Flat(budget.more(), strategy.clone()),
            Spec::Ismcts(budget, strategy) => Spec::Ismcts(budget.more(), strategy.clone()),
            Spec::Expert(budget, schooling) => Spec::Expert(Some(budget.unwrap_or(Budget::USUAL).more()), *schooling),
            Spec::Strategy(name, fallback) => Spec::Strategy(name.clone(), Box::new(fallback.thinking_more()?)),
            Spec::Random | Spec::Cfr | Spec::Command(_) | Spec::Guest(_) => return None,
        })
    }

    /// Has its learning, if it does any, shared among so many learners.
    pub fn share_learning(&mut self, learners: u8) {
        match self {
            Spec::Expert(_, schooling) => schooling.learners = learners,
            Spec::Strategy(_, fallback) => fallback.share_learning(learners),
            _ => {}
        }
    }

    /// Whether it starts a program. Only the command line may ask for one that does.
    pub fn is_outside(&self) -> bool {
        matches!(self, Spec::Command(_))
    }
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, budget) = text.split_once(':').map_or((text, None), |(name, budget)| (name, Some(budget)));
        let (thought, more) =
            budget.and_then(|rest| rest.split_once(':')).map_or((budget, None), |(a, b)| (Some(a), Some(b.trim())));
        let budget_or_usual = || thought.map_or(Ok(Budget::USUAL), str::parse);
        let playouts = more.map(|name| normalise(name).to_string());
        match name.trim() {
            name @ ("random" | "cfr") if budget.is_some() => {
                Err(format!("`{name}` does not think, so it takes no budget"))
            }
            "random" => Ok(Spec::Random),
            "flat" => Ok(Spec::Flat(budget_or_usual()?, playouts)),
            "ismcts" => Ok(Spec::Ismcts(budget_or_usual()?, playouts)),
            "expert" => expert(thought, more),
            "cfr" => Ok(Spec::Cfr),
            "strategy" => strategy(budget.unwrap_or_default()),
            "cmd" => budget.unwrap_or_default().parse().map(Spec::Command),
            unknown => {
                Err(match nearest(unknown, ["random", "flat", "ismcts", "expert", "cfr", "strategy", "cmd"]).first() {
                    Some(near) => format!("there is no bot called `{unknown}`; did you mean `{near}`?"),
                    None => format!(
                        "there is no bot called `{unknown}`; the bots are `random`, `flat:N`, `ismcts:N`, `expert:N`, `cfr`, `strategy:NAME` and `cmd:COMMAND`"
                    ),
                })
            }
        }
    }
}

/// The `N` and `GAMES` of `expert:N:GAMES`.
fn expert(budget: Option<&str>, games: Option<&str>) -> Result<Spec, String> {
    let budget =
        budget.map(|text| if text.trim() == "0" { Ok(Budget::Iterations(0)) } else { text.parse() }).transpose()?;
    let number = |text: &str| {
        let games = text.parse().ok().filter(|games| (1..=LEARNING_GAMES).contains(games));
        games.ok_or_else(|| format!("`{text}` is no number of games to learn from: give 1 to {LEARNING_GAMES}"))
    };
    Ok(Spec::Expert(budget, Schooling { games: games.map(number).transpose()?, ..Schooling::USUAL }))
}

/// `NAME` or `NAME:BOT`.
fn strategy(text: &str) -> Result<Spec, String> {
    let (name, fallback) = text.split_once(':').unwrap_or((text, "random"));
    if name.trim().is_empty() {
        return Err("say which of the game's strategies, as in `strategy:money`".to_string());
    } else if ["cmd", "strategy"].contains(&fallback.split(':').next().unwrap_or_default().trim()) {
        return Err(
            "what a strategy leaves open goes to `random`, `flat:N`, `ismcts:N`, `expert:N` or `cfr`".to_string()
        );
    }
    Ok(Spec::Strategy(normalise(name.trim()).to_string(), Box::new(fallback.parse()?)))
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Spec::Random => write!(f, "random"),
            Spec::Flat(budget, strategy) => write!(f, "flat:{budget}{}", after_colon(strategy)),
            Spec::Ismcts(budget, strategy) => write!(f, "ismcts:{budget}{}", after_colon(strategy)),
            Spec::Expert(budget, schooling) => {
                write!(f, "expert{}{}", after_colon(budget), after_colon(&schooling.games))
            }
            Spec::Cfr => write!(f, "cfr"),
            Spec::Strategy(name, fallback) if fallback.is_random() => write!(f, "strategy:{name}"),
            Spec::Strategy(name, fallback) => write!(f, "strategy:{name}:{fallback}"),
            Spec::Command(line) => line.fmt(f),
            Spec::Guest(guest) => guest.name.fmt(f),
        }
    }
}

fn after_colon(part: &Option<impl fmt::Display>) -> String {
    part.as_ref().map_or(String::new(), |part| format!(":{part}"))
}
