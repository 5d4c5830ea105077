//! Names and types in an `example`.

use super::StmtChecker;
use crate::diagnostic::Diagnostic;
use crate::model::example::{Example, Pile, Start, Step};
use crate::model::world::NEXT_PLAYER;
use crate::model::{Expr, Node, PlayerId, Type, Value, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, ExampleLine, ExampleLineKind, ExprKind, Fact, Name, Operator};

impl StmtChecker<'_, '_> {
    pub fn example(&mut self, lines: &[ExampleLine]) -> Example {
        let mut example = Example::default();
        for line in lines {
            match &line.kind {
                ExampleLineKind::Chance(text) => example.steps.push((line.span, Step::Chance(text.text.clone()))),
                ExampleLineKind::Play(text) => example.steps.push((line.span, Step::Play(text.text.clone()))),
                ExampleLineKind::Expect(fact) => {
                    example.steps.extend(self.expectation(fact, line.span).map(|step| (line.span, step)))
                }
                ExampleLineKind::SoFar(_) if !example.steps.is_empty() => {
                    self.report(Diagnostic::error(line.span, "`so far` comes before the first `play` or `expect`"))
                }
                _ if !example.steps.is_empty() => self.report(Diagnostic::error(
                    line.span,
                    "`with`, `set` and `given` come before the first `play` or `expect`",
                )),
                ExampleLineKind::Given(fact) => _ = self.given(fact, example.start.get_or_insert_default()),
                ExampleLineKind::GivenChance(text) => example.opening_picks.push((line.span, text.text.clone())),
                ExampleLineKind::SoFar(text) => example.so_far.push((line.span, text.text.clone())),
                ExampleLineKind::Switch(_) | ExampleLineKind::Set(..) => {}
            }
        }
        example
    }

    fn player(&mut self, formula: &ast::Expr) -> Option<PlayerId> {
        self.expr.fixed(formula, Type::PLAYER).map(|player| player.id())
    }

    fn given(&mut self, fact: &Fact, start: &mut Start) -> Option<()> {
        match fact {
            Fact::Board(drawing) => start.piles.extend(self.drawn_piles(drawing)?),
            Fact::Rest(zone) => {
                start.rest =
                    Some(self.expr.fixed(zone, Type::ZONE).map(|zone| self.expr.env.world.zone_place(zone.id()))?)
            }
            Fact::ToPlay(player) => start.variables.push((NEXT_PLAYER, None, self.expr.present(player, Type::PLAYER))),
            Fact::Knows { player, cards, .. } => {
                start.remembered.push((self.player(player)?, self.expr.typed(cards, Type::CARDS)))
            }
            Fact::Pile(subject, items) if self.is_place(subject) => start.piles.push(self.pile(subject, items)?),
            Fact::Pile(subject, items) => start.variables.push(self.given_value(subject, &as_list(subject, items))?),
            Fact::Value(subject, value) => start.variables.push(self.given_value(subject, value)?),
            _ => {}
        }
        Some(())
    }

    fn is_place(&mut self, subject: &ast::Expr) -> bool {
        let subject = self.zone_or_cell(subject);
        matches!(subject.ty, Type::ZONE | Type::CELL | Type::Unknown)
    }

    fn given_value(&mut self, subject: &ast::Expr, value: &ast::Expr) -> Option<(VariableId, Option<Expr>, Expr)> {
        let target = match self.expr.formula(subject, None) {
            Expr { node: Node::Guard(truth), .. } => *truth,
            other => other,
        };
        let Node::Variable(variable, index) = &target.node else {
            let is_stat = subject.as_call().is_some_and(|(name, _)| self.expr.find_stat(name).is_some());
            let error = Diagnostic::error(subject.span, "only a variable can be given a value").hint(match is_stat {
                true => "a stat is worked out; change what is printed with `set CARD.PROPERTY = VALUE`",
                false => "cards go in square brackets, as in `a1 = [7H]`; a setting changes with `set NAME = VALUE`",
            });
            if target.ty != Type::Unknown {
                self.report(error);
            }
            return None;
        };
        let index = index.as_deref().cloned();
        let value = self.expr.typed(value, target.ty);
        Some((*variable, index, if target.optional { value } else { value.required() }))
    }

