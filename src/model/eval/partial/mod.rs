//! Works a formula out for every deal that one player cannot rule out, all at once: an abstract interpretation.
//!
//! It says whether a rule has turned on a hidden card, and on which. It errs only towards [`Partial::Unknown`].

mod sets;
mod value;

pub use value::{Ignorance, Partial, Sieve};

use super::{Evaluator, Fault, folded};
use crate::bits::Bits;
use crate::limits;
use crate::model::{CardId, Expr, Fold, Local, Node, Position, Prim, Type, Value, VariableId, World};

type Outcome = Result<Partial, Fault>;

pub struct PartialEvaluator<'a> {
    world: &'a World,
    /// Many formulas do without it, and it is slow to make.
    position: &'a dyn Fn() -> &'a Position,
    ignorance: Ignorance<'a>,
    bound: Vec<(Local, Partial)>,
    /// The positions that an unknown value can turn on.
    pub doubted: Bits,
    /// Whether it has singled out an unknown position. If not, it has treated those of one place alike.
    pub has_pointed: bool,
    /// The sets of which it could not tell whether they are empty.
    pub questions: Vec<Sieve>,
    /// One of those, and whether it is now taken to have a member or to have none.
    pub assumed: Option<(Sieve, bool)>,
    /// Whether a supposed card has been asked where it lies.
    has_used_position: bool,
    parts_left: i64,
}

impl<'a> PartialEvaluator<'a> {
    pub fn new(
        world: &'a World,
        position: &'a dyn Fn() -> &'a Position,
        ignorance: Ignorance<'a>,
        bound: Vec<(Local, Partial)>,
    ) -> Self {
        let (doubted, has_pointed, questions, assumed, has_used_position) = Default::default();
        let parts_left = limits::INFERENCE_PARTS;
        Self {
            world,
            position,
            ignorance,
            bound,
            doubted,
            has_pointed,
            questions,
            assumed,
            has_used_position,
            parts_left,
        }
    }

    /// A formula that fails for certain has the certain value `none`.
    pub fn value(&mut self, formula: &Expr) -> Partial {
        let result = self.eval(formula);
        if !matches!(result, Ok(Partial::Known(_))) {
            let is_pointer = |part: &Expr| {
                match part.node {
  Node::Local(local) => self.bound.iter().any(|(bound, value)| {
   *bound == local && matches!(value, Partial::Known(cards) if !(cards.members() & self.ignorance.unknown).is_empty())
  }),
  Node::Variable(variable, _) => Some(variable) != self.world.present,
  _ => matches!(part.node, Node::Call(Prim::Top(_) | Prim::Bottom(_) | Prim::NthCard | Prim::Above, _)),
 }
            };
            self.has_pointed = formula.any(&mut |part| matches!(part.ty, Type::CARD | Type::CARDS) && is_pointer(part));
        }

        match result {
            Ok(Partial::Sieved(sieve)) => self.doubt(sieve.undecided()),
            Err(Fault::OutOfSteps) => self.doubt(self.ignorance.unknown),
            other => other.unwrap_or(Partial::Known(Value::NONE)),
        }
    }

    pub fn can_point_at(&mut self, value: Partial) -> bool {
        self.located(value).is_some()
    }

    fn doubt(&mut self, positions: Bits) -> Partial {
        self.doubted |= positions;
        Partial::Unknown
    }

    fn eval_with(&mut self, local: Local, value: Partial, formula: &Expr) -> Outcome {
        self.bound.push((local, value));
        let result = self.eval(formula);
        self.bound.pop();
        result
    }

    /// For a formula that only some deals come to, and that may fail in the others.
    fn perhaps(&mut self, formula: &Expr) -> Outcome {
        self.eval(formula).or_else(|fault| if fault == Fault::OutOfSteps { Err(fault) } else { Ok(Partial::Unknown) })
    }

