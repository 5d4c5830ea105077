//! Whether a strategy, or the legality of a move, goes by anything that its player cannot see.

use std::collections::HashMap;

use super::VariableId;
use super::expr::{Expr, Local, Node};
use super::ids::PlayerId;
use super::prim::{Fold, Prim};
use super::rules::Action;
use super::rules::{Model, Stmt};
use super::strategy::Strategy;
use super::types::{Kind, Type, Value};
use super::world::Sight;
use crate::bits::Bits;

impl Strategy {
    /// Whether its text shows that it reads only what is in its player's sight. It errs towards no.
    pub fn reads_only_what_is_seen(&self, model: &Model) -> bool {
        let turns_cards_down = model.turns_cards_down();
        self.lines.iter().flat_map(|line| &line.cases).all(|case| {
            let mut onlooker = Onlooker { model, turns_cards_down, me: vec![case.me], located: HashMap::new() };
            for action in case.action.map(|action| &model.actions[action]).iter() {
                onlooker.me.push(action.me);
                for (choice, &name) in action.choices.iter().zip(&case.choices) {
                    let options = unfiltered(&choice.options);
                    if onlooker.is_certain(options) && onlooker.is_located(options) {
                        onlooker.located.extend([(choice.local, true), (name, true)]);
                    }
                }
            }
            onlooker.is_certain(&case.condition) && onlooker.is_certain(&case.score)
        })
    }
}

impl Model {
    fn turns_cards_down(&self) -> bool {
        self.example.is_some() || self.any_statement(Stmt::turns_cards_down)
    }

    /// Whether the text shows that which moves are legal turns only on what is in the mover's sight. It errs towards no.
    pub fn offers_only_what_is_seen(&self) -> bool {
        let turns_cards_down = self.turns_cards_down();
        let is_plain = |action: &Action| {
            let mut onlooker = Onlooker { model: self, turns_cards_down, me: vec![action.me], located: HashMap::new() };
            let are_certain = action.choices.iter().all(|choice| {
                let is_certain = onlooker.is_certain(&choice.options);
                onlooker.located.insert(choice.local, onlooker.is_located(&choice.options));
                is_certain
            });
            // A choice on the spot can use names that stand for anything.
            action.prompt.is_none()
                && are_certain
                && action.conditions.iter().all(|condition| onlooker.is_certain(condition))
        };
        !self.declares_secrets() && self.actions.iter().all(is_plain)
    }
}

fn unfiltered(options: &Expr) -> &Expr {
    if let Node::Each(Fold::Filter, _, source, _) = &options.node { unfiltered(source) } else { options }
}

/// Follows a formula as a player would who remembers nothing.
struct Onlooker<'m> {
    model: &'m Model,
    turns_cards_down: bool,
    me: Vec<Local>,
    /// The locals whose values are certain, and for each whether its cards are sure to be in sight.
    located: HashMap<Local, bool>,
}

