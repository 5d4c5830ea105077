//! What formulas mean, by a plain walk of the tree.
//!
//! The compiler uses it for constants, and examples for their expectations. Only the tests' reference interpreter
//! plays games with it.

mod blind;
mod lookahead;
pub mod partial;
mod travel;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::expr::{Expr, Local, Node};
use super::fingerprint;
use super::ids::{CardId, PlayerId};
use super::position::Position;
use super::prim::{Area, Fold, Prim};
use super::trials::Counted;
use super::types::{NONE, Value};
use super::world::World;
use crate::bits::Bits;
use crate::limits;
use crate::source::Span;

/// Why a rule could not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Missing,
    Overflow,
    DivisionByZero,
    OutOfSteps,
    /// A `for` has more things than can be kept while its body changes them.
    ListTooLong,
    /// Every spare copy of a card is in use.
    NoSpares,
    /// `most` has found a run of moves that need not end.
    EndlessRun,
    /// It depends on the position, and there is none yet; or on a card that the viewer does not know.
    NotConstant,
}

impl Fault {
    /// The cause, given the text of the formula at fault.
    pub fn explain(self, formula: &str) -> String {
        match self {
            Fault::Missing => format!("there is nothing at `{formula}`"),
            Fault::Overflow => format!("`{formula}` is too large: numbers go from {} to {}", i32::MIN, i32::MAX),
            Fault::DivisionByZero => format!("`{formula}` divides by zero"),
            Fault::OutOfSteps => format!("this was stopped after {} steps", limits::STEPS_PER_MOVE),
            Fault::ListTooLong => format!(
                "`{formula}` gives too many things for a `for` whose body could change them: it can keep {} words",
                limits::SNAPSHOT_WORDS
            ),
            Fault::NoSpares => format!("there is no spare `{formula}` left to make a new one"),
            Fault::EndlessRun => format!("`{formula}` has found over {} moves in a row", limits::TRIAL_DEPTH),
            Fault::NotConstant => format!("`{formula}` has no value yet"),
        }
    }
}

pub type Evaluated<T = Value> = Result<T, (Fault, Span)>;

/// Whole-number arithmetic. Division rounds down, and `mod` takes the sign of the divisor.
#[inline(always)]
pub fn arithmetic(prim: Prim, a: i64, b: i64) -> Result<i64, Fault> {
    let rounded_down = || a / b - i64::from(a % b != 0 && (a < 0) != (b < 0));
    let result = match prim {
        Prim::Add => a + b,
        Prim::Subtract => a - b,
        Prim::Multiply => a * b,
        _ if b == 0 => return Err(Fault::DivisionByZero),
        Prim::Divide => rounded_down(),
        _ => a - b * rounded_down(),
    };
    if i32::try_from(result).is_ok() { Ok(result) } else { Err(Fault::Overflow) }
}

/// The subset of `cards` that follows `current`, by size and then by order, up to size `most`.
#[inline]
pub fn next_subset<const W: usize>(cards: Bits<W>, current: Bits<W>, least: i64, most: i64) -> Option<Bits<W>> {
    let lowest = |count: usize| cards.iter().take(count).collect::<Bits<W>>();
    // Move the top of the lowest block of chosen cards up by one, and drop the rest of it to the bottom.
    let mut block = Bits::EMPTY;
    for card in cards.iter() {
        if current.contains(card) {
            block.insert(card);
        } else if !block.is_empty() {
            return Some((current - block) | Bits::single(card) | lowest(block.len() - 1));
        }
    }
    let size = least.max(current.len() as i64 + 1);
    (size <= most.min(cards.len() as i64)).then(|| lowest(size as usize))
}

/// Whatever can make moves, for the formulas that try them.
pub trait Trials {
    /// The actions that one `most` counts.
    fn run(&self, run: usize) -> &[Counted];
    fn after(&self, position: &Position, action: usize, player: PlayerId, choices: &[Value])
    -> Result<Position, Fault>;
}

pub struct Evaluator<'a> {
    world: &'a World,
    position: Option<&'a Position>,
    /// Locals that are fixed outside the formula.
    outer: &'a dyn Fn(Local) -> Option<Value>,
    bound: Vec<(Local, Value)>,
    /// The cards that the value must not depend on.
    unknown: Bits,
    trials: Option<&'a dyn Trials>,
    /// The moves that are being tried, and what `most` has found for each position.
    depth: usize,
    longest: HashMap<u64, i64>,
    /// Members of collections to go through.
    pub steps_left: i64,
    /// Parts of formulas to work out, since one step can be a very long formula.
    pub parts_left: i64,
}

