//! What the names in a rule stand for, at the point that is being lowered.

use std::collections::HashSet;
use std::ops::{Index, IndexMut};

use crate::bytecode::address::Reg;
use crate::bytecode::program::Taken;
use crate::model::{Expr, Local, Node, Prim, Value};

/// A value as the code will find it.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Const(Value),
    Reg(Reg),
}

const SPARES: usize = 2;

pub struct Scope {
    bindings: Vec<Option<Operand>>,
    /// The locals that name cards by where they lie, such as `let card = deck.top`.
    pub by_position: HashSet<Local>,
    /// Those that stand for what a player has chosen, or chance has picked.
    pub chosen: HashSet<Local>,
    /// Who is acting, for the effects of events raised here.
    pub me: Operand,
}

impl Scope {
    pub fn new(locals: usize) -> Self {
        Self {
            bindings: vec![None; locals + SPARES],
            by_position: HashSet::new(),
            chosen: HashSet::new(),
            me: Operand::Const(Value::NONE),
        }
    }

    /// Locals that no rule has: for a set that is gone through, and for a number.
    pub fn spares(&self) -> [Local; SPARES] {
        [1, 2].map(|back| Local(self.bindings.len() - back))
    }

    pub fn constant(&self, local: Local) -> Option<Value> {
        if let Some(Operand::Const(value)) = &self[local] { Some(value.clone()) } else { None }
    }

    pub fn how_taken(&self, cards: &Expr) -> Taken {
        if self.is_by_position(cards) {
            Taken::ByPosition
        } else if self.is_chosen(cards) {
            Taken::AsChosen
        } else {
            Taken::ByWhatTheyAre
        }
    }

    pub fn is_chosen(&self, cards: &Expr) -> bool {
        match &cards.node {
            Node::Call(Prim::Single | Prim::Union, parts) => parts.iter().all(|part| self.is_chosen(part)),
            Node::Require(inner) => self.is_chosen(inner),
            Node::Local(local) => self.chosen.contains(local),
            _ => false,
        }
    }

    /// Whether other players can tell which positions are taken without seeing any card.
    pub fn is_by_position(&self, cards: &Expr) -> bool {
        match &cards.node {
            Node::Call(Prim::Top(_) | Prim::Bottom(_) | Prim::CardsIn(_) | Prim::CardsInAll(_), _) => true,
            Node::Call(Prim::NthCard | Prim::Single, parts) => self.is_by_position(&parts[0]),
            Node::Call(Prim::Union, parts) => parts.iter().all(|part| self.is_by_position(part)),
            Node::Let(_, _, inner) | Node::Require(inner) => self.is_by_position(inner),
            Node::Local(local) => self.by_position.contains(local),
            _ => false,
        }
    }
}

impl Index<Local> for Scope {
    type Output = Option<Operand>;

    fn index(&self, local: Local) -> &Self::Output {
        &self.bindings[local.0]
    }
}

impl IndexMut<Local> for Scope {
    fn index_mut(&mut self, local: Local) -> &mut Self::Output {
        &mut self.bindings[local.0]
    }
}
