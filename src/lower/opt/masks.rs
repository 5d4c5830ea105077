//! The pass `masks` vectorises: a condition on each member becomes a formula for the set that meets it.

use super::fold::Folder;
use super::sets::{SetAlgebra, combine};
use crate::bits::Bits;
use crate::bytecode::layout::Widths;
use crate::lower::analysis::is_harmless;
use crate::lower::scope::{Operand, Scope};
use crate::model::{Area, Expr, Fold, Kind, Local, Node, Prim, Type, Value};

/// The member that a condition is about.
#[derive(Clone, Copy)]
struct Subject {
    local: Local,
    kind: Kind,
}

fn conjuncts<'e>(condition: &'e Expr, found: &mut Vec<&'e Expr>) {
    match &condition.node {
        Node::And(a, b) => [a, b].into_iter().for_each(|part| conjuncts(part, found)),
        _ => found.push(condition),
    }
}

pub struct Masker<'m, 'a> {
    pub folder: &'m mut Folder<'a>,
    pub scope: &'m mut Scope,
    pub sets: SetAlgebra<'a>,
    pub widths: Widths,
    pub is_on: bool,
}

impl Masker<'_, '_> {
    /// Rewrites something with `local` standing for `value`.
    pub fn with<T>(&mut self, local: Local, value: Option<Operand>, rewrite: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope[local], value);
        let result = rewrite(self);
        self.scope[local] = outer;
        result
    }

    /// Splits `source where condition` into a set formula, and the tests left to make one by one.
    pub fn masked<'e>(&mut self, local: Local, source: &Expr, condition: &'e Expr) -> (Expr, Vec<&'e Expr>) {
        let mut tests = Vec::new();
        conjuncts(condition, &mut tests);
        let mut set = source.clone();
        if let (Type::Set(kind), true) = (source.ty, self.is_on) {
            // A test that can go wrong must still see every member that it would have seen.
            let mut may_reorder = true;
            tests.retain(|test| {
                // Nothing may be carried into or out of a formula that is about another position.
                let mask =
                    self.with(local, None, |this| {
                        if test.tries_moves() { None } else { this.mask(Subject { local, kind }, test) }
                    })
                    .filter(|mask| may_reorder && !mask.fallible);
                may_reorder &= mask.is_some() || is_harmless(test);
                mask.map(|mask| set = self.sets.both(std::mem::replace(&mut set, Expr::unknown(test.span)), mask))
                    .is_none()
            });
        }
        (set, tests)
    }

    /// The set of members that meet `test`. It is missing if the test is, whatever the member.
    fn mask(&mut self, subject: Subject, test: &Expr) -> Option<Expr> {
        let (Subject { local, kind }, span) = (subject, test.span);
        let ty = Type::Set(kind);
        let nothing = || Expr::constant(Value::EMPTY, ty, span);
        if let Some(values) = self.folder.for_every(self.scope, local, kind, test) {
            let members: Bits = values.iter().filter(|(_, value)| value.is_true()).map(|(member, _)| *member).collect();
            return Some(Expr::constant(members, ty, span));
        }
        if !test.mentions(local) {
            return is_harmless(test).then(|| Expr::choose(test.clone(), self.sets.all(kind, test), nothing(), span));
        }
        let mut sure = |part: &Expr| self.mask(subject, part).filter(|_| !part.fallible);
        match &test.node {
            Node::And(a, b) => sure(a).zip(sure(b)).map(|(a, b)| self.sets.both(a, b)),
            Node::Or(a, b) => sure(a).zip(sure(b)).map(|(a, b)| self.sets.either(a, b, kind)),
            Node::If(condition, a, b) => {
                let (condition, a, b) = (sure(condition)?, sure(a)?, sure(b)?);
                Some(combine(
                    Prim::Union,
                    self.sets.both(condition.clone(), a),
                    combine(Prim::Difference, b, condition),
                ))
            }
            Node::Not(inner) => self.mask(subject, inner).map(|set| self.sets.complement(set, kind)),
            Node::Guard(inner) => {
                let set = if kind == Kind::Cell && needs_top(inner, local) {
                    self.mask_of_top(local, inner)?
                } else {
                    self.mask(subject, inner)?
                };
                Some(if set.fallible { set.otherwise(nothing()) } else { set })
            }
            Node::Let(bound, value, body) if value.mentions(local) => {
                let is_cheap = !value.fallible && is_harmless(value) && value.size() <= 4;
                self.mask(subject, &is_cheap.then(|| body.replacing(*bound, &|part| part.is_local(*bound), value))?)
            }
            Node::Let(bound, value, body) if is_harmless(value) => {
                let known = self.folder.known(self.scope, value).map(Operand::Const);
                Some(
                    self.with(*bound, known, |this| this.mask(subject, body))?
                        .within(vec![(*bound, (**value).clone())]),
                )
            }
            Node::Call(Prim::IsEmpty, set) => {
                self.mask_of_any(subject, &set[0]).map(|set| self.sets.complement(set, kind))
            }
            Node::Call(prim, sides) if sides.len() == 2 => {
                let own = usize::from(sides[1].mentions(local));
                let (mine, other) = (&sides[own], &sides[1 - own]);
                if other.mentions(local) || !is_harmless(other) {
                    return None;
                }
                match (prim, &mine.node) {
                    (Prim::Contains, Node::Local(_)) if own == 1 && other.ty == ty => Some(other.clone()),
                    (Prim::Contains, _) if own == 1 => self.shifted_back(subject, mine, other.clone()),
                    (Prim::Equal, Node::Local(_)) if kind != Kind::Number && other.ty == Type::One(kind) => {
                        Some(Expr::call(Prim::Single, [other.clone()], ty, span))
                    }
                    (Prim::Equal, Node::Call(Prim::Owner, card))
                        if card[0].is_local(local) && kind == Kind::Card && !other.optional =>
                    {
                        Some(Expr::call(Prim::OwnedCards, [other.clone()], ty, span))
                    }
                    (Prim::Equal, _) if !mine.ty.is_set() => self.mask_by_key(subject, mine, other),
                    (Prim::Less, _) if !other.fallible => self.mask_by_bound(subject, mine, other, own == 0),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The members for which `thing` is in `set`, where that is the member's own number plus a constant.
    fn shifted_back(&mut self, Subject { local, kind }: Subject, thing: &Expr, set: Expr) -> Option<Expr> {
        let things = self.folder.for_every(self.scope, local, kind, thing)?;
        let size = usize::from(self.widths.of(set.ty)) * 64;
        let mut distances =
            things.iter().map(|(member, thing)| (thing.index() < size).then(|| *member as i64 - thing.one()));
        let (distance, span) = (distances.next()??, set.span);
        let shifted = Expr::call(Prim::Shift, [set, Expr::number(distance, span)], Type::Set(kind), span);
        let members: Bits = things.iter().map(|(member, _)| *member).collect();
        let within_members = Expr::constant(members, Type::Set(kind), span);
        distances.all(|other| other == Some(distance)).then(|| combine(Prim::Intersect, shifted, within_members))
    }

    /// `fixed(member) == key`, as a table of sets by key.
    fn mask_by_key(&mut self, Subject { local, kind }: Subject, fixed: &Expr, key: &Expr) -> Option<Expr> {
        const MOST_KEYS: usize = 64;
        let (ty, span) = (Type::Set(kind), key.span);
        let mut sets = vec![Bits::EMPTY; MOST_KEYS];
        for (member, value) in self.folder.for_every(self.scope, local, kind, fixed)?.iter() {
            sets.get_mut(value.index())?.insert(*member);
        }
        let found = Expr::lookup(sets.into_iter().map(Value::Set).collect::<Vec<_>>(), key.clone(), ty, span);
        if matches!(key.ty, Type::One(kind) if kind != Kind::Number && self.sets.0.extent(kind) <= MOST_KEYS)
            && !key.optional
        {
            return Some(found);
        }
        let in_range = Expr::call(
            Prim::Contains,
            [Expr::constant(Bits::below(MOST_KEYS), ty, span), key.clone()],
            Type::TRUTH,
            span,
        );
        Some(Expr::choose(in_range, found, Expr::constant(Value::EMPTY, ty, span), span))
    }

    /// `fixed(member) < bound`, or unless `is_below` the other way round, as a table of sets by bound.
    fn mask_by_bound(
        &mut self,
        Subject { local, kind }: Subject,
        fixed: &Expr,
        bound: &Expr,
        is_below: bool,
    ) -> Option<Expr> {
        const MOST_BOUNDS: i64 = 64;
        let (ty, span, values) = (Type::Set(kind), bound.span, self.folder.for_every(self.scope, local, kind, fixed)?);
        let numbers = || values.iter().map(|(_, value)| value.one());
        let (least, most) = (numbers().min()?, numbers().max()?);
        let passing = |bound: i64| -> Value {
            let passes = |value: i64| if is_below { value < bound } else { bound < value };
            Value::Set(values.iter().filter(|(_, value)| passes(value.one())).map(|(member, _)| *member).collect())
        };
        if least < 0 || most >= MOST_BOUNDS {
            return None;
        }
        let (number, set) = (|value| Expr::number(value, span), |bound| Expr::constant(passing(bound), ty, span));
        let [_, name] = self.scope.spares();
        let known = Expr::new(Node::Local(name), Type::NUMBER, span);
        let found = Expr::lookup((0..=most).map(passing).collect::<Vec<_>>(), known.clone(), ty, span);
        let unless_high = Expr::choose(number(most).less_than(known.clone()), set(most + 1), found, span);
        Some(Expr::choose(known.less_than(number(0)), set(-1), unless_high, span).within(vec![(name, bound.clone())]))
    }

    /// A test of a cell's top card is a test of cards, lifted to the cells that they top.
    fn mask_of_top(&mut self, cell: Local, test: &Expr) -> Option<Expr> {
        let is_top = |part: &Expr| is_top_of(part, cell);
        if test.replacing(cell, &is_top, &Expr::unknown(test.span)).mentions(cell) {
            return None;
        }
        let of_card = test.replacing(cell, &is_top, &Expr::new(Node::Local(cell), Type::CARD, test.span)).guarded();
        let cards = self.mask(Subject { local: cell, kind: Kind::Card }, &of_card)?;
        Some(self.sets.topped(cards))
    }

    /// The members for which `set` is not empty.
    fn mask_of_any(&mut self, subject: Subject, set: &Expr) -> Option<Expr> {
        let span = set.span;
        let occupied = Expr::call(Prim::Topped, [self.sets.all(Kind::Card, set)], Type::CELLS, span);
        let (around, wanted) = match &set.node {
            Node::Call(Prim::CardsIn(Area::Cell), cell)
                if cell[0].is_local(subject.local) && subject.kind == Kind::Cell =>
            {
                return Some(occupied);
            }
            Node::Call(Prim::CardsIn(Area::Cell), cell) => return self.shifted_back(subject, &cell[0], occupied),
            Node::Call(Prim::CardsInAll(Area::Cell), cells) => (&cells[0], occupied),
            Node::Call(Prim::Intersect, parts) if parts[0].mentions(subject.local) => (&parts[0], parts[1].clone()),
            Node::Call(Prim::Intersect, parts) => (&parts[1], parts[0].clone()),
            Node::Each(Fold::Filter, inner, cells, test) if cells.ty == Type::CELLS => (
                &**cells,
                self.with(*inner, None, |this| this.mask(Subject { local: *inner, kind: Kind::Cell }, test))?,
            ),
            _ => (set, self.sets.all(Kind::Cell, set)),
        };
        let Node::Call(Prim::Around, parts) = &around.node else { return None };
        if !parts[1].is_local(subject.local)
            || wanted.mentions(subject.local)
            || wanted.fallible
            || !is_harmless(&wanted)
        {
            return None;
        }
        // The cells that reach a wanted cell are those that the opposite pattern reaches from it.
        let world = self.sets.0;
        let opposite = world.board.turn_pattern(&world.patterns[self.folder.known(self.scope, &parts[0])?.index()], 2);
        let opposite =
            Expr::constant(world.patterns.iter().position(|pattern| *pattern == opposite)?, Type::PATTERN, span);
        Some(Expr::call(Prim::AroundAll, [opposite, wanted], Type::CELLS, span))
    }
}

fn is_top_of(expr: &Expr, cell: Local) -> bool {
    matches!(&expr.node, Node::Call(Prim::Top(Area::Cell), place) if place[0].is_local(cell))
}

/// Whether `expr` is sure to be missing when the cell is empty.
fn needs_top(expr: &Expr, cell: Local) -> bool {
    match &expr.node {
        _ if is_top_of(expr, cell) => true,
        Node::Not(inner) | Node::Require(inner) | Node::Lookup(_, inner) | Node::And(inner, _) | Node::Or(inner, _) => {
            needs_top(inner, cell)
        }
        Node::Let(_, value, body) => needs_top(value, cell) || needs_top(body, cell),
        Node::Call(_, arguments) => arguments.iter().any(|argument| needs_top(argument, cell)),
        _ => false,
    }
}
