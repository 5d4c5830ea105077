//! Errors that rules make during play.

use crate::bytecode::program::{Program, Rule};
use crate::diagnostic::{Diagnostic, listed};
use crate::limits;
use crate::model::eval::Fault;
use crate::model::rules::EffectKind;
use crate::model::world::Face;
use crate::model::{CardId, Model, World};
use crate::source::{Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub cause: Cause,
    pub site: u32,
    /// In an endless chain, one copy of each card whose rules kept firing.
    pub culprits: [Option<CardId>; 8],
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
            Rule::Effect(effect) if model.effects[effect].kind == EffectKind::Internal => {
                model.effects[effect].name.clone()
            }
            Rule::Effect(effect) => format!("the effect `{}`", model.effects[effect].name),
            Rule::Timing(timing) => format!("the timing after each {}", model.timings[timing]),
            Rule::Strategy(strategy) => format!("the strategy `{}`", model.strategies[strategy].name),
        }
    }
}

impl Failure {
    /// Whether the rule went on until a limit stopped it.
    pub fn is_runaway(self) -> bool {
        matches!(
            self.cause,
            Cause::Formula(Fault::OutOfSteps | Fault::EndlessRun) | Cause::TooMuchWaiting | Cause::TooManyMoves
        )
    }

    /// For someone who may not know every card. In a game that hides any, it names none, nor the rule of one.
    pub fn explain_to_a_player(self, program: &Program, sources: &Sources) -> Diagnostic {
        let (model, site) = (&program.model, &program.sites[self.site as usize]);
        if !model.hides_cards() {
            return self.explain(program, sources);
        }
        let is_of_a_card = matches!(site.rule, Rule::Effect(effect) if model.effects[effect].kind != EffectKind::Plain);
        let error = Self { culprits: Default::default(), ..self }.explain(program, sources);
        match is_of_a_card {
            true => Diagnostic::unplaced("a card's own rule could not go on, and to say whose could give it away"),
            false => Diagnostic { hints: Vec::new(), ..error },
        }
    }

    pub fn explain(self, program: &Program, sources: &Sources) -> Diagnostic {
        let site = &program.sites[self.site as usize];
        let rule = site.rule.describe(&program.model);
        let error = |message: String| Diagnostic::error(site.span, message);
        let formula = sources.text(site.span).lines().next().unwrap_or_default();
        let endless = "a loop needs a condition that turns false, and effects that trigger each other must run out";
        match self.cause {
            _ if self.culprits[0].is_some() => self.endless_chain(&program.model, site.span),
            Cause::Formula(fault @ Fault::NoSpares) => error(format!("in {rule}, {}", fault.explain(formula)))
                .hint("`put CARD away` gives a card back to the spares, if it lies face up")
                .hint(match program.model.world.find_face(formula) {
                    Some(_) => format!("for more of them, write `card {formula} {{ spares = 50 }}`"),
                    None => format!("for more of a card that `{formula}` can be, write `card NAME {{ spares = 50 }}`"),
                }),
            Cause::Formula(Fault::EndlessRun) => {
                error(format!("in {rule}, `most` has found over {} moves in a row", limits::TRIAL_DEPTH))
                    .hint("each move must use something up; or else say when to stop looking, as in `most(move, 4)`")
            }
            Cause::Formula(Fault::OutOfSteps) => error(format!("{rule} does not stop"))
                .label(format!("still going after more than {} steps without a decision", limits::STEPS_PER_MOVE))
                .hint(if program.model.runs.is_empty() { endless } else { "`most` may have too many moves to go through, and a limit stops it sooner: `most(move, 4)`; or else a loop has no end" }),
            Cause::TooMuchWaiting => {
                error(format!("{rule} does not stop")).label("ever more effects or replies are waiting").hint(endless)
            }
            Cause::Formula(fault @ Fault::Missing) => error(format!("in {rule}, {}", fault.explain(formula))).hint(
                blanks(&program.model.world, formula).unwrap_or_else(|| {
                    "test for it first, as in `if any(...)`, or give a fallback with `otherwise`".to_string()
                }),
            ),
            Cause::Formula(fault) => error(format!("in {rule}, {}", fault.explain(formula))),
            Cause::TooManyMoves => error(format!("{rule} gives more than {} legal moves", limits::LEGAL_MOVES))
                .hint("let the player choose in several smaller moves"),
            Cause::NoResult => error("the order of play ran out before the game had a result".to_string())
                .hint("end it with `win`, `lose` or `draw`"),
        }
    }

    fn endless_chain(self, model: &Model, stopped_at: Span) -> Diagnostic {
        let names: Vec<&str> = self.culprits.iter().flatten().map(|&card| model.world.card_name(card)).collect();
        let whom = if names.len() == 1 { "themselves" } else { "each other" };
        let message = format!("the rules of {} set {whom} off without end", listed(&names, "and"));
        let is_theirs = |name: &str| name.split_once('.').is_some_and(|(card, _)| names.contains(&card));
        let rules = model.effects.iter().filter(|effect| effect.is_of_a_card() && is_theirs(&effect.name));
        let mut error = Diagnostic::error(stopped_at, message).label("it was stopped here");
        error.labels.extend(rules.map(|rule| (rule.span, format!("this is `{}`", rule.name))));
        error.hint("give one of them a `where` that the chain must come to fail")
    }
}

/// If the formula reads a property that some cards lack, a hint that names them.
fn blanks(world: &World, formula: &str) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let name = if formula.ends_with(')') { formula.split('(').next()? } else { formula.rsplit('.').next()? };
    let property = world.properties.iter().position(|property| property.name == name)?;
    let has = |face: &Face, property: usize| face.value_of(property).is_some();
    // A card with a property that is foreign to this table comes from another.
    let in_table = |other: usize| world.faces.iter().any(|face| has(face, property) && has(face, other));
    let is_blank = |face: &&Face| !has(face, property) && face.values.iter().all(|value| in_table(value.0));
    let is_held = |index: &usize| world.cards.iter().any(|card| card.face == *index);
    let faces = (0..world.faces.len()).filter(is_held).map(|index| &world.faces[index]);
    let mut cards: Vec<&str> = faces.filter(is_blank).map(|face| face.spellings[0].as_str()).collect();
    if cards.len() > MOST_NAMED {
        cards.splice(MOST_NAMED - 1.., ["others"]);
    }
    let (verb, fallback) =
        (if cards.len() == 1 { "has" } else { "have" }, if world.properties[property].numeric { "0" } else { "..." });
    (!cards.is_empty()).then(|| {
        format!(
            "{} {verb} no `{name}`: fill in the blank, or write `({formula} otherwise {fallback})`",
            listed(&cards, "and")
        )
    })
}