impl<'a> Evaluator<'a> {
    pub fn new(world: &'a World, position: Option<&'a Position>) -> Self {
        Self {
            world,
            position,
            outer: &|_| None,
            bound: Vec::new(),
            unknown: Bits::EMPTY,
            trials: None,
            depth: 0,
            longest: HashMap::new(),
            steps_left: limits::STEPS_PER_MOVE,
            parts_left: limits::EVALUATED_PARTS,
        }
    }

    pub fn with_outer(self, outer: &'a dyn Fn(Local) -> Option<Value>) -> Self {
        Self { outer, ..self }
    }

    pub fn with_trials(self, trials: &'a dyn Trials) -> Self {
        Self { trials: Some(trials), ..self }
    }

    /// For a viewer. Whether a formula then has a value depends only on where these cards lie, not on which is which.
    pub fn blind_to(self, unknown: Bits) -> Self {
        Self { unknown, ..self }
    }

    pub fn bind(&mut self, local: Local, value: Value) {
        self.bound.push((local, value));
    }

    pub fn eval_with(&mut self, local: Local, value: Value, expr: &Expr) -> Evaluated {
        self.bind(local, value);
        let result = self.spend(expr.span).and_then(|()| self.eval(expr));
        self.bound.pop();
        result
    }

    fn spend(&mut self, span: Span) -> Evaluated<()> {
        self.steps_left -= 1;
        self.parts_left -= 1;
        if self.steps_left < 0 || self.parts_left < 0 { Err((Fault::OutOfSteps, span)) } else { Ok(()) }
    }

    pub fn eval(&mut self, expr: &Expr) -> Evaluated {
        if self.unknown.is_empty() { self.walk(expr) } else { self.eval_for_viewer(expr) }
    }

