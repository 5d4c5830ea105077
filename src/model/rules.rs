//! Typed statements, actions and effects.

use std::collections::HashSet;

use super::eval::Fault;
use super::example::Example;
use super::expr::{Expr, Local};
use super::ids::VariableId;
use super::reading::Reading;
use super::stats::Stat;
use super::strategy::Strategy;
use super::trials::Counted;
use super::types::Type;
use super::world::Sight;
use super::world::World;
use crate::diagnostic::Diagnostic;
use crate::load::sheet::MapReading;
use crate::source::{Edition, Span};

/// The events that every game has, by their place in [`Model::events`].
pub const PLACED: usize = 0;
pub const TURNED: usize = 1;
pub const EXPOSED: usize = 2;

/// A checked game.
#[derive(Debug, Default)]
pub struct Model {
    pub world: World,
    pub houses: Vec<String>,
    pub locals: Vec<LocalInfo>,
    pub setup: Block,
    /// The order of play, which takes the turns.
    pub play: Block,
    pub turn: Turn,
    pub actions: Vec<Action>,
    pub events: Vec<Event>,
    /// In the order in which they run within a phase.
    pub effects: Vec<Effect>,
    pub stats: Vec<Stat>,
    pub strategies: Vec<Strategy>,
    /// The actions that some formula tries.
    pub tried: Vec<usize>,
    /// For each `most`, the actions that it counts.
    pub runs: Vec<Vec<Counted>>,
    /// For each timing, what it follows, in words.
    pub timings: Vec<String>,
    /// In running order.
    pub phases: Vec<Phase>,
    /// Pairs of phases that no rule puts in order.
    pub undecided: Vec<(usize, usize)>,
    /// The reasons that a game can end for.
    pub endings: Vec<String>,
    /// The endings that some `win` gives. The reason of any other is the losers', or a draw's.
    pub winning_endings: HashSet<usize>,
    /// The endings that a `knock out` gives, whose reason is only that of the last to go.
    pub knockouts: HashSet<usize>,
    /// The declarations that some rule refers to, by the place of their names.
    pub used: HashSet<Span>,
    pub example: Option<Example>,
    /// Its formulas and statements, once definitions are written out.
    pub size: usize,
    pub warnings: Vec<Diagnostic>,
    pub edition: Edition,
    /// How each table of cards was read.
    pub readings: Vec<Reading>,
    pub map_readings: Vec<MapReading>,
}

#[derive(Debug)]
pub struct LocalInfo {
    pub name: String,
    pub ty: Type,
    /// Whether it is a roll that nobody sees, or a choice that only the mover does.
    pub is_secret: bool,
}

#[derive(Debug, Default)]
pub struct Turn {
    pub me: Local,
    pub body: Block,
    pub span: Span,
}

#[derive(Debug)]
pub struct Action {
    pub name: String,
    pub span: Span,
    pub me: Local,
    /// What must hold whatever is chosen.
    pub conditions: Vec<Expr>,
    pub choices: Vec<Choice>,
    pub body: Block,
    pub timings: Vec<usize>,
    /// The question, if this only names and describes the moves of a [`Choose`].
    pub prompt: Option<String>,
    /// Whether the others learn only that some move was made.
    pub is_secret: bool,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub local: Local,
    /// What may be chosen, given the earlier choices, with allowances and restrictions applied.
    pub options: Expr,
    /// Whether it is of a kind of card, for which one copy stands.
    pub by_kind: bool,
}

#[derive(Debug)]
pub struct Event {
    pub name: String,
    pub span: Option<Span>,
    pub values: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    Event(usize),
    Before(Vec<usize>),
    After(Vec<usize>),
    /// Each time that its timing begins.
    Always,
    /// Only a [`StmtKind::Run`] sets it off.
    Called,
}

#[derive(Debug, PartialEq, Eq)]
pub enum EffectKind {
    Plain,
    /// The checker wrote it, and nobody is told of it.
    Internal,
    /// A card's rule, with the trigger as written. Its first parameter is the card.
    /// In a phase, it waits for a [`StmtKind::Resume`].
    Card(Trigger),
}

#[derive(Debug)]
pub struct Effect {
    pub name: String,
    pub span: Span,
    pub kind: EffectKind,
    pub trigger: Trigger,
    pub me: Local,
    /// The first so many of the trigger's values.
    pub parameters: Vec<Local>,
    pub condition: Expr,
    /// Whether it merges with itself when already waiting with the same values.
    pub once: bool,
    /// Without one, it runs as soon as its event happens.
    pub phase: Option<usize>,
    pub body: Block,
}