    fn eval(&mut self, expr: &Expr) -> Outcome {
        self.parts_left -= 1;
        if self.parts_left < 0 {
            return Err(Fault::OutOfSteps);
        } else if self.ignorance.fears_secrets
            && !self.world.secret_pieces.is_empty()
            && expr.reads_the_board(self.world)
        {
            return Ok(Partial::Unknown);
        }
        Ok(match &expr.node {
            Node::Const(value) => Partial::constant(expr.ty, value.clone()),
            Node::Local(local) => self
                .bound
                .iter()
                .rfind(|(bound, _)| bound == local)
                .map_or(Partial::Unknown, |(_, value)| value.clone()),
            Node::Let(local, value, body) => {
                let value = self.eval(value)?;
                self.eval_with(*local, value, body)?
            }
            Node::If(condition, then, otherwise) => match self.eval(condition)?.truth() {
                Some(holds) => self.eval(if holds { then } else { otherwise })?,
                None => self.either(then, otherwise)?,
            },
            Node::Not(inner) => self.eval(inner)?.truth().map(|holds| !holds).into(),
            Node::And(a, b) => self.junction(false, a, b)?,
            Node::Or(a, b) => self.junction(true, a, b)?,
            Node::Require(inner) => {
                Some(self.eval(inner)?).filter(|value| *value != Partial::Known(Value::NONE)).ok_or(Fault::Missing)?
            }
            Node::Guard(inner) => match self.eval(inner) {
                Err(Fault::Missing) => Some(false).into(),
                other => other?,
            },
            Node::Otherwise(first, fallback) => self.otherwise(first, fallback)?,
            Node::Lookup(table, index) => self.look_up(table, index, expr.ty)?,
            Node::Variable(variable, index) => self.variable(*variable, index.as_deref())?,
            Node::Call(Prim::Try(_) | Prim::Most(_), _) => self.doubt(self.ignorance.unknown),
            Node::Call(prim, parts) => {
                let values = parts.iter().map(|part| self.eval(part)).collect::<Result<Vec<_>, _>>()?;
                self.call(*prim, parts, values, expr)?
            }
            Node::Each(fold, local, source, body) => {
                let things = self.eval(source)?;
                match fold {
                    Fold::Filter if source.ty == Type::CARDS => self.filter(*local, things, body)?,
                    Fold::Any if source.ty == Type::CARDS => {
                        let found = self.filter(*local, things, body)?;
                        self.is_empty(&found).map(|is_empty| !is_empty).into()
                    }
                    _ => self.fold(*fold, *local, things, body)?,
                }
            }
        })
    }

    fn either(&mut self, one: &Expr, other: &Expr) -> Outcome {
        let (one, other) = (self.perhaps(one)?, self.perhaps(other)?);
        if one == other {
            return Ok(one);
        }
        [one, other].into_iter().for_each(|value| drop(self.located(value)));
        Ok(Partial::Unknown)
    }

    /// `and` or `or`, which either side settles by having the value `settling`.
    fn junction(&mut self, settling: bool, a: &Expr, b: &Expr) -> Outcome {
        match self.eval(a)?.truth() {
            Some(holds) if holds == settling => Ok(Some(settling).into()),
            Some(_) => self.eval(b),
            None => Ok(self.perhaps(b)?.truth().filter(|&holds| holds == settling).into()),
        }
    }

    fn otherwise(&mut self, first: &Expr, fallback: &Expr) -> Outcome {
        let first = match self.eval(first) {
            Err(Fault::Missing) | Ok(Partial::Known(Value::NONE | Value::EMPTY)) => return self.eval(fallback),
            other => other?,
        };
        if first == Partial::Unknown || (matches!(first, Partial::Sieved(_)) && self.is_empty(&first).is_none()) {
            let fallback = self.perhaps(fallback)?;
            self.located(fallback);
            return Ok(Partial::Unknown);
        }
        Ok(first)
    }

