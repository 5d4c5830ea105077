//! Zones, and the cards that they bring into the game.

use super::WorldBuilder;
use super::decks::Counts;
use crate::bits::Bits;
use crate::check::env::bookkeeping::Supply;
use crate::check::resolve::{Meaning, Scope};
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::Kind;
use crate::model::world::{Card, Sight, Zone};
use crate::model::{Expr, PlayerId, Type, Value, ZoneId};
use crate::source::Span;
use crate::syntax::ast::{self, ExampleLine, ItemKind, Namespace};

impl<'a> WorldBuilder<'_, 'a> {
    pub fn declare_zones(&mut self, example: &[ExampleLine]) -> Option<Supply> {
        let mut declared: Vec<(&'a Entry<'a>, &'a ast::Zone)> = Vec::new();
        for entry in self.env.book.all(Namespace::Zone) {
            if let ItemKind::Zone(zone) = &entry.item.kind {
                self.scope.entry = Some(entry);
                self.declare_zone(entry.name, zone);
                declared.resize(self.env.world.zones.len(), (entry, zone));
            }
        }
        let (decks, mut cards) = (self.list_decks(), Vec::new());
        for (index, (entry, zone)) in self.env.world.zones.keys().zip(declared) {
            let me =
                self.env.world.zones[index].owner.map(|owner| Expr::constant(owner, Type::PLAYER, entry.name.span));
            self.scope = Scope { me, entry: Some(entry), ..Scope::default() };
            self.fill_zone(index, zone, &decks, &mut cards);
            self.env.world.zones[index].refills_from =
                zone.refills.as_ref().and_then(|source| self.refill_source(index, source));
        }
        self.scope.me = None;
        (self.env.world.cards, self.env.world.decks) = (cards.into(), decks);
        self.declare_supply(example)
    }

    fn declare_zone(&mut self, name: &ast::Name, zone: &ast::Zone) {
        let sight = zone.audience.as_ref().map_or_else(
            || {
                let error = Diagnostic::error(name.span, format!("who may see the cards in `{}`?", name.text));
                self.report(error.hint("add `open`, `hidden` or, for a zone `per player`, `seen by owner`"));
                Sight::Open
            },
            |audience| audience.sight,
        );
        if zone.is_piled && sight != Sight::Open {
            let error = Diagnostic::error(
                name.span,
                format!("`{}` is piled by name, so anyone can see what is in it", name.text),
            );
            self.report(error.hint("make it `open`, or choose from `kinds(...)` of its cards"));
        }
        let count =
            zone.count.as_ref().map(|count| self.expr().amount(count, 0, limits::SET_SIZE, "zones").unwrap_or(1));
        let per = if zone.per_team { Some(Kind::Team) } else { zone.per_player.then_some(Kind::Player) };
        if zone.per_team && !self.is_everyone_in_a_team(name) {
            return self.declare(name, Meaning::Constant(Value::One(0), Type::Unknown));
        }
        let owners = per.map_or(1, |kind| self.env.world.extent(kind));
        let audience = zone.audience.as_ref().map(|audience| self.viewers(name, audience, per, owners));
        if self.env.world.zones.len() + owners * count.unwrap_or(1) > limits::SET_SIZE {
            self.report(Diagnostic::error(name.span, format!("a game can have at most {} zones", limits::SET_SIZE)));
            return self.declare(name, Meaning::Constant(Value::One(0), Type::Unknown));
        }
        let (mut values, family) = (Vec::<Value>::new(), self.env.world.zones.next_key());
        for index in 0..owners {
            let first = self.env.world.zones.len();
            let owner = zone.per_player.then(|| PlayerId::new(index));
            let prefix = per
                .map_or(String::new(), |kind| format!("{}.", self.env.world.describe(Type::One(kind), &index.into())));
            let viewers = audience.as_ref().map_or(Bits::EMPTY, |viewers| viewers[index]);
            for number in 1..=count.unwrap_or(1) {
                let (stem, refills_from) = (format!("{prefix}{}", name.text), None);
                let (name, row) = count.map_or((stem.clone(), None), |_| (format!("{stem}[{number}]"), Some(stem)));
                let (is_in_play, is_piled, is_unseen) = (zone.is_in_play, zone.is_piled, false);
                self.env.world.zones.push(Zone {
                    name,
                    owner,
                    family,
                    row,
                    number,
                    sight,
                    viewers,
                    refills_from,
                    is_in_play,
                    is_piled,
                    is_unseen,
                });
            }
            values.push(if count.is_some() {
                Value::Set((first..self.env.world.zones.len()).collect())
            } else {
                first.into()
            });
        }
        let ty = if count.is_some() { Type::ZONES } else { Type::ZONE };
        let meaning = match per {
            Some(Kind::Team) => Meaning::PerTeam(values.into(), ty),
            Some(_) => Meaning::PerPlayer(values.into(), ty),
            None => Meaning::Constant(values.remove(0), ty),
        };
        self.declare(name, meaning);
    }

    fn is_everyone_in_a_team(&mut self, zone: &ast::Name) -> bool {
        let world = &self.env.world;
        let Some(loner) = world.players.keys().find(|&player| world.team_of(player).is_none()) else { return true };
        let message = format!("`{}` is kept for each team, but {} is in none", zone.text, world.players[loner].name);
        self.report(
            Diagnostic::error(zone.span, message).hint("put every player in one, as in `team evens = [p2, p4]`"),
        );
        false
    }

    fn fill_zone(&mut self, home: ZoneId, zone: &ast::Zone, decks: &[(String, Counts)], cards: &mut Vec<Card>) {
        let span = self.scope.entry.map_or(Span::default(), |entry| entry.name.span);
        for (copies, faces) in &zone.holds {
            let copies =
                copies.as_ref().map_or(Some(1), |copies| self.expr().amount(copies, 0, limits::SET_SIZE, "copies"));
            let (counts, Some(copies)) = (self.counts(faces, decks, false), copies) else { continue };
            for (face, listed) in counts {
                if cards.len() + copies * listed > limits::SET_SIZE {
                    return self.report(Diagnostic::error(
                        span,
                        format!("a game can have at most {} cards and pieces", limits::SET_SIZE),
                    ));
                }
                cards.resize(
                    cards.len() + copies * listed,
                    Card { face, owner: self.env.world.zones[home].owner, home },
                );
            }
        }
    }

    fn refill_source(&mut self, zone: ZoneId, source: &ast::Expr) -> Option<ZoneId> {
        let found = self.expr().fixed(source, Type::ZONE)?.id();
        if found == zone {
            self.report(Diagnostic::error(source.span, "a zone cannot refill from itself"));
        }
        Some(found)
    }
}
