//! A bracket list of anything but numbers is a set, which has an order of its own. Rules must not rely on another.

use super::ExprChecker;
use crate::bits::Bits;
use crate::diagnostic::Diagnostic;

use crate::model::{Expr, Kind, Type, Value};

impl ExprChecker<'_, '_> {
    /// Whether these parts of a set are sure to be gone through in the order that they are written.
    pub fn are_in_order(&self, parts: &[Expr], ty: Type) -> bool {
        let members = |part: &Expr| Some(self.env.evaluate(part).ok()?.set());
        let sets = || parts.iter().map(members).collect::<Option<Vec<_>>>();
        let rise = |sets: Vec<Bits>| sets.iter().flat_map(|set| set.iter()).is_sorted_by(|a, b| a < b);
        parts.len() < 2 || ty.is_list() || (ty != Type::CARDS && sets().is_some_and(rise))
    }

    /// Refuses `things` if they are listed in one order and would be taken in another.
    pub fn require_order(&mut self, things: &Expr) {
        let (Some(list), Type::Set(kind)) = (things.reordered, things.ty) else { return };
        let order = match kind {
            Kind::Card => "as they lie",
            Kind::Cell => "a1, b1 and so on",
            _ => "as they were declared",
        };
        let noun = self.env.world.kind_name(kind);
        let message = format!("a list of {noun}s is a set, and does not keep the order that it is written in");
        let mut error = Diagnostic::error(things.span, message).label(format!("here they would go {order}"));
        if list != things.span {
            error = error.also(list, "this is the list");
        }
        // `+` between two zones joins their cards.
        let joined = if kind == Kind::Zone {
            "write `[a] + [b]`"
        } else {
            "join them with `+` in place of the brackets and commas"
        };
        self.report(
            error
                .hint(format!("if any order will do, {joined}"))
                .hint("otherwise take them one by one, or by their numbers: a list of numbers keeps its order"),
        );
    }

    /// Whether the place is a hand, where the order of cards means nothing.
    pub fn is_hand(&self, place: &Expr) -> bool {
        let is_hand = |zone: &Value| self.env.world.zones.raw.get(zone.index()).is_some_and(|zone| zone.is_hand());
        place.ty == Type::ZONE && place.tabled_values().is_some_and(|zones| zones.iter().all(is_hand))
    }
}
