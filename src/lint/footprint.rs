//! What some statements may look at and change. It errs towards too much.

use std::collections::BTreeSet;

use crate::model::rules::{Effect, Trigger, any_statement};
use crate::model::{Area, Expr, Fold, Model, Node, Prim, Stmt, StmtKind, Type, Value, VariableId, ZoneId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// The cards there: which they are, their order and which way up they lie.
    Board,
    Zone(ZoneId),
    Owners,
    Variable(VariableId),
    Result,
}

type Parts = BTreeSet<Part>;

#[derive(Default)]
pub struct Footprint {
    reads: Parts,
    writes: Parts,
    /// Numbers that it only adds to or takes from, which comes out the same in any order.
    adds: Parts,
    /// A player's move may do anything.
    asks: bool,
}

impl Footprint {
    /// Includes the effects that they set off on the spot.
    pub fn of(model: &Model, statements: &[Stmt]) -> Self {
        let mut footprint = Self::default();
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![statements]);
        while let Some(statements) = waiting.pop() {
            any_statement(statements, &mut |statement| {
                footprint.add(model, statement);
                if let StmtKind::Run(effect, _) | StmtKind::Resume(effect, _) = statement.kind {
                    waiting.extend(seen.insert(effect).then_some(&model.effects[effect].body[..]));
                }
                for event in model.events_of(statement) {
                    for (index, listener) in model.effects.iter().enumerate() {
                        if listener.trigger == Trigger::Event(event) && seen.insert(index) {
                            footprint.read(model, &listener.condition);
                            waiting.extend(listener.phase.is_none().then_some(&listener.body[..]));
                        }
                    }
                }
                false
            });
        }
        footprint
    }

    /// One that runs on the spot tests its condition only when its turn comes.
    pub fn of_effect(model: &Model, effect: &Effect) -> Self {
        let mut footprint = Self::of(model, &effect.body);
        if effect.phase.is_none() {
            footprint.read(model, &effect.condition);
        }
        footprint
    }

    pub fn can_end_the_game(&self) -> bool {
        self.writes.contains(&Part::Result)
    }

    /// What makes the order of the two matter, in words.
    pub fn conflict(&self, other: &Self, model: &Model) -> Option<String> {
        let disturbed = |a: &Self, b: &Self| {
            let overwritten =
                a.writes.iter().find(|part| [&b.reads, &b.writes, &b.adds].iter().any(|set| set.contains(part)));
            overwritten.or_else(|| a.adds.intersection(&b.reads).next()).copied()
        };
        let changes = |one: &Self| one.asks || !one.writes.is_empty() || !one.adds.is_empty();
        let part = match disturbed(self, other).or_else(|| disturbed(other, self)) {
            Some(Part::Result) => return Some("each can end the game".to_string()),
            Some(Part::Board) => "the cards on the board".to_string(),
            Some(Part::Zone(zone)) => format!("the cards in `{}`", model.world.zones[zone].name),
            Some(Part::Owners) => "who owns a card".to_string(),
            Some(Part::Variable(variable)) => format!("`{}`", model.world.variables[variable].name),
            None => {
                let asks = (self.asks && changes(other)) || (other.asks && changes(self));
                return asks.then(|| "one asks for a move, and the other changes the position".to_string());
            }
        };
        Some(format!("one changes {part}, which the other also uses"))
    }

    fn add(&mut self, model: &Model, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Assign { variable, index, value } => match increment(*variable, value) {
                Some(amount) => {
                    self.adds.insert(Part::Variable(*variable));
                    return index.iter().chain([amount]).for_each(|formula| self.read(model, formula));
                }
                None => _ = self.writes.insert(Part::Variable(*variable)),
            },
            StmtKind::SetOwner { .. } => _ = self.writes.insert(Part::Owners),
            StmtKind::Put { cards, place, .. } => {
                self.writes.extend(homes(model, cards).into_iter().chain(places(model, place)))
            }
            StmtKind::Deal { from, to, .. } => {
                let sources = places(model, from);
                let refills = sources.iter().filter_map(|part| match part {
                    Part::Zone(zone) => model.world.zones[*zone].refills_from.map(Part::Zone),
                    _ => None,
                });
                self.writes.extend(refills.chain(sources.iter().copied()).chain(places(model, to)));
            }
            StmtKind::Turn { cards, .. } => self.writes.extend(homes(model, cards)),
            StmtKind::Shuffle(zone) => self.writes.extend(places(model, zone)),
            StmtKind::End { .. } => _ = self.writes.insert(Part::Result),
            StmtKind::Ask(_) | StmtKind::Choose(_) => self.asks = true,
            // Narration changes nothing in the game.
            StmtKind::Say { .. } => return,
            _ => {}
        }
        statement.parts().0.into_iter().for_each(|formula| self.read(model, formula));
    }

    fn read(&mut self, model: &Model, formula: &Expr) {
        formula.any(&mut |part| {
            match &part.node {
                Node::Variable(variable, _) => self.reads.extend([Part::Variable(*variable)]),
                Node::Call(Prim::CardsIn(_) | Prim::CardsInAll(_) | Prim::Top(_) | Prim::Bottom(_), place) => {
                    self.reads.extend(places(model, &place[0]))
                }
                Node::Call(Prim::PlaceOf(Area::Cell) | Prim::Topped, _) => self.reads.extend([Part::Board]),
                Node::Call(Prim::PlaceOf(Area::Zone) | Prim::Above | Prim::NthCard, cards) => {
                    self.reads.extend(homes(model, &cards[0]))
                }
                Node::Call(Prim::Contains, test) if matches!(test[0].node, Node::Call(Prim::FaceUp, _)) => {
                    self.reads.extend(homes(model, &test[1]))
                }
                Node::Call(Prim::Owner | Prim::OwnedCards, _) => self.reads.extend([Part::Owners]),
                Node::Call(Prim::OwnedCells, _) => self.reads.extend([Part::Owners, Part::Board]),
                Node::Call(Prim::Try(_) | Prim::Most(_) | Prim::Visits, _) => {
                    let (zones, variables) = (model.world.zones.keys(), model.world.variables.keys());
                    self.reads.extend(zones.map(Part::Zone).chain(variables.map(Part::Variable)));
                    self.reads.extend([Part::Owners, Part::Board]);
                }
                _ => {}
            }
            false
        });
    }
}

