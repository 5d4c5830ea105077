//! The pass `masks`: a condition on each member becomes a formula for the set that meets it.

use super::Lowerer;
use crate::bits::Bits;
use crate::model::{Area, Expr, Fold, Kind, Local, Node, Prim, Type, Value};

/// The member that a condition is about.
#[derive(Clone, Copy)]
struct Subject {
    local: Local,
    kind: Kind,
}

/// Whether working this out where the rules would have skipped it can do no harm.
pub fn is_harmless(expr: &Expr) -> bool {
    !expr.any(&mut |part| match &part.node {
        Node::Call(Prim::Add | Prim::Subtract | Prim::Multiply | Prim::Divide | Prim::Modulo, _) => {
            part.ty != Type::PATTERN
        }
        Node::Each(Fold::Sum, ..) => true,
        _ => part.ty.is_list(),
    })
}

fn conjuncts<'e>(condition: &'e Expr, found: &mut Vec<&'e Expr>) {
    match &condition.node {
        Node::And(a, b) => [a, b].into_iter().for_each(|part| conjuncts(part, found)),
        _ => found.push(condition),
    }
}

impl Lowerer<'_> {
    /// Splits `source where condition` into a set formula, and the tests left to make one by one.
    pub fn masked<'e>(&mut self, local: Local, source: &Expr, condition: &'e Expr) -> (Expr, Vec<&'e Expr>) {
        let mut tests = Vec::new();
        conjuncts(condition, &mut tests);
        let mut set = source.clone();
        if let (Type::Set(kind), true) = (source.ty, self.passes.masks) {
            // A test that can go wrong must still see every member that it would have seen.
            let mut may_reorder = true;
            tests.retain(|test| {
                let mask = self
                    .with(local, None, |lowerer| lowerer.mask(Subject { local, kind }, test))
                    .filter(|mask| may_reorder && !mask.fallible);
                may_reorder &= mask.is_some() || is_harmless(test);
                mask.map(|mask| set = self.both(set.clone(), mask)).is_none()
            });
        }
        (set, tests)
    }

    pub fn all(&self, kind: Kind, like: &Expr) -> Expr {
        Expr::constant(self.model.world.every(kind), Type::Set(kind), like.span)
    }

    fn is_all(&self, set: &Expr) -> bool {
        matches!((&set.node, set.ty), (Node::Const(value), Type::Set(kind)) if value.set() == self.model.world.every(kind))
    }

    /// The set that `set` is the complement of, if it is written that way.
    fn complemented<'e>(&self, set: &'e Expr) -> Option<&'e Expr> {
        match &set.node {
            Node::Call(Prim::Difference, parts) if self.is_all(&parts[0]) => Some(&parts[1]),
            _ => None,
        }
    }

    fn complement(&self, set: Expr, kind: Kind) -> Expr {
        self.complemented(&set).cloned().unwrap_or_else(|| combine(Prim::Difference, self.all(kind, &set), set))
    }

    pub fn both(&self, a: Expr, b: Expr) -> Expr {
        match (self.complemented(&a).cloned(), self.complemented(&b).cloned()) {
            _ if self.is_all(&a) => b,
            _ if let Node::If(test, then, otherwise) = &b.node
                && self.is_all(then)
                && matches!(otherwise.node, Node::Const(Value::Set(Bits::EMPTY)))
                && !a.fallible
                && is_harmless(&a) =>
            {
                Expr::choose((**test).clone(), a, (**otherwise).clone(), b.span)
            }
            (_, Some(not_b)) => combine(Prim::Difference, a, not_b),
            (Some(not_a), None) if !b.fallible => combine(Prim::Difference, b, not_a),
            _ => combine(Prim::Intersect, a, b),
        }
    }

    /// The parts of a mask that lets everything through when some condition holds: that, and the mask otherwise.
    pub fn waived<'e>(&self, mask: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        match &mask.node {
            Node::If(condition, then, otherwise) if self.is_all(then) => Some((condition, otherwise)),
            _ => None,
        }
    }

    /// Tests the conditions that concern no member first, since they often settle it.
    fn either(&self, a: Expr, b: Expr, kind: Kind) -> Expr {
        let (mut conditions, mut masks) = (Vec::new(), Vec::new());
        for side in [&a, &b] {
            let waived = self.waived(side);
            conditions.extend(waived.map(|(condition, _)| condition.clone()));
            masks.push(waived.map_or(side, |(_, mask)| mask).clone());
        }
        let union = combine(Prim::Union, masks.remove(0), masks.remove(0));
        match conditions.into_iter().reduce(Expr::or) {
            Some(condition) => Expr::choose(condition, self.all(kind, &a), union, a.span),
            None => union,
        }
    }

    /// The set of members that meet `test`. It is missing if the test is, whatever the member.
    fn mask(&mut self, subject: Subject, test: &Expr) -> Option<Expr> {
        let (Subject { local, kind }, span) = (subject, test.span);
        let ty = Type::Set(kind);
        let nothing = || Expr::constant(Value::EMPTY, ty, span);
        if let Some(values) = self.for_every(local, kind, test) {
            let members: Bits = values.iter().filter(|(_, value)| value.is_true()).map(|(member, _)| *member).collect();
            return Some(Expr::constant(members, ty, span));
        }
        if !test.mentions(local) {
            return is_harmless(test).then(|| Expr::choose(test.clone(), self.all(kind, test), nothing(), span));
        }
        let mut sure = |part: &Expr| self.mask(subject, part).filter(|_| !part.fallible);
        match &test.node {
            Node::And(a, b) => sure(a).zip(sure(b)).map(|(a, b)| self.both(a, b)),
            Node::Or(a, b) => sure(a).zip(sure(b)).map(|(a, b)| self.either(a, b, kind)),
            Node::If(condition, a, b) => {
                let (condition, a, b) = (sure(condition)?, sure(a)?, sure(b)?);
                Some(combine(Prim::Union, self.both(condition.clone(), a), combine(Prim::Difference, b, condition)))
            }
            Node::Not(inner) => self.mask(subject, inner).map(|set| self.complement(set, kind)),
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
                let known = self.known(value).map(super::Operand::Const);
                Some(
                    self.with(*bound, known, |lowerer| lowerer.mask(subject, body))?
                        .within(vec![(*bound, (**value).clone())]),
                )
            }
            Node::Call(Prim::IsEmpty, set) => self.mask_of_any(subject, &set[0]).map(|set| self.complement(set, kind)),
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
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The members for which `thing` is in `set`, where that is the member's own number plus a constant.
    fn shifted_back(&mut self, Subject { local, kind }: Subject, thing: &Expr, set: Expr) -> Option<Expr> {
        let things = self.for_every(local, kind, thing)?;
        let size = self.layout.width * 64;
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
        for (member, value) in self.for_every(local, kind, fixed)?.iter() {
            sets.get_mut(value.index())?.insert(*member);
        }
        let found = Expr::lookup(sets.into_iter().map(Value::Set).collect::<Vec<_>>(), key.clone(), ty, span);
        if matches!(key.ty, Type::One(kind) if kind != Kind::Number && self.model.world.extent(kind) <= MOST_KEYS)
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

    /// A test of a cell's top card is a test of cards, lifted to the cells that they top.
    fn mask_of_top(&mut self, cell: Local, test: &Expr) -> Option<Expr> {
        let is_top = |part: &Expr| is_top_of(part, cell);
        if test.replacing(cell, &is_top, &Expr::unknown(test.span)).mentions(cell) {
            return None;
        }
        let of_card = test.replacing(cell, &is_top, &Expr::new(Node::Local(cell), Type::CARD, test.span)).guarded();
        let cards = self.mask(Subject { local: cell, kind: Kind::Card }, &of_card)?;
        Some(self.topped(cards))
    }

    /// Pushes the lifting down to sets that the engine keeps for cells anyway.
    fn topped(&self, cards: Expr) -> Expr {
        let span = cards.span;
        match cards.node {
            Node::Call(prim @ (Prim::Union | Prim::Intersect | Prim::Difference), parts) => {
                combine(prim, self.topped(parts[0].clone()), self.topped(parts[1].clone()))
            }
            Node::Call(Prim::OwnedCards, player) => Expr::new(Node::Call(Prim::OwnedCells, player), Type::CELLS, span),
            _ => Expr::call(Prim::Topped, [cards], Type::CELLS, span),
        }
    }

    /// The members for which `set` is not empty.
    fn mask_of_any(&mut self, subject: Subject, set: &Expr) -> Option<Expr> {
        let span = set.span;
        let occupied = Expr::call(Prim::Topped, [self.all(Kind::Card, set)], Type::CELLS, span);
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
                self.with(*inner, None, |lowerer| lowerer.mask(Subject { local: *inner, kind: Kind::Cell }, test))?,
            ),
            _ => (set, self.all(Kind::Cell, set)),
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
        let world = &self.model.world;
        let opposite = world.board.turn_pattern(&world.patterns[self.known(&parts[0])?.index()], 2);
        let opposite =
            Expr::constant(world.patterns.iter().position(|pattern| *pattern == opposite)?, Type::PATTERN, span);
        Some(Expr::call(Prim::AroundAll, [opposite, wanted], Type::CELLS, span))
    }
}

pub fn combine(prim: Prim, a: Expr, b: Expr) -> Expr {
    let (ty, span) = (a.ty, a.span);
    Expr::call(prim, [a, b], ty, span)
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