impl Effect {
    pub fn is_of_a_card(&self) -> bool {
        matches!(self.kind, EffectKind::Card(_))
    }

    /// What its author has it listen for.
    pub fn written_trigger(&self) -> &Trigger {
        if let EffectKind::Card(trigger) = &self.kind { trigger } else { &self.trigger }
    }
}

#[derive(Debug)]
pub struct Phase {
    pub name: String,
    pub span: Span,
    pub timing: usize,
}

pub type Block = Vec<Stmt>;

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub struct Ask {
    /// One player, or a set of them if `at_once`.
    pub who: Expr,
    pub actions: Vec<usize>,
    pub may_pass: bool,
    pub at_once: bool,
    /// What happens if the player passes or cannot act.
    pub otherwise: Option<Block>,
}

/// A choice on the spot. Unlike an action's, its options and body can use the locals around it.
#[derive(Debug)]
pub struct Choose {
    pub who: Expr,
    /// The chooser.
    pub me: Local,
    /// What its moves are known by.
    pub action: usize,
    pub choices: Vec<Choice>,
    pub may_pass: bool,
    pub body: Block,
    /// What happens if the player passes or has nothing to choose.
    pub otherwise: Block,
}

#[derive(Debug)]
pub struct Version {
    /// Whether it is run as the `previous` of the version around it.
    pub is_previous: bool,
    /// The versions under it that only names put there, each with the warning to give if swapping the two could matter.
    pub doubts: Vec<(Span, Diagnostic)>,
}

#[derive(Debug)]
pub enum StmtKind {
    Step(String, Block),
    /// The body of one of several stacked replacements. The statement's place is that of its name.
    Version(Version, Block),
    Let(Local, Expr),
    /// Takes a member of the collection at random.
    Pick(Local, Expr),
    /// Throws that one of the world's dice.
    Throw(Local, usize),
    Assign {
        variable: VariableId,
        index: Option<Expr>,
        value: Expr,
    },
    SetOwner {
        card: Expr,
        owner: Expr,
    },
    If(Expr, Block, Block),
    While(Expr, Block),
    For(Local, Expr, Block),
    Stop,
    /// One card or a set, to a cell or a zone.
    Put {
        cards: Expr,
        place: Expr,
        under: bool,
        face_up: Option<bool>,
    },
    /// From a zone to a cell or a zone.
    Deal {
        count: Expr,
        from: Expr,
        to: Expr,
        face_up: Option<bool>,
    },
    Turn {
        cards: Expr,
        face_up: bool,
    },
    Shuffle(Expr),
    Show {
        cards: Expr,
        to: Expr,
    },
    /// Shows those of `cards` that are `matching`, and so that the others are not.
    Reveal {
        cards: Expr,
        matching: Expr,
    },
    /// Tells the players which of `cards` are `matching`, and shows none.
    Hint {
        cards: Expr,
        matching: Expr,
        to: Expr,
    },
    Ask(Ask),
    Choose(Box<Choose>),
    Announce(usize, Vec<Expr>),
    /// Sets an effect off with its parameters and then its `me`, whatever its condition.
    Run(usize, Vec<Expr>),
    /// Runs a card's rule for as long as it waits with that card, oldest first.
    Resume(usize, Expr),
    /// Tells a trace that the rule was tested for these cards, and did not apply.
    Declined(usize, Expr),
    Fail(Fault),
    End {
        winners: Expr,
        ending: usize,
        /// With no winners: whether all lose to the game, rather than draw.
        is_loss: bool,
    },
    /// Gives a turn to the next player.
    TakeTurn,
    /// Adds the position, with the active player, to the game's past.
    Remember,
    /// Texts, with a formula between each and the next. Without `to`, they are for everyone.
    Say {
        texts: Vec<String>,
        values: Vec<Expr>,
        to: Option<Expr>,
    },
}

impl Stmt {
    pub fn turns_cards_down(&self) -> bool {
        match self.kind {
            StmtKind::Put { face_up, .. } | StmtKind::Deal { face_up, .. } => face_up == Some(false),
            StmtKind::Turn { face_up, .. } => !face_up,
            _ => false,
        }
    }