    fn walk(&mut self, expr: &Expr) -> Evaluated {
        let fault = |fault| (fault, expr.span);
        self.parts_left -= 1;
        Ok(match &expr.node {
            Node::Const(value) => value.clone(),
            Node::Local(local) => match self.bound.iter().rfind(|(bound, _)| bound == local) {
                Some((_, value)) => value.clone(),
                None => (self.outer)(*local).ok_or(fault(Fault::NotConstant))?,
            },
            Node::Let(local, value, body) => {
                let value = self.eval(value)?;
                self.eval_with(*local, value, body)?
            }
            Node::If(condition, then, otherwise) => {
                let chosen = if self.eval(condition)?.is_true() { then } else { otherwise };
                self.eval(chosen)?
            }
            Node::Not(inner) => (!self.eval(inner)?.is_true()).into(),
            Node::And(a, b) => (self.eval(a)?.is_true() && self.eval(b)?.is_true()).into(),
            Node::Or(a, b) => (self.eval(a)?.is_true() || self.eval(b)?.is_true()).into(),
            Node::Require(inner) => {
                Some(self.eval(inner)?).filter(|value| *value != Value::NONE).ok_or(fault(Fault::Missing))?
            }
            Node::Guard(inner) => match self.eval(inner) {
                Err((Fault::Missing, _)) => false.into(),
                other => other?,
            },
            Node::Otherwise(first, fallback) => match self.eval(first) {
                Err((Fault::Missing, _)) | Ok(Value::One(NONE) | Value::Set(Bits::EMPTY)) => self.eval(fallback)?,
                other => other?,
            },
            Node::Lookup(table, index) => table[self.eval(index)?.index()].clone(),
            Node::Variable(variable, index) => {
                let values = &self.position.ok_or(fault(Fault::NotConstant))?.variables[*variable];
                values[index.as_ref().map_or(Ok(0), |index| self.eval(index).map(|index| index.index()))?].clone()
            }
            Node::Call(prim @ (Prim::List | Prim::Concat | Prim::Range | Prim::Subsets), arguments) => {
                Value::List(self.list(*prim, arguments, expr.span)?)
            }
            Node::Call(Prim::Try(action), parts) => self.afterwards(usize::from(*action), parts, expr.span)?,
            Node::Call(Prim::Most(run), parts) => {
                let (player, limit) = (self.eval(&parts[0])?, self.eval(&parts[1])?.one());
                Value::One(self.most(usize::from(*run), &player, limit, expr.span)?)
            }
            Node::Call(prim, arguments) => {
                let mut values = [Value::NONE; 4];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.eval(argument)?;
                }
                self.call(*prim, &values).map_err(fault)?
            }
            Node::Each(fold, local, source, body) => {
                let source = self.eval(source)?;
                self.fold(*fold, *local, source, body, expr.span)?
            }
        })
    }

    fn list(&mut self, prim: Prim, arguments: &[Expr], span: Span) -> Evaluated<Vec<Value>> {
        let values = arguments.iter().map(|argument| self.eval(argument)).collect::<Evaluated<Vec<_>>>()?;
        let items: Box<dyn Iterator<Item = Value>> = match prim {
            Prim::List => return Ok(values),
            Prim::Concat => Box::new(values.into_iter().flat_map(Value::into_items)),
            Prim::Range => Box::new((values[0].one()..=values[1].one()).map(Value::One)),
            _ => {
                let next = |current: &Bits| next_subset(values[0].set(), *current, values[1].one(), values[2].one());
                Box::new(std::iter::successors(next(&Bits::EMPTY), next).map(Value::Set))
            }
        };
        items.map(|item| self.spend(span).map(|()| item)).collect()
    }

    fn fold(&mut self, fold: Fold, local: Local, source: Value, body: &Expr, span: Span) -> Evaluated {
        let is_set = matches!(source, Value::Set(_));
        let mut pairs = Vec::new();
        for item in source.into_items() {
            let result = self.eval_with(local, item.clone(), body)?;
            if fold == Fold::Any && result.is_true() {
                return Ok(true.into());
            }
            pairs.push((item, result));
        }
        folded(fold, is_set, &pairs).map_err(|fault| (fault, span))
    }

    fn call(&self, prim: Prim, [a, b, c, d]: &[Value; 4]) -> Result<Value, Fault> {
        let board = &self.world.board;
        let pattern = || self.world.patterns[a.index()].as_slice();
        Ok(match prim {
            Prim::Add | Prim::Subtract | Prim::Multiply | Prim::Divide | Prim::Modulo => {
                Value::One(arithmetic(prim, a.one(), b.one())?)
            }
            Prim::Equal => (a == b).into(),
            Prim::Less => (a.one() < b.one()).into(),
            Prim::Union => (a.set() | b.set()).into(),
            Prim::Intersect => (a.set() & b.set()).into(),
            Prim::Difference => (a.set() - b.set()).into(),
            Prim::Shift => a.set().shifted(b.one() as i32).into(),
            Prim::Single => a.members().into(),
            Prim::Contains => (b.index() < limits::SET_SIZE && a.set().contains(b.index())).into(),
            Prim::IsEmpty => a.set().is_empty().into(),
            Prim::Count => a.set().len().into(),
            Prim::Nth => a.set().iter().nth(b.index().wrapping_sub(1)).ok_or(Fault::Missing)?.into(),
            Prim::Kinds => {
                let mut faces = BTreeSet::new();
                Value::Set(a.set().cards().filter(|&card| faces.insert(self.world.cards[card].face)).collect())
            }
            Prim::Around => board.around(b.index(), pattern()).into(),
            Prim::AroundAll => b.set().iter().fold(Bits::EMPTY, |all, cell| all | board.around(cell, pattern())).into(),
            Prim::Overshooting => board.overshooting(pattern(), b.index()).into(),
            Prim::Slide => board.slide(b.index(), pattern(), c.set()).into(),
            Prim::Connected => board.connected(b.set(), pattern(), c.set()).into(),
            Prim::Line => board.line(a.index(), b.set()).into(),
            Prim::Along => travel::along(self.world, a.set(), b.set()).into(),
            Prim::Distance => {
                travel::distance(self.world, a, b.set(), c.set(), d.set()).map_or(Value::NONE, Value::One)
            }
            Prim::Within => travel::within(self.world, a, b.set(), c.set(), d.one()).into(),
            Prim::CellAt => board.at(((a.one() as i32).saturating_sub(1), (b.one() as i32).saturating_sub(1))).into(),
            _ => self.read(self.position.ok_or(Fault::NotConstant)?, prim, a, b).ok_or(Fault::Missing)?,
        })
    }

    fn read(&self, position: &Position, prim: Prim, a: &Value, b: &Value) -> Option<Value> {
        let world = self.world;
        let pile = |area: Area, index: usize| {
            &position.piles[if area == Area::Zone { world.zone_place(index.into()) } else { index.into() }]
        };
        let cells_topped = |test: &dyn Fn(CardId) -> bool| -> Bits {
            world
                .board
                .cells
                .iter()
                .filter(|&cell| pile(Area::Cell, cell).last().is_some_and(|&top| test(top)))
                .collect()
        };
        Some(match prim {
            Prim::NthCard => position.in_order(a.set()).nth(b.index().wrapping_sub(1))?.into(),
            Prim::CardsIn(area) | Prim::CardsInAll(area) => {
                Value::Set(a.members().iter().flat_map(|index| pile(area, index)).copied().collect())
            }
            Prim::Top(area) => (*pile(area, a.index()).last()?).into(),
            Prim::Bottom(area) => (*pile(area, a.index()).first()?).into(),
            Prim::PlaceOf(Area::Cell) => {
                Some(position.locate(a.id()).0.index()).filter(|&place| place < world.board.size()).into()
            }
            Prim::PlaceOf(Area::Zone) => world.zone_id(position.locate(a.id()).0).into(),
            Prim::Above => {
                let (place, height) = position.locate(a.id());
                Value::Set(position.piles[place][height + 1..].iter().copied().collect())
            }
            Prim::Topped => cells_topped(&|top| a.set().contains(top)).into(),
            Prim::FaceUp => position.face_up.into(),
            Prim::Visits => {
                let past = &position.past[..position.past.len().saturating_sub(b.index())];
                fingerprint::visits(past, fingerprint::public(world, position), a.set().narrowed()).into()
            }
            Prim::Owner => position.owners[a.id::<CardId>()].into(),
            Prim::OwnedCards => {
                Value::Set(world.cards.keys().filter(|&card| position.owners[card] == Some(a.id())).collect())
            }
            Prim::OwnedCells => cells_topped(&|top| position.owners[top] == Some(a.id())).into(),
            _ => unreachable!("{prim:?} does not read the position"),
        })
    }
}

