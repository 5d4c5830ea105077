//! Who sees a zone or a variable.

use super::WorldBuilder;
use crate::bits::Bits;
use crate::diagnostic::Diagnostic;
use crate::model::world::Sight;
use crate::model::{Kind, PlayerId, Type};
use crate::syntax::ast::{Audience, Name};

impl WorldBuilder<'_, '_> {
    /// The viewers of each of the `slots` things that one declaration makes. An open zone needs none.
    pub fn viewers(&mut self, name: &Name, audience: &Audience, per: Option<Kind>, slots: usize) -> Vec<Bits> {
        if let Some(named) = &audience.named {
            return vec![self.expr().fixed(named, Type::PLAYERS).map_or(Bits::EMPTY, |players| players.set()); slots];
        } else if matches!(audience.sight, Sight::Open | Sight::Hidden) {
            return vec![Bits::EMPTY; slots];
        } else if !matches!(per, Some(Kind::Player | Kind::Team)) {
            let error = Diagnostic::error(name.span, format!("`{}` has no owner to see it", name.text));
            self.report(error.hint("add `per player`, or name those who see it, as in `seen by [ann, bob]`"));
            return vec![Bits::EMPTY; slots];
        }
        let world = &self.env.world;
        let viewers = |slot: usize| match (audience.sight, per) {
            (Sight::Others, Some(Kind::Team)) => world.every(Kind::Player) - world.teams[slot].members,
            (_, Some(Kind::Team)) => world.teams[slot].members,
            (Sight::Others, _) => world.every(Kind::Player) - Bits::single(slot),
            (Sight::Team, _) => world.side_of(PlayerId::new(slot)),
            _ => Bits::single(slot),
        };
        (0..slots).map(viewers).collect()
    }
}