    fn expectation(&mut self, fact: &Fact, span: Span) -> Option<Step> {
        Some(match fact {
            Fact::Board(drawing) => Step::Board(self.drawn_piles(drawing)?),
            Fact::ToPlay(player) => Step::ToPlay(self.player(player)?),
            Fact::Knows { player, cards, knows } => {
                Step::Knows { player: self.player(player)?, cards: self.expr.typed(cards, Type::CARDS), knows: *knows }
            }
            Fact::Pile(subject, items) if self.is_place(subject) => Step::Pile(self.pile(subject, items)?),
            Fact::Pile(subject, items) => self.equals(subject, as_list(subject, items), span),
            Fact::Value(subject, value) => self.equals(subject, value.clone(), span),
            Fact::Legal { text, legal } => Step::Legal { text: text.text.clone(), legal: *legal },
            Fact::Holds(formula) if let Some(over) = self.says_over(formula) => Step::Over(over),
            Fact::Result { winners, reason } => Step::Result {
                winners: winners.as_ref().map_or(Expr::constant(Value::EMPTY, Type::PLAYERS, span), |winners| {
                    self.expr.typed(winners, Type::PLAYERS)
                }),
                reason: reason.as_ref().map(|reason| reason.text.clone()),
                is_loss: false,
            },
            Fact::Lost(reason) => Step::Result {
                winners: Expr::nothing(Type::PLAYERS, span),
                reason: reason.as_ref().map(|reason| reason.text.clone()),
                is_loss: true,
            },
            Fact::Chooses(strategy, text) => Step::Chooses(self.strategy_number(strategy)?, text.text.clone()),
            Fact::Holds(condition) => Step::Holds(self.expr.present(condition, Type::TRUTH)),
            Fact::Rest(_) => return None,
        })
    }

    /// `over` and `not over`, unless an author has that name.
    fn says_over(&self, formula: &ast::Expr) -> Option<bool> {
        match &formula.kind {
            ExprKind::Name(name) if name.text == "over" && self.expr.resolver().meanings(name).plain().is_none() => {
                Some(true)
            }
            ExprKind::Not(inner) => self.says_over(inner).map(|over| !over),
            _ => None,
        }
    }

    fn equals(&mut self, subject: &ast::Expr, value: ast::Expr, span: Span) -> Step {
        let kind = ExprKind::Binary(Operator::Equal, Box::new(subject.clone()), Box::new(value));
        Step::Holds(self.expr.present(&ast::Expr { kind, span }, Type::TRUTH))
    }

    /// The error for a card's name that is written as several words.
    fn spaced_name(&self, items: &[Name]) -> Option<Diagnostic> {
        const MOST_WORDS: usize = 4;
        let is_card = |name: &str| self.expr.env.world.find_face(name).is_some();
        (2..=MOST_WORDS).rev().flat_map(|length| items.windows(length)).find_map(|words| {
            let joined = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join("_");
            (!words.iter().all(|word| is_card(&word.text)) && is_card(&joined)).then(|| {
                Diagnostic::error(words[0].span.to(words[words.len() - 1].span), "a name cannot have a space in it")
                    .write_instead(&joined)
            })
        })
    }

    fn pile(&mut self, subject: &ast::Expr, items: &[Name]) -> Option<Pile> {
        if let Some(error) = self.spaced_name(items) {
            self.report(error);
            return None;
        }
        let place = self.zone_or_cell(subject).required();
        let index = self.expr.constant(&place)?.index();
        let place = if place.ty == Type::ZONE { self.expr.env.world.zone_place(index.into()) } else { index.into() };
        Some(Pile {
            place,
            slots: Fact::written_out(items)
                .into_iter()
                .filter_map(|item| self.slot(&item.text, item.span, place))
                .collect(),
            span: subject.span,
        })
    }
}

/// Words in square brackets as a formula, where they turn out not to be a pile of cards.
fn as_list(subject: &ast::Expr, items: &[Name]) -> ast::Expr {
    let item = |name: &Name| ast::Expr {
        kind: name.text.parse::<i32>().map_or(ExprKind::Name(name.clone()), |number| ExprKind::Number(number.into())),
        span: name.span,
    };
    ast::Expr { kind: ExprKind::List(items.iter().map(item).collect()), span: subject.span }
}