impl Onlooker<'_> {
    fn is_certain(&mut self, formula: &Expr) -> bool {
        let has_cards = matches!(formula.ty, Type::CARD | Type::CARDS);
        match &formula.node {
            Node::Local(local) => !has_cards || self.located.contains_key(local),
            Node::Let(local, source, body) | Node::Each(_, local, source, body) => {
                let is_certain = self.is_certain(source);
                self.located.insert(*local, self.is_located(source));
                is_certain && self.is_certain(body)
            }
            Node::Variable(variable, index) if self.is_kept_from_me(*variable, index.as_deref()) => false,
            _ if self.can_miss_pieces(formula) => false,
            Node::Variable(..) if self.is_open_play(formula) => true,
            Node::Variable(_, index) => !has_cards && index.as_ref().is_none_or(|index| self.can_point_at(index)),
            Node::Call(Prim::Count | Prim::IsEmpty, cards) if self.has_certain_places(&cards[0]) => true,
            Node::Call(Prim::Contains, sides) if self.has_certain_places(&sides[0]) && self.can_point_at(&sides[1]) => {
                true
            }
            Node::Call(Prim::CardsIn(_) | Prim::CardsInAll(_) | Prim::Top(_) | Prim::Bottom(_), place) => {
                self.is_in_sight(&place[0]) && self.is_certain(&place[0])
            }
            Node::Call(Prim::PlaceOf(_) | Prim::Owner | Prim::NthCard, parts) => {
                parts.iter().all(|part| self.can_point_at(part))
            }
            Node::Call(Prim::Above | Prim::OwnedCards, _) => false,
            Node::Call(Prim::Try(_) | Prim::Most(_), _) => !self.model.hides_cards() && !self.model.declares_secrets(),
            Node::Call(Prim::Topped, _) if self.turns_cards_down => false,
            other => !other.any_child(&mut |part| !self.is_certain(part)),
        }
    }

    fn is_kept_from_me(&self, variable: VariableId, index: Option<&Expr>) -> bool {
        let variable = &self.model.world.variables[variable];
        let is_mine = variable.per == Some(Kind::Player)
            && index.is_some_and(|index| self.me.iter().any(|&me| index.is_local(me)));
        let owners_see = |viewers: &[Bits]| viewers.iter().enumerate().all(|(owner, viewers)| viewers.contains(owner));
        variable.viewers.as_ref().is_some_and(|viewers| !(is_mine && owners_see(viewers)))
    }

    /// Whether it could turn on where a secret piece is.
    fn can_miss_pieces(&self, formula: &Expr) -> bool {
        !self.model.world.secret_pieces.is_empty() && formula.any(&mut |part| part.reads_the_board(&self.model.world))
    }

    /// Whether it is certain, and if it is of cards, where they lie.
    fn can_point_at(&mut self, thing: &Expr) -> bool {
        self.is_certain(thing) && (!matches!(thing.ty, Type::CARD | Type::CARDS) || self.is_located(thing))
    }

    /// Whether the player could point at these cards, if not name them.
    fn has_certain_places(&mut self, cards: &Expr) -> bool {
        match &cards.node {
            Node::Variable(_, None) => true,
            Node::Call(Prim::CardsIn(_) | Prim::CardsInAll(_) | Prim::OwnedCards, of) => self.is_certain(&of[0]),
            Node::Call(Prim::Union, parts) => parts.iter().all(|part| self.has_certain_places(part)),
            _ => false,
        }
    }

    /// For a certain formula: whether its cards are taken from places, rather than named.
    fn is_located(&self, cards: &Expr) -> bool {
        match &cards.node {
            Node::Local(local) => self.located.get(local) == Some(&true),
            Node::Variable(..) => self.is_open_play(cards),
            Node::Require(inner) | Node::Let(_, _, inner) | Node::Each(Fold::Filter, _, inner, _) => {
                self.is_located(inner)
            }
            Node::Call(Prim::CardsIn(_) | Prim::CardsInAll(_) | Prim::Top(_) | Prim::Bottom(_), _) => true,
            Node::Call(Prim::Difference | Prim::Kinds | Prim::NthCard | Prim::Single | Prim::Subsets, parts) => {
                self.is_located(&parts[0])
            }
            Node::Call(Prim::Intersect, parts) => parts.iter().any(|part| self.is_located(part)),
            Node::Call(Prim::Union, parts) => parts.iter().all(|part| self.is_located(part)),
            _ => false,
        }
    }

    /// Whether it is the cards in play, in a game where those always lie face up.
    fn is_open_play(&self, cards: &Expr) -> bool {
        let world = &self.model.world;
        matches!(cards.node, Node::Variable(variable, None) if Some(variable) == world.present)
            && !self.turns_cards_down
            && world.zones.iter().all(|zone| !zone.is_in_play || zone.sight == Sight::Open)
    }

    fn is_in_sight(&self, place: &Expr) -> bool {
        let are_seen = |zones: &Value, viewer: Option<PlayerId>| {
            zones.members().iter().map(|zone| &self.model.world.zones.raw[zone]).all(|zone| {
                (zone.sight == Sight::Open && !self.turns_cards_down)
                    || viewer.is_some_and(|viewer| zone.viewers.contains(viewer))
            })
        };
        match &place.node {
            _ if place.ty.plural() == Some(Type::Set(Kind::Cell)) => !self.turns_cards_down,
            Node::Const(zones) => are_seen(zones, None),
            Node::Lookup(table, index) => {
                let is_mine = self.me.iter().any(|&me| index.is_local(me));
                table.iter().enumerate().all(|(player, zones)| are_seen(zones, is_mine.then(|| player.into())))
            }
            Node::Require(inner) => self.is_in_sight(inner),
            _ => false,
        }
    }
}