/// The amount in `variable += amount` or `variable -= amount`.
fn increment(variable: VariableId, value: &Expr) -> Option<&Expr> {
    let Node::Call(Prim::Add | Prim::Subtract, terms) = &value.node else { return None };
    matches!(terms[0].node, Node::Variable(same, _) if same == variable).then(|| &terms[1])
}

/// The places that a formula for cells or zones may name.
fn places(model: &Model, place: &Expr) -> Parts {
    let zones = |value: &Value| match value {
        Value::Set(zones) => zones.iter().collect(),
        Value::One(zone) => usize::try_from(*zone).into_iter().collect(),
        Value::List(_) => Vec::new(),
    };
    match &place.node {
        _ if matches!(place.ty, Type::CELL | Type::CELLS) => Parts::from([Part::Board]),
        Node::Const(value) => zones(value).into_iter().map(ZoneId::new).map(Part::Zone).collect(),
        Node::Lookup(table, _) => table.iter().flat_map(zones).map(ZoneId::new).map(Part::Zone).collect(),
        Node::Require(inner) => places(model, inner),
        _ => model.world.zones.keys().map(Part::Zone).collect(),
    }
}

/// The places where the cards of a formula may lie.
fn homes(model: &Model, cards: &Expr) -> Parts {
    match &cards.node {
        Node::Call(Prim::CardsIn(_) | Prim::CardsInAll(_) | Prim::Top(_) | Prim::Bottom(_), place) => {
            places(model, &place[0])
        }
        Node::Require(inner) | Node::Let(_, _, inner) | Node::Each(Fold::Filter, _, inner, _) => homes(model, inner),
        _ => {
            let board = (!model.world.board.cells.is_empty()).then_some(Part::Board);
            model.world.zones.keys().map(Part::Zone).chain(board).collect()
        }
    }
}
