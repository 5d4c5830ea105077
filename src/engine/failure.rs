//! Errors that rules make during play.

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::lower::program::{Program, Rule};
use crate::model::Model;
use crate::model::eval::Fault;
use crate::source::Sources;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub cause: Cause,
    pub site: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Formula(Fault),
    TooMuchWaiting,
    TooManyMoves,
    NoResult,
}

impl Rule {
    pub fn describe(self, model: &Model) -> String {
        match self {
            Rule::Setup => "the set-up".to_string(),
            Rule::Play => "the order of play".to_string(),
            Rule::Turn => "the turn".to_string(),
            Rule::Action(action) => format!("the action `{}`", model.actions[action].name),
            Rule::Effect(effect) => format!("the effect `{}`", model.effects[effect].name),
            Rule::Timing(timing) => format!("the timing after each {}", model.timings[timing]),
        }
    }
}

impl Failure {
    /// Whether the rule went on until a limit stopped it.
    pub fn is_runaway(self) -> bool {
        matches!(self.cause, Cause::Formula(Fault::OutOfSteps) | Cause::TooMuchWaiting | Cause::TooManyMoves)
    }

    pub fn explain(self, program: &Program, sources: &Sources) -> Diagnostic {
        let site = &program.sites[self.site as usize];
        let rule = site.rule.describe(&program.model);
        let error = |message: String| Diagnostic::error(site.span, message);
        let formula = sources.text(site.span).lines().next().unwrap_or_default();
        let endless = "a loop needs a condition that turns false, and effects that trigger each other must run out";
        match self.cause {
            Cause::Formula(Fault::OutOfSteps) => error(format!("{rule} does not stop"))
                .label(format!("still going after more than {} steps without a decision", limits::STEPS_PER_MOVE))
                .hint(endless),
            Cause::TooMuchWaiting => {
                error(format!("{rule} does not stop")).label("ever more effects or replies are waiting").hint(endless)
            }
            Cause::Formula(fault @ Fault::Missing) => error(format!("in {rule}, {}", fault.explain(formula)))
                .hint("test for it first, as in `if not empty(...)`, or give a fallback with `otherwise`"),
            Cause::Formula(fault) => error(format!("in {rule}, {}", fault.explain(formula))),
            Cause::TooManyMoves => error(format!("{rule} gives more than {} legal moves", limits::LEGAL_MOVES))
                .hint("let the player choose in several smaller moves"),
            Cause::NoResult => error("the order of play ran out before the game had a result".to_string())
                .hint("end it with `win`, `lose` or `draw`"),
        }
    }
}
