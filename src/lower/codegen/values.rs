//! Lowers formulas for their values.

use super::Codegen;
use crate::bits::Bits;
use crate::bytecode::address::{Label, Reg};
use crate::bytecode::layout::{self, field};
use crate::bytecode::op::Op;
use crate::lower::analysis::is_harmless;
use crate::lower::emit::Lifetime;
use crate::lower::opt::SetAlgebra;
use crate::lower::scope::Operand;
use crate::model::{Area, CardId, Expr, Fold, Kind, NONE, Node, Prim, Type, Value};

impl Codegen<'_> {
    /// The result may be the very words of the position, so it lasts only until something changes.
    pub fn value(&mut self, expr: &Expr) -> Operand {
        self.within(expr, |this| this.work_out(expr))
    }

    fn work_out(&mut self, expr: &Expr) -> Operand {
        if self.out.is_too_large() {
            return Operand::Reg(Reg::default());
        }
        if let Some(value) = self.precomputed(expr).or_else(|| self.hoisted(expr)).or_else(|| self.sparse_total(expr)) {
            return value;
        }
        let ty = expr.ty;
        match &expr.node {
            Node::Const(value) => Operand::Const(value.clone()),
            Node::Local(local) => self.scope[*local].clone().expect("a local is bound before it is used"),
            Node::Let(local, value, body) => {
                let value = self.value(value);
                self.with(*local, Some(value), |this| this.value(body))
            }
            Node::If(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            Node::Require(inner) => {
                let (value, none, target) =
                    (self.value_reg(inner), self.out.constant(Value::NONE), self.missing(expr.span));
                self.out.emit(Op::IfEqual { a: value, b: none, when: true, target });
                Operand::Reg(value)
            }
            Node::Otherwise(first, fallback) => self.first_or(first, fallback),
            Node::Lookup(table, index) => {
                let (table, index) = (self.out.shared_table(table, ty), self.value_reg(index));
                self.out.produce(ty, |to| {
                    if ty.is_set() {
                        Op::TableSet { to, index, table, width: self.layout.widths.of(ty) }
                    } else {
                        Op::Table { to, index, table }
                    }
                })
            }
            Node::Variable(variable, None) => Operand::Reg(self.layout.variables[*variable]),
            Node::Variable(variable, Some(index)) => self.indexed(self.layout.variables[*variable], index, ty, 1),
            Node::Not(_) | Node::And(..) | Node::Or(..) | Node::Guard(_) => self.truth(expr),
            Node::Call(Prim::Equal | Prim::Less | Prim::Contains | Prim::IsEmpty, _) | Node::Each(Fold::Any, ..) => {
                self.truth(expr)
            }
            Node::Call(prim, arguments) => self.primitive(*prim, arguments, expr),
            Node::Each(fold, local, source, body) => self.fold(*fold, *local, source, body, expr),
        }
    }

    /// The value as a constant or one look-up, if it can be had that way.
    pub fn precomputed(&mut self, expr: &Expr) -> Option<Operand> {
        self.known(expr)
            .map(Operand::Const)
            .or_else(|| self.folder.tabulated(&self.scope, expr).map(|table| self.value(&table)))
    }

    pub fn value_reg(&mut self, expr: &Expr) -> Reg {
        let value = self.value(expr);
        self.out.reg(&value)
    }

    /// Works out a formula straight into `to`.
    pub fn value_into(&mut self, to: Reg, expr: &Expr) {
        self.briefly(|this| {
            let mark = this.out.frames.next_temporary;
            let value = this.value(expr);
            this.out.deliver(to, &value, expr.ty, mark);
        });
    }

    /// A formula's value, in a form that stays as it is for that long.
    pub fn hold(&mut self, expr: &Expr, lifetime: Lifetime) -> Operand {
        let mark = self.out.frames.next_temporary;
        let value = self.value(expr);
        if lifetime == Lifetime::Temporary || matches!(value, Operand::Const(_)) || matches!(expr.node, Node::Local(_))
        {
            return value;
        }
        let to = self.out.register(expr.ty, lifetime);
        self.out.deliver(to, &value, expr.ty, mark);
        Operand::Reg(to)
    }

    /// Only a temporary that is still taken will do: a free one could be overwritten while in use.
    fn computed_before(&self, prim: Prim, width: u8, a: Reg, b: Reg) -> Option<Reg> {
        self.out
            .cse
            .find(prim, width, a, b)
            .filter(|&result| self.passes.reuse && result.index() < self.out.frames.next_temporary)
    }

    /// An entry in a row of the state. With a known index it costs no instruction.
    fn indexed(&mut self, base: Reg, index: &Expr, ty: Type, stride: usize) -> Operand {
        match self.value(index) {
            Operand::Const(index) => Operand::Reg(self.out.entry(base, &index, stride * self.layout.words(ty))),
            Operand::Reg(index) if ty.is_set() => {
                self.out.produce(ty, |to| Op::LoadSet { to, base, index, width: self.layout.widths.of(ty) })
            }
            Operand::Reg(index) => self.out.produce(ty, |to| Op::Load { to, base, index, stride: stride as u8 }),
        }
    }

    fn truth(&mut self, condition: &Expr) -> Operand {
        self.select(condition, &Expr::truth(true, condition.span), &Expr::truth(false, condition.span))
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Operand {
        if let Some(known) = self.known(condition) {
            return self.value(if known.is_true() { then } else { otherwise });
        }
        let (test, when) = if let Node::Not(inner) = &condition.node { (&**inner, false) } else { (condition, true) };
        if let (Node::Call(Prim::IsEmpty, test), Node::Const(Value::Set(Bits::EMPTY))) = (&test.node, &otherwise.node)
            && !then.fallible
            && is_harmless(then)
        {
            let (width, test_width) = (self.width(then.ty), self.width(test[0].ty));
            let (test, set) = (self.value_reg(&test[0]), self.value_reg(then));
            return self.out.produce(then.ty, |to| Op::Gate { to, set, test, when, width, test_width });
        }
        self.select(condition, then, otherwise)
    }

    fn select(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Operand {
        let (to, other, done) = (self.out.temporary(then.ty), self.out.label(), self.out.label());
        self.branch(condition, false, other);
        self.value_into(to, then);
        self.out.jump(done);
        self.out.place(other);
        self.value_into(to, otherwise);
        self.out.place(done);
        Operand::Reg(to)
    }

    fn first_or(&mut self, first: &Expr, fallback: &Expr) -> Operand {
        let (to, other, done) = (self.out.temporary(first.ty), self.out.label(), self.out.label());
        self.catching(other, |this| this.value_into(to, first));
        let none = self.out.constant(Value::NONE);
        self.out.emit(match &fallback.node {
            Node::Const(Value::Set(Bits::EMPTY) | Value::One(NONE)) => Op::Jump { target: done },
            _ if first.ty.is_set() => Op::IfEmpty { set: to, when: false, target: done, width: self.width(first.ty) },
            _ => Op::IfEqual { a: to, b: none, when: false, target: done },
        });
        self.out.place(other);
        self.value_into(to, fallback);
        self.out.place(done);
        Operand::Reg(to)
    }

    fn primitive(&mut self, prim: Prim, arguments: &[Expr], expr: &Expr) -> Operand {
        let (ty, span, world) = (expr.ty, expr.span, &self.model.world);
        let contents = |this: &Self, area| this.layout.contents_of(this.layout.place(area, 0_usize));
        let (width, set_width) = (self.width(ty), arguments.first().map_or(1, |first| self.width(first.ty)));
        match prim {
            Prim::FaceUp => return Operand::Reg(layout::FACE_UP),
            Prim::Intersect if let Some((exempt, mask)) = SetAlgebra(world).waived(&arguments[1]) => {
                let (to, done) = (self.out.temporary(ty), self.out.label());
                self.value_into(to, &arguments[0]);
                self.branch(exempt, true, done);
                let b = self.value_reg(mask);
                self.out.emit(Op::And { to, a: to, b, width });
                self.out.place(done);
                return Operand::Reg(to);
            }
            Prim::Kinds => return self.kinds(&arguments[0]),
            Prim::Try(action) => return self.afterwards(action.into(), arguments, span),
            Prim::Most(run) => return self.most(run.into(), &arguments[0], &arguments[1], span),
            Prim::CardsIn(area) => return self.indexed(contents(self, area), &arguments[0], ty, 1),
            Prim::Owner => {
                return self.indexed(field(CardId::new(0), layout::OWNER), &arguments[0], ty, layout::NODE_WORDS);
            }
            Prim::OwnedCards => return self.indexed(self.layout.owned_cards, &arguments[0], ty, 1),
            Prim::OwnedCells => {
                self.layout.keeps_owned_cells = true;
                return self.indexed(self.layout.owned_cells, &arguments[0], ty, 1);
            }
            _ => {}
        }
        let values: Vec<Operand> = arguments.iter().map(|argument| self.value(argument)).collect();
        let is_every = |index: usize, kind: Kind| values[index] == Operand::Const(world.every(kind).into());
        let is_empty = |index: usize| values[index] == Operand::Const(Value::EMPTY);
        match (prim, ty, &values[..]) {
            (Prim::CardsInAll(Area::Cell), ..) if is_every(0, Kind::Cell) => return Operand::Reg(layout::ON_BOARD),
            (Prim::CardsInAll(area), _, [Operand::Const(places)]) if (1..=4).contains(&places.set().len()) => {
                let (places, base) = (places.set(), contents(self, area));
                let sets = [0, 1, 2, 3].map(|skip| base.entry(places.nth(skip % places.len()), width.into()));
                return self.out.produce(ty, |to| Op::OrFour { to, sets });
            }
            (Prim::Topped, ..) if is_every(0, Kind::Card) => return Operand::Reg(layout::OCCUPIED),
            (Prim::Topped, _, [Operand::Const(cards)]) if let Some(cells) = self.topped_by_faces(cards.set()) => {
                return cells;
            }
            (Prim::Topped, _, [Operand::Reg(layout::FACE_UP)]) => {
                self.layout.keeps_top_face_up = true;
                return Operand::Reg(layout::TOP_FACE_UP);
            }
            (Prim::Union | Prim::Difference, _, [a, _]) if is_empty(1) => return a.clone(),
            (Prim::Union, _, [_, b]) if is_empty(0) => return b.clone(),
            (Prim::Intersect, Type::Set(kind), [a, b])
                if (is_every(0, kind) || is_every(1, kind)) && !arguments.iter().any(may_hold_strangers) =>
            {
                return if is_every(0, kind) { b } else { a }.clone();
            }
            (Prim::Nth, _, [set, Operand::Const(Value::One(1))]) => {
                let (set, rest, target) = (self.out.reg(set), self.out.temporary(arguments[0].ty), self.missing(span));
                return self.out.produce(ty, |to| Op::First { to, rest, set, target, width: set_width });
            }
            (Prim::Around, _, [Operand::Const(pattern), cell]) => {
                let hits: Vec<Value> = (0..world.board.size())
                    .map(|cell| world.board.around(cell, &world.patterns[pattern.index()]).into())
                    .collect();
                let (table, index) = (self.out.table(&hits, ty), self.out.reg(cell));
                return self.out.produce(ty, |to| Op::TableSet { to, index, table, width });
            }
            _ => {}
        }
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|index| values.get(index).map_or(Reg::default(), |value| self.out.reg(value)));
        if let Some(earlier) = self.computed_before(prim, width, a, b) {
            return Operand::Reg(earlier);
        }
        let (to, by_routes) = (self.out.temporary(ty), arguments[0].ty == Type::ROUTES);
        let op = match prim {
            Prim::Add => Op::Add { to, a, b },
            Prim::Subtract | Prim::Multiply | Prim::Divide | Prim::Modulo => Op::Arithmetic { prim, to, a, b },
            Prim::Union => Op::Or { to, a, b, width },
            Prim::Intersect => Op::And { to, a, b, width },
            Prim::Difference => Op::Minus { to, a, b, width },
            Prim::Single => Op::Single { to, member: a, width },
            Prim::Count => Op::Count { to, set: a, width: set_width },
            Prim::Nth | Prim::NthCard => Op::Nth {
                to,
                set: a,
                index: b,
                cards: prim == Prim::NthCard,
                target: self.missing(span),
                width: set_width,
            },
            Prim::CardsInAll(area) => Op::Gather { to, base: contents(self, area), indices: a, width: set_width },
            Prim::Top(area) | Prim::Bottom(area) => {
                let link = if prim == Prim::Top(area) { layout::BELOW } else { layout::ABOVE };
                Op::End {
                    to,
                    base: field(self.layout.node(self.layout.place(area, 0_usize)), link),
                    place: a,
                    target: self.missing(span),
                }
            }
            Prim::PlaceOf(area) => Op::PlaceOf { to, card: a, area },
            Prim::Above => Op::Above { to, card: a },
            Prim::Topped => Op::Topped { to, cards: a },
            Prim::Shift => Op::Shift { to, set: a, distance: b, width, set_width },
            Prim::Around | Prim::Overshooting => self.grid(prim, to, a, b),
            Prim::AroundAll => Op::Spread { to, pattern: a, cells: b },
            Prim::Slide => Op::Slide { to, pattern: a, cell: b, open: c },
            Prim::Connected => Op::Connected { to, pattern: a, start: b, cells: c },
            Prim::Line => Op::Line { to, cell: a, cells: b },
            Prim::CellAt => Op::CellAt { to, column: a, row: b },
            Prim::Along => Op::Along { to, routes: a, cells: b },
            Prim::Distance => Op::Distance { to, way: a, by_routes, start: b, open: c, goals: d },
            Prim::Within => Op::Within { to, way: a, by_routes, start: b, open: c, limit: d },
            Prim::Visits => Op::Visits { to, players: a, latest: b },
            _ => unreachable!("{prim:?} is a test or a list"),
        };
        self.out.emit_at(op, span);
        Operand::Reg(to)
    }

    /// The lowest-numbered card of each face.
    fn kinds(&mut self, cards: &Expr) -> Operand {
        let (world, width) = (&self.model.world, self.layout.widths.cards);
        let copies = self.folder.copies_by_card();
        let ends = |end: fn(Bits) -> Option<usize>| copies.iter().filter_map(|all| end(all.set())).collect::<Bits>();
        let is_unbroken = |card: CardId| {
            card.index() == 0
                || copies[card.index()].set().first() == Some(card.index())
                || copies[card.index()] == copies[card.index() - 1]
        };
        if self.passes.masks && world.cards.keys().all(is_unbroken) {
            let [starts, ends] = [ends(Bits::first), ends(|all| all.iter().last())].map(|set| self.out.constant(set));
            let cards = self.value_reg(cards);
            return self.out.produce(Type::CARDS, |to| Op::Kinds { to, cards, starts, ends });
        }
        // Takes the first card, strikes out its copies, and so on.
        let [set, left, same] = [(); 3].map(|()| self.out.temporary(Type::CARDS));
        let (card, table) = (self.out.temporary(Type::CARD), self.out.table(&copies, Type::CARDS));
        self.value_into(left, cards);
        self.out.set(set, Value::EMPTY, Type::CARDS);
        let (again, done) = (self.out.here(), self.out.label());
        self.out.emit(Op::First { to: card, rest: same, set: left, target: done, width });
        self.out.emit(Op::Insert { set, member: card, width });
        self.out.emit(Op::TableSet { to: same, index: card, table, width });
        self.out.emit(Op::Minus { to: left, a: left, b: same, width });
        self.out.jump(again);
        self.out.place(done);
        Operand::Reg(set)
    }

    /// The cells that some cards top, if those are all the copies of a few faces.
    fn topped_by_faces(&mut self, cards: Bits) -> Option<Operand> {
        const MOST_FACES: usize = 4;
        let copies = self.folder.copies_by_card();
        let is_whole = cards.iter().all(|card| (copies[card].set() - cards).is_empty());
        let firsts: Bits = cards.iter().filter_map(|card| copies[card].set().first()).collect();
        if !(self.passes.masks && is_whole && (1..=MOST_FACES).contains(&firsts.len()))
            || self.layout.cells_by_face.is_none()
        {
            return None;
        }
        self.layout.keeps_cells_by_face = true;
        let width = self.layout.widths.cells;
        let sets: Vec<Reg> = firsts.iter().filter_map(|card| self.layout.topped_like(card)).collect();
        let union = sets.into_iter().reduce(|a, b| {
            let to = self.out.temporary(Type::CELLS);
            self.out.emit(Op::Or { to, a, b, width });
            to
        });
        union.map(Operand::Reg)
    }

    /// A look-up by pattern and cell, or by pattern and facing.
    fn grid(&mut self, prim: Prim, to: Reg, row: Reg, column: Reg) -> Op<Label> {
        let (board, patterns) = (&self.model.world.board, &self.model.world.patterns);
        let columns = if prim == Prim::Around { board.size() } else { 4 };
        let table = self.grids.get(&prim).copied().unwrap_or_else(|| {
            let cells = |pattern: &[_], column| {
                if prim == Prim::Around { board.around(column, pattern) } else { board.overshooting(pattern, column) }
            };
            let sets: Vec<Value> = patterns
                .iter()
                .flat_map(|pattern| (0..columns).map(move |column| cells(pattern, column).into()))
                .collect();
            self.out.table(&sets, Type::CELLS)
        });
        self.grids.insert(prim, table);
        Op::Grid { to, row, column, columns: columns as u16, table }
    }
}

/// Whether a set can hold numbers that are no thing of its kind.
fn may_hold_strangers(set: &Expr) -> bool {
    matches!(set.node, Node::Call(Prim::Shift, _))
}
