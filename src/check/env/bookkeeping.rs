//! The variables and zones that the checker adds to a game, each only if some rule needs it, and formulas about them.

use std::collections::HashMap;

use super::Environment;
use super::stats::Expiry;
use crate::bits::Bits;
use crate::model::world::{ACTIVE, Role, Variable};
use crate::model::{Area, Expr, Kind, Local, Node, Prim, Type, Value, VariableId, ZoneId};
use crate::source::Span;

#[derive(Default)]
pub struct Bookkeeping {
    /// The players who have been knocked out.
    pub out: Option<VariableId>,
    pub arrivals: Option<Arrivals>,
    /// The cards that are silenced until each moment.
    pub silences: Vec<(Expiry, VariableId)>,
    pub supply: Option<Supply>,
    /// Whose each route is.
    pub route_owners: Option<VariableId>,
    /// What an `ask` has given each action, by the place of the action's name.
    pub action_values: HashMap<Span, Vec<VariableId>>,
}

/// Which cards are in play, and since when.
#[derive(Clone, Copy)]
pub struct Arrivals {
    /// It is brought up to date after each move of cards.
    pub present: VariableId,
    /// Whether no rule can run between such a move and that.
    pub is_always_current: bool,
    /// For each card, the time at which it last came into play, or 0.
    pub arrived: VariableId,
    /// The next time to give out.
    pub clock: VariableId,
}

/// The unseen zones.
#[derive(Clone, Copy)]
pub struct Supply {
    pub spares: ZoneId,
    /// For cards that are put away face down. To use one again would tell what it was.
    pub away: ZoneId,
}

impl Environment<'_> {
    /// It starts as 0, false, empty or `none`.
    pub fn internal_variable(&mut self, name: &str, per: Option<Kind>, ty: Type) -> VariableId {
        let start = match ty {
            Type::Set(_) => Value::EMPTY,
            Type::TRUTH | Type::NUMBER => Value::One(0),
            _ => Value::NONE,
        };
        let (optional, slots) = (start == Value::NONE, per.map_or(1, |kind| self.world.extent(kind)));
        let (name, start) = (name.to_string(), vec![start; slots]);
        self.world.variables.push_and_get_key(Variable {
            name,
            role: Role::Internal,
            per,
            ty,
            optional,
            start,
            viewers: None,
        })
    }

    /// An internal variable, where it is sure to have been given a value.
    pub fn filled(&self, variable: VariableId, span: Span) -> Expr {
        Expr { optional: false, ..self.variable(variable, None, span) }
    }

    pub fn local(&self, local: Local, span: Span) -> Expr {
        Expr::new(Node::Local(local), self.locals.all[local.0].ty, span)
    }

    /// The cards in play as they lie, if the game has any place where a card is in play.
    pub fn lying_in_play(&self, span: Span) -> Option<Expr> {
        let zones: Bits = self.world.zones.keys().filter(|&zone| self.world.zones[zone].is_in_play).collect();
        let places = [(self.world.board.cells, Type::CELLS, Area::Cell), (zones, Type::ZONES, Area::Zone)];
        let cards_in =
            |(places, ty, area)| Expr::constant(places, ty, span).applying(Prim::CardsInAll(area), Type::CARDS);
        places.into_iter().filter(|one| !one.0.is_empty()).map(cards_in).reduce(Expr::plus)
    }

    pub fn in_play(&self, span: Span) -> Option<Expr> {
        let kept = self.bookkeeping.arrivals.filter(|arrivals| arrivals.is_always_current);
        self.lying_in_play(span).map(|lying| kept.map_or(lying, |kept| self.variable(kept.present, None, span)))
    }

    pub fn silenced(&self, span: Span) -> Option<Expr> {
        self.bookkeeping.silences.iter().map(|(_, cards)| self.variable(*cards, None, span)).reduce(Expr::plus)
    }

    pub fn out(&self, span: Span) -> Option<Expr> {
        self.bookkeeping.out.map(|players| self.variable(players, None, span))
    }

    /// Those of the players who have not been knocked out.
    pub fn still_in(&self, players: Expr) -> Expr {
        self.out(players.span).into_iter().fold(players, Expr::minus)
    }

    /// Those of the cards that are neither spare nor put away.
    pub fn on_the_table(&self, cards: Expr) -> Expr {
        let (zones, span) = (self.bookkeeping.supply.iter().flat_map(|one| [one.spares, one.away]), cards.span);
        zones.map(|zone| cards_in(zone, span)).fold(cards, Expr::minus)
    }

    /// When the card last came into play.
    pub fn arrival(&self, card: Expr) -> Expr {
        let span = card.span;
        let arrived = |arrivals: Arrivals| self.variable(arrivals.arrived, Some(card), span);
        self.bookkeeping.arrivals.map_or(Expr::number(0, span), arrived)
    }

    /// Whoever's turn it is, or before the first turn the first player.
    pub fn mover(&self, span: Span) -> Expr {
        self.variable(ACTIVE, None, span).otherwise(Expr::constant(0, Type::PLAYER, span))
    }

    /// The `me` of a card's rules: whoever has the zone that it lies in, or else the card, or else `fallback`.
    pub fn controller(&mut self, card: &Expr, fallback: Expr) -> Expr {
        let (span, owner) = (card.span, card.clone().applying(Prim::Owner, Type::PLAYER).otherwise(fallback));
        let zone = card.clone().applying(Prim::PlaceOf(Area::Zone), Type::ZONE).required();
        self.zone_owner(zone, span).otherwise(owner)
    }
}

pub fn cards_in(zone: ZoneId, span: Span) -> Expr {
    Expr::constant(zone, Type::ZONE, span).applying(Prim::CardsIn(Area::Zone), Type::CARDS)
}