    /// The formulas and blocks directly inside.
    pub fn parts(&self) -> (Vec<&Expr>, Vec<&Block>) {
        use StmtKind::*;
        match &self.kind {
            Stop | TakeTurn | Remember | Throw(..) | Fail(_) => (vec![], vec![]),
            Resume(_, a) | Declined(_, a) => (vec![a], vec![]),
            Step(_, body) | Version(_, body) => (vec![], vec![body]),
            Let(_, a) | Pick(_, a) | Turn { cards: a, .. } | Shuffle(a) | End { winners: a, .. } => (vec![a], vec![]),
            Assign { index, value, .. } => (index.iter().chain([value]).collect(), vec![]),
            SetOwner { card: a, owner: b }
            | Put { cards: a, place: b, .. }
            | Show { cards: a, to: b }
            | Reveal { cards: a, matching: b } => (vec![a, b], vec![]),
            Deal { count: a, from: b, to, .. } | Hint { cards: a, matching: b, to } => (vec![a, b, to], vec![]),
            If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            While(a, body) | For(_, a, body) => (vec![a], vec![body]),
            Ask(ask) => (vec![&ask.who], ask.otherwise.iter().collect()),
            Choose(choose) => {
                let options = choose.choices.iter().map(|choice| &choice.options);
                ([&choose.who].into_iter().chain(options).collect(), vec![&choose.body, &choose.otherwise])
            }
            Announce(_, values) | Run(_, values) => (values.iter().collect(), vec![]),
            Say { values, to, .. } => (values.iter().chain(to).collect(), vec![]),
        }
    }
}

/// Whether `test` holds for any statement in the block, however deep.
pub fn any_statement(block: &[Stmt], test: &mut dyn FnMut(&Stmt) -> bool) -> bool {
    block
        .iter()
        .any(|statement| test(statement) || statement.parts().1.into_iter().any(|inner| any_statement(inner, test)))
}

pub fn mentions(block: &Block, local: Local) -> bool {
    any_statement(block, &mut |statement| statement.parts().0.iter().any(|formula| formula.mentions(local)))
}

impl Model {
    /// The bodies of the set-up, the order of play, the turn, the actions and the effects.
    pub fn bodies(&self) -> impl Iterator<Item = &Block> {
        let named =
            self.actions.iter().map(|action| &action.body).chain(self.effects.iter().map(|effect| &effect.body));
        [&self.setup, &self.play, &self.turn.body].into_iter().chain(named)
    }

    pub fn any_statement(&self, mut test: impl FnMut(&Stmt) -> bool) -> bool {
        self.bodies().any(|body| any_statement(body, &mut test))
    }

    /// The effects that an author wrote, with their numbers.
    pub fn written_effects(&self) -> impl Iterator<Item = (usize, &Effect)> {
        self.effects.iter().enumerate().filter(|(_, effect)| effect.kind != EffectKind::Internal)
    }

    /// The events that a statement can raise by itself.
    pub fn events_of(&self, statement: &Stmt) -> Vec<usize> {
        match &statement.kind {
            StmtKind::Announce(event, _) => vec![*event],
            StmtKind::Put { place, face_up, .. } | StmtKind::Deal { to: place, face_up, .. }
                if place.ty == Type::CELL && *face_up != Some(false) =>
            {
                vec![PLACED, EXPOSED]
            }
            StmtKind::Turn { face_up: true, .. } if !self.world.board.cells.is_empty() => vec![TURNED, EXPOSED],
            _ => Vec::new(),
        }
    }

    /// Whether a card can lie where some player may not look at it.
    pub fn hides_cards(&self) -> bool {
        self.world.zones.iter().any(|zone| zone.sight != Sight::Open && !zone.is_unseen)
            || self.example.as_ref().is_some_and(Example::hides_cards)
            || self.any_statement(Stmt::turns_cards_down)
    }

    /// Whether any variable, roll, move or piece is declared to be secret.
    pub fn declares_secrets(&self) -> bool {
        !self.world.secret_pieces.is_empty()
            || self.world.variables.iter().any(|variable| variable.viewers.is_some())
            || self.locals.iter().any(|local| local.is_secret)
            || self.actions.iter().any(|action| action.is_secret)
    }

    pub fn tries_moves(&self) -> bool {
        !self.tried.is_empty() || !self.runs.is_empty()
    }

    pub fn seals_moves(&self) -> bool {
        self.any_statement(|statement| matches!(&statement.kind, StmtKind::Ask(ask) if ask.at_once))
    }

    pub fn type_of(&self, local: Local) -> Type {
        self.locals[local.0].ty
    }
}