    fn look_up(&mut self, table: &[Value], index: &Expr, ty: Type) -> Outcome {
        let entry = match self.eval(index)? {
            Partial::Known(card) if index.ty == Type::CARD && self.ignorance.unknown.contains(card.index()) => {
                let mut entries = self.ignorance.could(card.id()).iter().map(|name| table.get(name));
                let first = entries.next().flatten();
                if !entries.all(|entry| entry == first) {
                    return Ok(self.doubt(card.members()));
                }
                first
            }
            Partial::Known(index) | Partial::Named(index) => table.get(index.index()),
            Partial::Supposed { name, .. } => table.get(name.index()),
            _ if index.ty == Type::CARD => return Ok(self.doubt(self.ignorance.unknown)),
            _ => None,
        };
        Ok(entry.map_or(Partial::Unknown, |entry| Partial::constant(ty, entry.clone())))
    }

    fn variable(&mut self, id: VariableId, index: Option<&Expr>) -> Outcome {
        let (variable, ignorance) = (&self.world.variables[id], self.ignorance);
        let subject = index.map_or(Ok(Partial::Known(0.into())), |index| self.eval(index))?;
        let Some(slot) = self.located(subject).map(|subject| subject.index()) else { return Ok(Partial::Unknown) };
        let is_of_an_unknown_card =
            index.is_some_and(|index| index.ty == Type::CARD) && ignorance.unknown.contains(slot);
        if is_of_an_unknown_card && !variable.has_one_start() {
            return Ok(self.doubt(Bits::single(slot)));
        }
        let is_hidden = variable.can_be_unseen() || matches!(variable.ty, Type::CARD | Type::CARDS);
        let is_own_secret =
            variable.viewers.is_some() && variable.is_seen_by(ignorance.player, slot) && !is_of_an_unknown_card;
        if ignorance.fears_secrets && is_hidden && !is_own_secret && !self.world.arrivals.contains(&id) {
            return Ok(Partial::Unknown);
        }
        let Some(value) = (self.position)().variables[id].get(slot) else { return Ok(Partial::Unknown) };
        let named = if matches!(variable.ty, Type::CARD | Type::CARDS) { value.members() } else { Bits::EMPTY };
        let is_astray =
            !(named & ignorance.astray).is_empty() || (is_of_an_unknown_card && ignorance.astray.contains(slot));
        Ok(if is_astray { self.doubt(ignorance.astray) } else { Partial::Known(value.clone()) })
    }

    /// The value, if the player could point at its cards.
    fn located(&mut self, value: Partial) -> Option<Value> {
        match value {
            Partial::Known(value) => Some(value),
            Partial::Supposed { position, .. } => {
                self.has_used_position = true;
                Some(position.into())
            }
            Partial::Named(ref names) => {
                let sieve = self.sieve(&value)?;
                self.doubted |= sieve.undecided();
                sieve.maybe.is_empty().then(|| names.clone())
            }
            Partial::Sieved(sieve) => {
                self.doubted |= sieve.undecided();
                None
            }
            Partial::Between(..) | Partial::Unknown => None,
        }
    }

