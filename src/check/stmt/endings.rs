//! Statements that end the game, for everyone or for one player.

use std::collections::{HashMap, HashSet};

use super::StmtChecker;
use crate::check::builtins::BuiltIn;
use crate::model::world::NEXT_PLAYER;
use crate::model::{Block, Expr, Fold, Kind, PlayerId, Stmt, StmtKind, Type, World};
use crate::source::{Edition, Span};
use crate::syntax::ast::{self, Name};

/// The reasons that the game can end for.
#[derive(Default)]
pub struct Endings {
    numbers: HashMap<String, usize>,
    pub winning: HashSet<usize>,
    pub knockouts: HashSet<usize>,
}

impl Endings {
    fn number(&mut self, reason: &Name) -> usize {
        let next = self.count();
        *self.numbers.entry(reason.text.clone()).or_insert(next)
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    pub fn truncate(&mut self, count: usize) {
        self.numbers.retain(|_, number| *number < count);
        self.winning.retain(|number| *number < count);
        self.knockouts.retain(|number| *number < count);
    }

    pub fn reasons(&self) -> Vec<String> {
        let mut reasons = vec![String::new(); self.count()];
        self.numbers.iter().for_each(|(reason, &number)| reasons[number].clone_from(reason));
        reasons
    }
}

impl StmtChecker<'_, '_> {
    pub fn win(&mut self, winners: &ast::Expr, reason: &Name) -> StmtKind {
        let ending = self.endings.number(reason);
        self.endings.winning.insert(ending);
        StmtKind::End { winners: self.expr.typed(winners, Type::PLAYERS), ending, is_loss: false }
    }

    pub fn lose(&mut self, losers: &ast::Expr, reason: &Name, span: Span) -> StmtKind {
        let (losers, everyone) = (self.expr.typed(losers, Type::PLAYERS), self.expr.env.every(Kind::Player, span));
        let winners = match self.expr.env.out(span) {
            Some(out) => self.with_teammates(everyone.minus(out).minus(losers.clone())).minus(losers),
            None => everyone.minus(losers),
        };
        let (world, edition) = (&self.expr.env.world, self.expr.env.bundle.sources.edition);
        let is_loss = world.sides() == 1 && world.players.len() > 1 && edition != Edition::First;
        StmtKind::End { winners, ending: self.endings.number(reason), is_loss }
    }

    pub fn end_without_winners(&mut self, reason: &Name, is_loss: bool, span: Span) -> StmtKind {
        StmtKind::End { winners: Expr::nothing(Type::PLAYERS, span), ending: self.endings.number(reason), is_loss }
    }

    fn with_teammates(&mut self, players: Expr) -> Expr {
        let (span, side) = (players.span, |world: &World, player: PlayerId| world.side_of(player));
        let (local, player) = self.expr.env.new_local("player", Type::PLAYER, false, span);
        let side = self.expr.env.tabled(Kind::Player, player, Type::PLAYERS, span, side);
        Expr::each(Fold::Gather, local, players, side, Type::PLAYERS, span)
    }

    /// The last side with anyone left wins. Where all are on one side, they lose when nobody is left.
    pub fn knock_out(&mut self, players: &ast::Expr, reason: &Name, span: Span) -> Block {
        let (players, mut block) = (self.expr.typed(players, Type::PLAYERS), Block::new());
        let Some(out) = self.expr.env.bookkeeping.out else { return block };
        let players = self.keep("players", self.expr.env.still_in(players), &mut block);
        block.push(self.update(out, span, |out| out.plus(players.clone())));
        let texts = vec![String::new(), format!(" is out: {}", reason.text)];
        block.push(self.for_each_of(players, span, |_, player| StmtKind::Say {
            texts,
            values: vec![player],
            to: None,
        }));
        let left = self.keep("left", self.expr.env.still_in(self.expr.env.every(Kind::Player, span)), &mut block);
        let (is_loss, winners) = (self.expr.env.world.sides() == 1, self.with_teammates(left.clone()));
        let is_over = match is_loss {
            true => left.has_no_members(),
            false => {
                let rivals = self.expr.of_player(BuiltIn::Opponents, left.clone().first(), span);
                left.has_no_members().or(rivals.has_no_members().guarded())
            }
        };
        let ending = self.endings.number(reason);
        self.endings.knockouts.insert(ending);
        let end = StmtKind::End { winners, ending, is_loss };
        block.push(Stmt::when(is_over, vec![end.at(span)], span));
        block
    }

    /// A turn, for the next player who is not out.
    pub fn take_turn(&mut self, span: Span) -> Block {
        let next = self.expr.env.variable(NEXT_PLAYER, None, span);
        let skip = self.expr.env.out(span).map(|out| {
            let left = self.expr.of_player(BuiltIn::Left, next.clone(), span);
            Stmt::when(out.has(next), vec![self.update(NEXT_PLAYER, span, |_| left)], span)
        });
        skip.into_iter().chain([StmtKind::TakeTurn.at(span)]).collect()
    }
}
