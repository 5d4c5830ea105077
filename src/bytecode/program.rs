//! A lowered game: its code, and the tables that the code refers to.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use typed_index_collections::TiVec;

use super::Passes;
use super::address::{Label, Reg};
use super::assembly::{Assembly, Version};
use super::code::Code;
use super::geometry::Geometry;
use super::layout::Layout;
use super::op::Op;
use crate::model::secrecy::{Lasting, Legality, Reread};
use crate::model::{Kind, Model, PlayerId, Type, VariableId, ZoneId};
use crate::model::{Local, Value};
use crate::source::Span;

/// The counters for coverage begin with one for each cell, and go on here with one for each effect.
pub const EFFECT_COUNTERS: usize = crate::limits::SET_SIZE;
/// The probe's value outside the rules.
pub const IDLE: u32 = u32::MAX;

#[derive(Debug)]
pub struct Program {
    pub model: Model,
    pub layout: Layout,
    pub assembly: Assembly,
    pub setup: Label,
    /// Where play begins after the set-up.
    pub play: Label,
    pub constants: Vec<u64>,
    pub tables: Vec<u64>,
    pub offers: Vec<Offer>,
    pub records: Vec<Record>,
    pub notes: Vec<(Note, Span)>,
    /// The kind of thing that each random pick is of.
    pub picked: Vec<Kind>,
    /// For each roll that is of a die, where it resumes, and which of the world's dice it is.
    pub throws: Vec<(Label, usize)>,
    /// Where each roll resumes that nobody sees.
    pub secret_rolls: Vec<Label>,
    /// Whether any player can fail to know anything. If not, no note is about that.
    pub has_secrets: bool,
    /// Whether a rule can tell players something of a card without showing it.
    pub has_hints: bool,
    /// For each strategy, the code that judges a move of each action that it speaks of.
    pub advice: Vec<Vec<Advice>>,
    /// For each strategy, the code for its estimate of a position.
    pub estimates: Vec<Option<Advice>>,
    /// Ways in to the actions that formulas try.
    pub rehearsals: Vec<Rehearsal>,
    pub sites: Vec<Site>,
    /// For each site of a program that is being profiled, the innermost formula or statement there.
    pub origins: Vec<Span>,
    /// The frame words and variables that hold cards.
    pub card_slots: Vec<Slot>,
    pub geometry: Geometry,
    pub open_zones: TiVec<ZoneId, bool>,
    pub passes: Passes,
    /// If it is being profiled: the entry of `sites` that is running, or else [`IDLE`].
    pub probe: Option<AtomicU32>,
}

impl Program {
    /// It is assembled when it is first asked for.
    #[inline(always)]
    pub fn code(&self, version: Version) -> &Code {
        self.assembly.code(version, || self.assemble(version))
    }

    /// Where a run can begin, other than at a pause.
    pub fn entries(&self) -> impl Iterator<Item = Label> {
        let advice = self.advice.iter().flatten().chain(self.estimates.iter().flatten()).map(|advice| advice.entry);
        [self.setup, self.play].into_iter().chain(advice).chain(self.rehearsals.iter().map(|rehearsal| rehearsal.entry))
    }

    #[cold]
    fn assemble(&self, version: Version) -> Code {
        let entries: Vec<Label> = self.entries().collect();
        let leads = |offer: usize| self.offers[offer].labels().collect();
        self.assembly.assemble(version, &entries, &leads, self.passes, self.probe.is_some())
    }

    /// Where some shuffle, pick or roll is written, if the game has chance in it.
    pub fn chance_site(&self) -> Option<&Site> {
        let is_chance = |op: &Op| matches!(op, Op::Shuffle { .. } | Op::Pick { .. } | Op::Roll { .. });
        let code = self.code(Version::Untraced);
        code.ops.iter().position(is_chance).map(|at| &self.sites[code.sites[at] as usize])
    }
}

/// Where an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// What an error there points at.
    pub span: Span,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Setup,
    Play,
    Turn,
    Action(usize),
    Effect(usize),
    Timing(usize),
    Strategy(usize),
}

/// It changes only temporaries, and stops at a [`Note::Answer`] or for lack of one.
#[derive(Debug)]
pub struct Advice {
    /// `None` is a pass.
    pub action: Option<usize>,
    pub entry: Label,
    /// Where the player goes, and where the words of the move's choices begin.
    pub me: Reg,
    pub choices: Reg,
    /// The type of the set that it takes in place of the last choice, if it does.
    pub options: Option<Type>,
    /// No answer is of an earlier line.
    pub first_line: usize,
}

/// It makes one player's move of one action, and then stops.
#[derive(Debug)]
pub struct Rehearsal {
    pub action: usize,
    pub player: PlayerId,
    pub entry: Label,
    pub choices: Vec<Slot>,
}

/// A typed address.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub reg: Reg,
    pub ty: Type,
}

/// A family of moves. Its first choices are fixed when it is offered, and up to two come from sets.
#[derive(Debug)]
pub struct Offer {
    /// `None` is a pass.
    pub action: Option<usize>,
    /// Where each fixed word is read when offered, and written when chosen.
    pub fixed: Vec<(Reg, Reg)>,
    /// Where the members of the two sets go.
    pub outer: Reg,
    pub inner: Reg,
    /// The words in each of those sets.
    pub widths: [u8; 2],
    /// How many of its choices come from them: none, the inner, or both.
    pub free: usize,
    /// If the second set depends on the member of the first: the move table. See [`Op::OfferTable`].
    pub move_table: Option<u32>,
    /// Whether the same move could be offered twice.
    pub may_repeat: bool,
    /// Whether the others do not learn the choice until all have chosen.
    pub sealed: bool,
    pub landing: Label,
    /// What a move must pass to be legal. Such an offer has all its choices fixed but the last.
    pub test: Option<Test>,
}