    fn call(&mut self, prim: Prim, parts: &[Expr], values: Vec<Partial>, whole: &Expr) -> Outcome {
        let is_of_cards = parts.first().is_some_and(|first| matches!(first.ty, Type::CARD | Type::CARDS));
        if is_of_cards && let Some(result) = self.on_cards(prim, &values) {
            return Ok(result);
        } else if let (Prim::Less | Prim::Equal, [a, b]) = (prim, &values[..])
            && let Some((a, b)) = a.range().zip(b.range())
        {
            let (is_sure, is_possible) = match prim {
                Prim::Less => (a.1 < b.0, a.0 < b.1),
                _ => (a == b && a.0 == a.1, a.0 <= b.1 && b.0 <= a.1),
            };
            return Ok((is_sure == is_possible).then_some(is_sure).into());
        }
        let located: Vec<Option<Value>> = values.into_iter().map(|value| self.located(value)).collect();
        let Some(values) = located.into_iter().collect::<Option<Vec<Value>>>() else { return Ok(Partial::Unknown) };
        // These go by the cards' numbers, and so by what they are.
        if is_of_cards && matches!(prim, Prim::Nth | Prim::Kinds | Prim::Subsets) {
            let unknown = values[0].members() & self.ignorance.unknown;
            if !unknown.is_empty() {
                return Ok(self.doubt(unknown));
            }
        }
        // Cards that have all been seen have shown their order too.
        let is_in_order = prim == Prim::NthCard && (values[0].members() & self.ignorance.unknown).is_empty();
        let arguments = parts.iter().zip(values).map(|(part, value)| Expr::constant(value, part.ty, part.span));
        let mut evaluator = Evaluator::new(self.world, prim.reads_position().then(self.position));
        evaluator.steps_left = self.parts_left;
        let result = evaluator.eval(&Expr::new(Node::Call(prim, arguments.collect()), whole.ty, whole.span));
        self.parts_left = evaluator.steps_left;
        let (result, shuffled) = (result.map_err(|(fault, _)| fault)?, self.ignorance.shuffled);
        let goes_by_order = matches!(prim, Prim::Top(_) | Prim::Bottom(_) | Prim::NthCard | Prim::Above);
        let is_lost = goes_by_order
            && !is_in_order
            && !shuffled.is_empty()
            && (prim == Prim::Above || shuffled.contains(result.index()));
        Ok(if is_lost { self.doubt(shuffled) } else { Partial::Known(result) })
    }

    fn fold(&mut self, fold: Fold, local: Local, things: Partial, body: &Expr) -> Outcome {
        let Some(things) = self.located(things) else { return Ok(self.doubt(self.ignorance.unknown)) };
        let (is_set, mut pairs, mut is_certain) = (matches!(things, Value::Set(_)), Vec::new(), true);
        let mut gathered = Partial::Known(Value::EMPTY);
        for item in things.into_items() {
            let result = match self.eval_with(local, Partial::Known(item.clone()), body) {
                Err(fault) if !is_certain && fault != Fault::OutOfSteps => Partial::Unknown,
                other => other?,
            };
            if fold == Fold::Gather && body.ty == Type::CARDS {
                gathered = self.combined(&gathered, &result, |a, b| a | b);
            } else if fold == Fold::Any && result.truth() == Some(true) {
                return Ok(result);
            } else if let Some(result) = self.located(result) {
                pairs.push((item, result));
            } else {
                is_certain = false;
            }
        }
        match fold {
            Fold::Gather if body.ty == Type::CARDS => Ok(gathered),
            _ if is_certain => folded(fold, is_set, &pairs).map(Partial::Known),
            _ => Ok(Partial::Unknown),
        }
    }

    /// Whether the test holds, without a trace in what is doubted.
    fn try_out(&mut self, local: Local, card: Partial, test: &Expr) -> Result<Option<bool>, Fault> {
        let (doubted, questions) = (self.doubted, self.questions.len());
        let verdict = self.eval_with(local, card, test);
        self.doubted = doubted;
        self.questions.truncate(questions);
        match verdict {
            Err(Fault::OutOfSteps) => Err(Fault::OutOfSteps),
            other => Ok(other.ok().and_then(|value| value.truth())),
        }
    }

    /// The names that would let an unknown position pass the test. `tried` has those that pass or fail wherever they lie.
    fn passing_names(
        &mut self,
        local: Local,
        position: CardId,
        test: &Expr,
        tried: &mut [Bits; 2],
    ) -> Result<Option<Bits>, Fault> {
        let mut passing = Bits::EMPTY;
        for name in (self.ignorance.could(position) - tried[0] - tried[1]).cards() {
            let outer = std::mem::take(&mut self.has_used_position);
            let verdict = self.try_out(local, Partial::Supposed { position, name }, test)?;
            let is_general = !self.has_used_position;
            self.has_used_position |= outer;
            match verdict {
                None => return Ok(None),
                Some(holds) if is_general => tried[usize::from(holds)].insert(name),
                Some(true) => passing.insert(name),
                Some(false) => {}
            }
        }
        Ok(Some(passing | tried[1]))
    }
}