/// What a fold comes to, given each member with the value of the formula for it.
fn folded(fold: Fold, is_set: bool, pairs: &[(Value, Value)]) -> Result<Value, Fault> {
    let mut numbers = pairs.iter().map(|(_, result)| result.one());
    let mut kept = pairs.iter().filter(|(_, result)| result.is_true()).map(|(item, _)| item);
    Ok(match fold {
        Fold::Any => kept.next().is_some().into(),
        Fold::Filter if is_set => Value::Set(kept.map(Value::index).collect()),
        Fold::Filter => Value::List(kept.cloned().collect()),
        Fold::Sum => Value::One(numbers.try_fold(0, |sum, number| arithmetic(Prim::Add, sum, number))?),
        Fold::Max => Value::One(numbers.max().ok_or(Fault::Missing)?),
        Fold::Min => Value::One(numbers.min().ok_or(Fault::Missing)?),
        Fold::Gather => pairs.iter().fold(Bits::EMPTY, |all, (_, set)| all | set.set()).into(),
        Fold::Flatten => Value::List(pairs.iter().flat_map(|(_, list)| list.clone().into_items()).collect()),
        Fold::Groups | Fold::Runs => Value::List(grouped(pairs, fold == Fold::Runs)),
    })
}

/// Cards by key, in the order of each key's first card. Runs go on through each following key.
fn grouped(keyed: &[(Value, Value)], runs: bool) -> Vec<Value> {
    let mut by_key: BTreeMap<i64, Bits> = BTreeMap::new();
    keyed.iter().for_each(|(card, key)| by_key.entry(key.one()).or_default().insert(card.index()));
    let mut starts: Vec<i64> = by_key.keys().copied().collect();
    starts.sort_by_key(|key| by_key[key].first());
    let mut found = Vec::new();
    for start in starts {
        let mut cards = Bits::EMPTY;
        for more in (start..).map_while(|key| by_key.get(&key)).take(if runs { usize::MAX } else { 1 }) {
            cards |= *more;
            found.push(Value::Set(cards));
        }
    }
    found
}
