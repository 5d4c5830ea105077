//! Variables, and their starting values.

use super::WorldBuilder;
use crate::check::resolve::Meaning;
use crate::diagnostic::Diagnostic;
use crate::model::world::{Role, Variable};
use crate::model::{Expr, Kind, Type, Value};
use crate::syntax::ast::{self, Name, Start};

impl WorldBuilder<'_, '_> {
    pub fn declare_built_in_variables(&mut self) {
        let variable = |name: &str, ty, start: Value| Variable {
            name: name.to_string(),
            role: Role::Plain,
            per: None,
            ty,
            optional: start == Value::NONE,
            start: vec![start],
            viewers: None,
        };
        self.env.world.variables = vec![
            variable("active", Type::PLAYER, Value::NONE),
            variable("next_player", Type::PLAYER, Value::One(0)),
            variable("turn_number", Type::NUMBER, Value::One(0)),
            variable("cancelled", Type::TRUTH, Value::One(0)),
        ]
        .into();
    }

    pub fn declare_variable(&mut self, name: &Name, declared: &ast::Variable) {
        let per = declared
            .per
            .as_ref()
            .and_then(|word| if let Type::One(kind) = self.env.named_type(word) { Some(kind) } else { None });
        let slots = per.map_or(1, |kind| self.env.world.extent(kind));
        let (ty, start) = match &declared.start {
            Start::Unset(kind) => {
                let ty = self.env.named_type(kind);
                let unset = match ty {
                    Type::Set(_) => Value::EMPTY,
                    Type::TRUTH => false.into(),
                    _ => Value::NONE,
                };
                (ty, vec![unset; slots])
            }
            Start::Value(value) => self.starting_values(value, per, slots),
        };
        let is_kept_properly = match declared.role {
            Role::Plain | Role::Note | Role::Stat | Role::Internal => true,
            Role::Score => matches!(per, None | Some(Kind::Player | Kind::Team)),
            Role::Measure => matches!(per, None | Some(Kind::Player)),
        };
        if declared.role == Role::Note && (per == Some(Kind::Card) || matches!(ty, Type::CARD | Type::CARDS)) {
            let error = Diagnostic::error(name.span, "a `note` cannot hold cards, or be kept for each card");
            self.report(error.hint("declare it with `variable`"));
        }
        let optional = start.contains(&Value::NONE);
        if !is_kept_properly
            || (matches!(declared.role, Role::Score | Role::Measure)
                && (optional || !matches!(ty, Type::NUMBER | Type::Unknown)))
        {
            let usage = if declared.role == Role::Score { "score NAME per player = 0" } else { "measure NAME = 0" };
            self.report(
                Diagnostic::error(
                    name.span,
                    format!("`{}` must be a number, kept for the game or its players", name.text),
                )
                .hint(format!("for example: `{usage}`")),
            );
        } else if let Some(other) = self.env.world.score_variable().filter(|_| declared.role == Role::Score) {
            let message = format!("a game has one score, and here that is `{}`", self.env.world.variables[other].name);
            self.report(Diagnostic::error(name.span, message).hint("declare this one with `variable`"));
        }
        let viewers = declared.audience.as_ref().map(|audience| {
            if matches!(declared.role, Role::Score | Role::Measure) {
                let error =
                    Diagnostic::error(audience.span, format!("`{}` is reported, so everyone sees it", name.text));
                self.report(error.hint("keep the secret in a `variable`, and add it to this one when the game ends"));
            }
            self.viewers(name, audience, per, slots)
        });
        let variable = self.env.world.variables.push_and_get_key(Variable {
            name: name.text.clone(),
            role: declared.role,
            per,
            ty,
            optional,
            start,
            viewers,
        });
        self.declare(name, Meaning::Variable(variable));
    }

    /// Each slot's starting value, which may depend on `me` for a player, or on `it` for anything.
    fn starting_values(&mut self, value: &ast::Expr, per: Option<Kind>, slots: usize) -> (Type, Vec<Value>) {
        let span = value.span;
        let (local, it) = self.env.new_local("it", per.map_or(Type::Unknown, Type::One), false, span);
        let mut checker = self.expr();
        checker.scope.me = Some(it.clone()).filter(|_| per == Some(Kind::Player));
        if per.is_some() {
            checker.scope.bind(&Name { text: "it".to_string(), span }, it.clone());
        }
        let mut checked = checker.formula(value, None);
        checker.scope.entry.inspect(|entry| checker.check_stack(entry, checked.ty));
        if checked.ty == Type::Nothing {
            checked = self.expr().fail(Diagnostic::error(span, "what kind of thing will this variable hold?").hint(
                "name the kind in place of a value, as in `variable leader: player` or `variable picked: cards`",
            ));
        } else if checked.ty.is_list() || checked.ty == Type::PATTERN {
            checked = self.expr().mismatch(&checked, "something that a variable can hold", None);
        }
        let start = if checked.mentions(local) {
            let of = |slot: usize| checked.clone().within(vec![(local, Expr::constant(slot, it.ty, span))]);
            (0..slots).map(|slot| self.expr().constant(&of(slot))).collect()
        } else {
            self.expr().constant(&checked).map(|value| vec![value; slots])
        };
        (checked.ty, start.unwrap_or_else(|| vec![Value::One(0); slots]))
    }
}
