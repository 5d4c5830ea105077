//! The names and values that the rule at hand can see.

use std::collections::HashMap;

use super::Checker;
use super::aliases::Alias;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::model::rules::LocalInfo;
use crate::model::{Expr, Local, Node, Type};
use crate::source::Span;
use crate::syntax::ast::Name;

/// What the rule at hand can see.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub names: Names,
    pub me: Option<Expr>,
    /// The version of the rule, and the values that a bare `previous` passes on.
    pub entry: Option<&'a Entry<'a>>,
    pub arguments: Vec<Expr>,
    pub loops: usize,
    pub aliases: Vec<Alias<'a>>,
}

/// Named values, the innermost last. A name may be there several times.
#[derive(Clone, Default)]
pub struct Names {
    bound: Vec<(String, Expr)>,
    places: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn all(&self) -> &[(String, Expr)] {
        &self.bound
    }

    /// Where in [`Self::all`] the innermost of that name is.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name)?.last().copied()
    }

    pub fn push(&mut self, name: &str, value: Expr) {
        self.places.entry(name.to_string()).or_default().push(self.bound.len());
        self.bound.push((name.to_string(), value));
    }

    fn truncate(&mut self, length: usize) {
        for (name, _) in self.bound.drain(length..) {
            self.places.entry(name).or_default().pop();
        }
    }
}

impl<'a> Checker<'a> {
    pub fn bind(&mut self, name: &Name, value: Expr) {
        self.scope.names.push(&name.text, value);
    }

    pub fn local(&self, name: &str) -> Option<&Expr> {
        self.scope.names.place(name).map(|place| &self.scope.names.all()[place].1)
    }

    /// Reports a name that two of a rule's values have, since only one could be reached.
    pub fn refuse_repeats<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = HashMap::new();
        if let Some((first, again)) = names.into_iter().find_map(|name| Some((seen.insert(&name.text, name)?, name))) {
            let error = Diagnostic::error(again.span, format!("two of these are called `{}`", again.text));
            self.report(error.also(first.span, "the first").hint("give one of them another name"));
        }
    }

    pub fn in_scope<T>(&mut self, scope: Scope<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = check(self);
        self.scope = outer;
        result
    }

    /// Forgets the names that `check` introduces.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.scope.names.all().len();
        let result = check(self);
        self.scope.names.truncate(known);
        self.scope.aliases.retain(|alias| alias.index < known);
        result
    }

    /// For parts that may run never or many times, where a random pick cannot be made up front.
    pub fn without_chance<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let hoisted = self.hoisted.take();
        let result = check(self);
        self.hoisted = hoisted;
        result
    }

    pub fn new_local(&mut self, name: &str, ty: Type, optional: bool, span: Span) -> (Local, Expr) {
        let local = Local(self.locals.len());
        self.locals.push(LocalInfo { name: name.to_string(), ty });
        (local, Expr { optional, ..Expr::new(Node::Local(local), ty, span) })
    }

    /// Gives something that can stand for `value` many times, adding to `bindings` if it must.
    pub fn share(&mut self, name: &str, value: Expr, bindings: &mut Vec<(Local, Expr)>) -> Expr {
        if matches!(value.node, Node::Const(_) | Node::Local(_)) || value.ty.is_list() {
            return value;
        }
        let (local, reference) = self.new_local(name, value.ty, value.optional, value.span);
        if let Some(values) = self.possible_values(&value) {
            self.possible.insert(local, values);
        }
        let reordered = value.reordered;
        bindings.push((local, value));
        Expr { reordered, ..reference }
    }
}
