//! Asking for moves, and carrying them out.

use std::mem::replace;

use super::statements::Flow;
use super::{Frame, Halt, Interpreter, Move, Run};
use crate::limits;
use crate::model::rules::{Action, Ask, Choice, Choose, Trigger};
use crate::model::world::CANCELLED;
use crate::model::{PlayerId, Value};

impl Interpreter<'_> {
    /// All who are asked choose from the same position, and then their moves happen. Both go in seat order.
    pub(super) fn ask(&mut self, ask: &Ask, frame: &mut Frame) -> Run<Flow> {
        // An ask that is not `at once` is of one player.
        let Ask { who, actions, may_pass, at_once: _, otherwise } = ask;
        let mut chosen = Vec::new();
        for player in self.eval(who, frame)?.members().players() {
            let moves = self.legal_moves(actions, *may_pass, player)?;
            let choice = match (moves.is_empty(), otherwise) {
                (true, None) => return Err(Halt::Stuck),
                (true, Some(_)) => Move::Pass,
                (false, _) => {
                    self.steps = 0;
                    self.chooser.decide(&self.position, player, &moves)?
                }
            };
            chosen.push((player, choice));
        }
        for (player, choice) in chosen {
            match (choice, otherwise) {
                (Move::Action(action, choices), _) => self.perform(action, &choices, &player.into())?,
                (Move::Pass, Some(body)) => return self.block(body, frame),
                (Move::Pass, None) => {}
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn choose(&mut self, choose: &Choose, frame: &mut Frame) -> Run<Flow> {
        let Choose { who, me, action, choices, may_pass, body, otherwise } = choose;
        let (player, mut moves) = (self.eval(who, frame)?, Vec::from_iter(may_pass.then_some(Move::Pass)));
        let mut inner = Frame { me: player.clone(), ..frame.clone() };
        inner.locals.insert(*me, player.clone());
        self.complete(*action, choices, &mut Vec::new(), &mut inner, &mut moves)?;
        moves.sort();
        moves.dedup();
        if !moves.is_empty() {
            self.steps = 0;
            if let Move::Action(_, values) = self.chooser.decide(&self.position, player.id(), &moves)? {
                inner.locals.extend(choices.iter().map(|choice| choice.local).zip(values));
                return self.block(body, &mut inner);
            }
        }
        self.block(otherwise, frame)
    }

    fn legal_moves(&mut self, actions: &[usize], may_pass: bool, player: PlayerId) -> Run<Vec<Move>> {
        let mut moves = Vec::from_iter(may_pass.then_some(Move::Pass));
        'actions: for &action in actions {
            let Action { me, conditions, choices, .. } = &self.model.actions[action];
            let mut frame = Frame::naming(*me, player.into());
            for condition in conditions {
                if !self.holds(condition, &frame)? {
                    continue 'actions;
                }
            }
            self.complete(action, choices, &mut Vec::new(), &mut frame, &mut moves)?;
        }
        // A list may give an option twice, which is still one move.
        moves.sort();
        moves.dedup();
        Ok(moves)
    }

    /// Adds every move of the action that begins with the choices `made`.
    fn complete(
        &mut self,
        action: usize,
        choices: &[Choice],
        made: &mut Vec<Value>,
        frame: &mut Frame,
        moves: &mut Vec<Move>,
    ) -> Run {
        let Some(choice) = choices.get(made.len()) else {
            moves.push(Move::Action(action, made.clone()));
            return if moves.len() > limits::LEGAL_MOVES { Err(Halt::TooManyMoves) } else { Ok(()) };
        };
        for option in self.eval(&choice.options, frame)?.into_items() {
            frame.locals.insert(choice.local, option.clone());
            made.push(option);
            self.complete(action, choices, made, frame, moves)?;
            made.pop();
        }
        Ok(())
    }

    pub(super) fn perform(&mut self, index: usize, values: &[Value], me: &Value) -> Run {
        let actions = &self.model.actions;
        let Action { me: name, choices, body, timings, name: _, span: _, conditions: _, prompt: _, is_secret: _ } =
            &actions[index];
        self.under_way.push(index);

        // The flag is this action's only while its `before` effects run, so a reply's body cancels what it answers.
        let outer = replace(self.built_in(CANCELLED), false.into());
        self.raise(&|trigger| matches!(trigger, Trigger::Before(heard) if heard.contains(&index)), values, me)?;
        let is_cancelled = replace(self.built_in(CANCELLED), outer).is_true();

        if !is_cancelled {
            let mut frame = Frame::naming(*name, me.clone());
            frame.locals.extend(choices.iter().map(|choice| choice.local).zip(values.iter().cloned()));
            self.block(body, &mut frame)?;
            self.raise(&|trigger| matches!(trigger, Trigger::After(heard) if heard.contains(&index)), values, me)?;
        }

        for timing in timings {
            let interrupted = &self.under_way[..self.under_way.len() - 1];
            if !interrupted.iter().any(|&other| actions[other].timings.contains(timing)) {
                self.run_timing(*timing, me)?;
            }
        }
        self.under_way.pop();
        Ok(())
    }
}
