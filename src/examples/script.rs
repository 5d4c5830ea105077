//! Chance in an example: picks come out as its `chance` lines say, and otherwise at random.

use std::collections::VecDeque;

use crate::diagnostic::Diagnostic;
use crate::engine::{Chance, GameInstance, Rng, Status};
use crate::source::Span;

const MOST_SHUFFLES_BEFORE_A_PICK: usize = 1_000;

pub struct Scripted<'a> {
    rng: Option<Rng>,
    coming: VecDeque<(&'a str, Span)>,
    /// The game made a pick before its first choice, and the example did not say how it came out.
    opened_at_random: bool,
}

impl<'a> Scripted<'a> {
    /// For a game with no generator of its own, which waits at each chance event.
    pub fn new(rng: Rng) -> Self {
        Self { rng: Some(rng), coming: VecDeque::new(), opened_at_random: false }
    }

    /// Goes on to the first decision, by way of these picks.
    pub fn open(
        &mut self,
        instance: &mut GameInstance,
        picks: impl Iterator<Item = &'a (Span, String)>,
    ) -> Result<(), Diagnostic> {
        picks.for_each(|(span, outcome)| self.expect(outcome, *span));
        self.opened_at_random = self.coming.is_empty()
            && matches!(instance.status(), Status::Chance(chance) if !matches!(chance, Chance::Shuffle { .. }));
        self.settle(instance)?;
        self.coming.front().map_or(Ok(()), |(_, span)| {
            Err(Diagnostic::error(*span, "the first choice came before this random pick")
                .hint("for a later pick, write `chance` without `given`, before the `play` that makes it"))
        })
    }

    /// Says so if a `chance` line may have been meant for a pick that had already been made.
    pub fn with_early_pick(&self, error: Diagnostic) -> Diagnostic {
        if self.opened_at_random && !self.coming.is_empty() {
            error.hint(
                "the rules made a random pick before the first choice; `given chance ...` says how that one comes out",
            )
        } else {
            error
        }
    }

    pub fn expect(&mut self, outcome: &'a str, span: Span) {
        self.coming.push_back((outcome, span));
    }

    /// Goes on to the next decision.
    pub fn settle(&mut self, instance: &mut GameInstance) -> Result<(), Diagnostic> {
        let mut shuffles = 0;
        while let (Status::Chance(chance), Some(rng)) = (instance.status(), &mut self.rng) {
            match self.coming.front() {
                Some(&(outcome, span)) if !matches!(chance, Chance::Shuffle { .. }) => {
                    if !instance.settle(&[outcome]) {
                        return Err(Diagnostic::error(
                            span,
                            format!("the next random pick cannot come out as `{outcome}`"),
                        ));
                    }
                    self.coming.pop_front();
                }
                Some(_) if shuffles < MOST_SHUFFLES_BEFORE_A_PICK => {
                    shuffles += 1;
                    instance.draw(rng).into_iter().for_each(|outcome| instance.settle_as(outcome));
                }
                // Each pause refills the budget of steps, so only a game that draws for itself can stop an endless rule.
                _ => {
                    instance.hand_over(rng.clone());
                    self.rng = instance.rng().take();
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        self.coming.front().map_or(Ok(()), |(_, span)| {
            Err(self.with_early_pick(
                Diagnostic::error(*span, "no random pick followed this")
                    .hint("`chance` goes before the `play` whose pick it fixes"),
            ))
        })
    }
}
