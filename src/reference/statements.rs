//! Statements, and the course of a game.

use super::{Frame, Halt, Interpreter, Run};
use crate::model::eval::Fault;
use crate::model::world::{ACTIVE, NEXT_PLAYER, TURN_NUMBER};
use crate::model::{Block, CardId, Expr, NONE, Node, Prim, Stmt, StmtKind, Type, Value, fingerprint};

/// What follows a statement.
#[derive(PartialEq)]
pub enum Flow {
    Next,
    LeaveLoop,
}

impl Interpreter<'_> {
    pub(super) fn block(&mut self, block: &Block, frame: &mut Frame) -> Run<Flow> {
        for statement in block {
            if self.statement(statement, frame)? == Flow::LeaveLoop {
                return Ok(Flow::LeaveLoop);
            }
        }
        Ok(Flow::Next)
    }

    /// Every kind and every field is named here, so that nothing can join the model without a meaning.
    fn statement(&mut self, statement: &Stmt, frame: &mut Frame) -> Run<Flow> {
        match &statement.kind {
            StmtKind::Step(_, body) | StmtKind::Version(_, body) => return self.block(body, frame),
            StmtKind::Let(local, value) => {
                let value = self.eval(value, frame)?;
                frame.locals.insert(*local, value);
            }
            StmtKind::Pick(local, things) => {
                let picked = self.pick(things, frame)?;
                frame.locals.insert(*local, picked);
            }
            StmtKind::Assign { variable, index, value } => {
                let index = match index {
                    Some(index) => self.eval(index, frame)?.index(),
                    None => 0,
                };
                self.position.variables[*variable][index] = self.eval(value, frame)?;
            }
            StmtKind::SetOwner { card, owner } => {
                let (card, owner) = (self.eval(card, frame)?, self.eval(owner, frame)?);
                self.position.owners[card.id::<CardId>()] = (owner.one() != NONE).then(|| owner.id());
            }
            StmtKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition, frame)? { then } else { otherwise };
                return self.block(chosen, frame);
            }
            StmtKind::While(condition, body) => {
                while self.holds(condition, frame)? && self.block(body, frame)? == Flow::Next {
                    self.spend(1)?;
                }
            }
            StmtKind::For(local, things, body) => {
                for thing in self.fixed(things, frame)? {
                    frame.locals.insert(*local, thing);
                    if self.block(body, frame)? == Flow::LeaveLoop {
                        break;
                    }
                    self.spend(1)?;
                }
            }
            StmtKind::Stop => return Ok(Flow::LeaveLoop),
            StmtKind::Put { cards, place, under, face_up } => {
                let (cards, place) = (self.eval(cards, frame)?.members(), self.place(place, frame)?);
                self.put(cards, place, *under, *face_up, &frame.me)?;
            }
            StmtKind::Deal { count, from, to, face_up } => {
                let (count, from) = (self.eval(count, frame)?.one(), self.eval(from, frame)?.id());
                let to = self.place(to, frame)?;
                self.deal(count, from, to, *face_up, &frame.me)?;
            }
            StmtKind::Turn { cards, face_up } => {
                let cards = self.eval(cards, frame)?.members();
                self.turn_cards(cards, *face_up, &frame.me)?;
            }
            StmtKind::Shuffle(zone) => {
                let zone = self.eval(zone, frame)?.id();
                self.shuffle(zone)?;
            }
            // These change only what players know, but their formulas can fail.
            StmtKind::Show { .. } | StmtKind::Reveal { .. } | StmtKind::Hint { .. } => {
                statement.parts().0.into_iter().try_for_each(|formula| self.eval(formula, frame).map(drop))?;
            }
            StmtKind::Say { values, to, .. } => {
                to.iter().try_for_each(|to| self.eval(to, frame).map(drop))?;
                for value in values {
                    match self.eval(value, frame) {
                        Ok(_) | Err(Halt::Failed(Fault::Missing)) => {}
                        Err(halt) => return Err(halt),
                    }
                }
            }
            StmtKind::Ask(ask) => return self.ask(ask, frame),
            StmtKind::Announce(event, values) => {
                let values: Vec<Value> = values.iter().map(|value| self.eval(value, frame)).collect::<Run<_>>()?;
                self.announce(&[*event], &values, &frame.me)?;
            }
            StmtKind::Throw(local, die) => {
                let face = self.chooser.throw(&self.model.world.dice[*die])?;
                frame.locals.insert(*local, face);
            }
            StmtKind::Choose(choose) => return self.choose(choose, frame),
            StmtKind::Run(effect, values) => {
                let values = values.iter().map(|value| self.eval(value, frame)).collect::<Run<_>>()?;
                self.set_off(*effect, values)?;
            }
            StmtKind::Resume(effect, card) => {
                let card = self.eval(card, frame)?;
                self.resume(*effect, &card)?;
            }
            // Only a trace has these.
            StmtKind::Declined(_, _) => {}
            StmtKind::Fail(fault) => return Err(Halt::Failed(*fault)),
            &StmtKind::End { ref winners, ending, is_loss } => {
                return Err(Halt::Ended { winners: self.eval(winners, frame)?.set(), ending, is_loss });
            }
            StmtKind::TakeTurn => self.take_turn()?,
            StmtKind::Remember => {
                let (active, now) =
                    (self.built_in(ACTIVE).id(), fingerprint::public(&self.model.world, &self.position));
                self.position.past.push(fingerprint::visit(now, active));
            }
        }
        Ok(Flow::Next)
    }

    /// The things of a `for`, as they are before its first round. Cards go as they lie.
    fn fixed(&mut self, things: &Expr, frame: &Frame) -> Run<Box<dyn Iterator<Item = Value>>> {
        if let Some((least, most)) = self.ends_of_range(things, frame)? {
            return Ok(Box::new((least..=most).map(Value::One)));
        }
        let value = self.eval(things, frame)?;
        let things = match things.ty {
            Type::CARDS => self.position.in_order(value.set()).map(Value::from).collect(),
            _ => value.into_items(),
        };
        Ok(Box::new(things.into_iter()))
    }

    /// A range can be far too long to list, and a loop or a roll needs only its ends.
    fn ends_of_range(&mut self, things: &Expr, frame: &Frame) -> Run<Option<(i64, i64)>> {
        let Node::Call(Prim::Range, ends) = &things.node else { return Ok(None) };
        Ok(Some((self.eval(&ends[0], frame)?.one(), self.eval(&ends[1], frame)?.one())))
    }

    /// A pick from a range is a roll, and one from any other list is a roll for a place in it.
    fn pick(&mut self, things: &Expr, frame: &Frame) -> Run<Value> {
        const NOTHING: Halt = Halt::Failed(Fault::Missing);
        if let Some((least, most)) = self.ends_of_range(things, frame)? {
            return if least > most { Err(NOTHING) } else { self.chooser.roll(least..=most).map(Value::One) };
        }
        let members = self.eval(things, frame)?.into_items();
        match things.ty {
            _ if members.is_empty() => Err(NOTHING),
            Type::Set(kind) => self.chooser.pick(Type::One(kind), &members),
            _ => Ok(members[self.chooser.roll(1..=members.len() as i64)? as usize - 1].clone()),
        }
    }

    fn take_turn(&mut self) -> Run {
        let (player, begun) = (self.built_in(NEXT_PLAYER).index(), self.built_in(TURN_NUMBER).one());
        if begun >= self.max_turns {
            return Err(Halt::Unfinished);
        }
        let (turn, left) = (&self.model.turn, (player + 1) % self.model.world.players.len());
        *self.built_in(TURN_NUMBER) = Value::One(begun + 1);
        *self.built_in(ACTIVE) = player.into();
        *self.built_in(NEXT_PLAYER) = left.into();
        self.block(&turn.body, &mut Frame::naming(turn.me, player.into())).map(drop)
    }
}
