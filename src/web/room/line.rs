//! A line of play: one game at the table, with what it takes to play it again under edited rules.

use std::sync::Arc;

use super::switches::{stated, what_is_left};
use crate::bits::Bits;
use crate::diagnostic::{Diagnostic, Problems, counted};
use crate::engine::Outcome;
use crate::game::{Options, Rules};
use crate::session::Session;

#[derive(Clone)]
pub struct Line {
    pub session: Session,
    /// Which game of the seed it is.
    pub number: u64,
    /// The switches as they were chosen. An edit can take one away, and the next bring it back.
    pub switches: Options,
    /// Those that it was built from, which an edit may since have replaced.
    pub rules: Arc<Rules>,
    /// The numbers of the moves that people made, whoever has their seats now.
    by_people: Vec<usize>,
    /// Where it parts from the line that was left last, if an edit cut that one short.
    pub cut: Option<Cut>,
}

#[derive(Clone)]
pub struct Cut {
    pub moves_kept: usize,
    /// It names no move, since a move's text can be a secret.
    pub why: String,
}

impl Line {
    pub fn new(session: Session, rules: Arc<Rules>, number: u64, people: Bits) -> Self {
        let is_by_person = |&at: &usize| session.steps()[at].player.is_some_and(|mover| people.contains(mover));
        let by_people = (1..=session.moves_made()).filter(is_by_person).collect();
        Self { switches: stated(&rules, &session), session, number, rules, by_people, cut: None }
    }

    /// Makes a person's move.
    pub fn play(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.session.play(text)?;
        self.by_people.push(self.session.moves_made());
        Ok(())
    }

    /// Takes back all but the first so many moves.
    pub fn go_to(&mut self, moves: usize) {
        self.session.go_to(moves);
        self.by_people.retain(|&at| at <= moves);
    }

    /// Deals the same game under other rules, and makes its moves again until those rules cut it short.
    pub fn replayed(&self, rules: &Arc<Rules>, seed: u64) -> Result<(Self, Option<Cut>), Problems> {
        let (options, limits) = (what_is_left(rules, &self.switches), self.session.instance().limits());
        let mut session = Session::start(&rules.build(&options)?, &options, limits, seed, self.number)?;
        let steps = self.session.steps()[1..].iter();
        let kept =
            steps.take_while(|step| session.to_move() == step.player && session.play(&step.text).is_ok()).count();
        let mut line = Self { session, rules: rules.clone(), ..self.clone() };
        line.go_to(kept);
        let lost = self.session.moves_made() - kept;
        let at = if kept == 0 { "the set-up".to_string() } else { format!("move {kept}") };
        let what = match line.session.instance().outcome() {
            _ if lost == 0 && (line.session.failure().is_none() || self.session.failure().is_some()) => {
                return Ok((line, None));
            }
            Some(Outcome::Failed(_)) => format!("They fail at {at}"),
            Some(_) => format!("They end the game at {at}"),
            None => format!("They do not allow move {}", kept + 1),
        };
        let back = if lost == 0 { String::new() } else { format!(", so the game goes back {}", counted(lost, "move")) };
        let why = format!("The rules are reloaded. {what}{back}. Mend the file, or Undo, for the game as it was.");
        Ok((line, Some(Cut { moves_kept: kept, why })))
    }

    pub fn with_cut(self, cut: Option<Cut>) -> Self {
        Self { cut, ..self }
    }

    pub fn has_a_person_moved(&self) -> bool {
        !self.by_people.is_empty()
    }

    /// Its cut, for as long as no person has played on from there. Until then the line that was left is the real game.
    pub fn pending_cut(&self) -> Option<&Cut> {
        self.cut.as_ref().filter(|cut| self.by_people.iter().all(|&at| at <= cut.moves_kept))
    }
}