/// Code that tests one move, and then goes back to its [`Op::Ask`].
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub entry: Label,
    /// Where it finds the words of the move's choices.
    pub choices: Reg,
    /// Where it leaves 1 for a legal move, and 0 for any other.
    pub verdict: Reg,
}

impl Offer {
    /// Where control can go on account of it.
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        [self.landing].into_iter().chain(self.test.map(|test| test.entry))
    }
}

/// One kind of entry in the waiting list: an effect's values, or an interrupted routine's frame.
#[derive(Debug)]
pub struct Record {
    pub words: usize,
    /// Relative to the start of the record.
    pub card_slots: Vec<Slot>,
}

#[derive(Debug)]
pub enum Note {
    /// These cards are about to be moved, turned or shown.
    Taking {
        cards: Slot,
        how: Taken,
    },
    Dealing {
        count: Reg,
        from: Reg,
    },
    /// The cards last taken have been moved.
    Moved,
    Turned,
    Shuffled {
        zone: Reg,
    },
    Picked {
        value: Slot,
        is_secret: bool,
    },
    Show {
        cards: Slot,
        to: Reg,
    },
    Reveal {
        cards: Reg,
        matching: Reg,
    },
    Hint {
        cards: Reg,
        matching: Reg,
        to: Reg,
    },
    /// Formulas that can turn on a hidden card are about to be worked out.
    Reads(Box<Reading>),
    /// A local stands for these cards, at most for `scope`. What is done with them can last for `lasting`.
    Keeps {
        local: Local,
        cards: Slot,
        scope: Lasting,
        lasting: Lasting,
    },
    /// It has been used for the last time.
    Releases(Local),
    /// Moves are about to be offered.
    Asking(Box<Question>),
    /// There were none.
    Unable,
    Assigned {
        variable: VariableId,
        index: Reg,
    },
    Captured {
        card: Reg,
    },
    Turn,
    Step(Arc<str>),
    /// A choice made at once with others is now carried out.
    Unsealed {
        player: PlayerId,
    },
    Cancelled {
        action: usize,
    },
    Event {
        event: usize,
        values: Vec<Slot>,
    },
    Waits {
        effect: usize,
        values: Vec<Slot>,
    },
    Phase(usize),
    Effect {
        effect: usize,
        values: Vec<Slot>,
    },
    EffectDone,
    /// The effect's condition did not hold: for these cards, if it is a card's rule.
    Declined {
        effect: usize,
        cards: Option<Reg>,
    },
    /// The first line of a strategy that is about a move, and how good it finds it.
    Answer {
        line: usize,
        score: Reg,
        /// Those of the options that it is about, and that tie for best.
        best: Option<Reg>,
    },
    Say {
        texts: Arc<[String]>,
        values: Vec<Slot>,
        to: Option<Reg>,
    },
}

/// How a rule has come by the cards that it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Taken {
    /// Others can tell which positions they are without seeing any card.
    #[default]
    ByPosition,
    /// They are what a player has chosen, or chance has picked.
    AsChosen,
    ByWhatTheyAre,
}

/// Where the value of a local is.
#[derive(Debug)]
pub enum Binding {
    Fixed(Type, Value),
    At(Slot),
}

#[derive(Debug)]
pub struct Reading {
    pub formulas: Vec<Arc<Reread>>,
    pub bindings: Vec<(Local, Binding)>,
    /// How long the game can keep what they find out.
    pub lasting: Lasting,
    pub purpose: Purpose,
}

/// What may be done with cards that a formula gives by name, rather than by where they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Nothing, without finding them.
    Plain,
    /// A local stands for them, for so long.
    Naming(Local, Lasting),
    /// Everyone hears the names.
    Announcing,
}

#[derive(Debug)]
pub struct Question {
    pub player: PlayerId,
    /// For each action whose moves can turn on a hidden card.
    pub legalities: Vec<Arc<Legality>>,
    /// The locals around a choice on the spot.
    pub bindings: Vec<(Local, Binding)>,
    /// Whether no action is under way.
    pub is_between_actions: bool,
}

impl Note {
    /// Whether coverage has any use for it, before the first move.
    #[inline]
    pub fn is_counted(&self) -> bool {
        matches!(self, Note::Taking { .. } | Note::Dealing { .. } | Note::Turn)
    }

    /// The first version of the code that has it.
    pub fn version(&self) -> Version {
        match self {
            _ if self.is_counted() => Version::Counted,
            Note::Shuffled { .. } | Note::Picked { .. } | Note::Say { .. } => Version::Glimpsed,
            Note::Show { .. } | Note::Reveal { .. } | Note::Hint { .. } => Version::Glimpsed,
            _ => Version::Traced,
        }
    }

    /// Whether it comes once each time that cards are moved, turned, shown or shuffled.
    pub fn handles_cards(&self) -> bool {
        matches!(
            self,
            Note::Taking { .. }
                | Note::Dealing { .. }
                | Note::Reveal { .. }
                | Note::Hint { .. }
                | Note::Shuffled { .. }
        )
    }
}
