//! Which types can stand for which, and the words that name them.

use super::Environment;
use crate::diagnostic::Diagnostic;
use crate::model::{Kind, Type};
use crate::syntax::ast::{Name, Namespace};

impl Environment<'_> {
    pub fn is_numeric(&self, ty: Type) -> bool {
        match ty {
            Type::One(Kind::Value(property)) => self.world.properties[property].numeric,
            _ => ty == Type::NUMBER,
        }
    }

    pub fn is_deck(&self, ty: Type) -> bool {
        self.symbols.deck_kind.is_some_and(|kind| ty == Type::One(kind))
    }

    /// Whether it is a value from a column in which some cell names a pattern.
    pub fn names_patterns(&self, ty: Type) -> bool {
        let has_one = |property: usize| {
            self.world.properties[property].values.iter().any(|value| self.pattern_called(&value.name).is_some())
        };
        !ty.is_set() && self.tables.column_of(ty).is_some_and(|(property, _)| has_one(property))
    }

    pub fn pattern_called(&self, keyword: &str) -> Option<&(String, usize)> {
        self.world.pattern_names.iter().find(|(name, _)| name.to_lowercase() == keyword)
    }

    pub fn converts(&self, from: Type, to: Type) -> bool {
        let numbers = |ty: Type| self.is_numeric(ty.member().unwrap_or(ty));
        match (from, to) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (Type::Nothing, _) => !matches!(to, Type::TRUTH | Type::PATTERN),
            (Type::CELL | Type::ZONE | Type::CELLS | Type::ZONES, Type::CARDS)
            | (Type::CARDS | Type::ZONE, Type::Groups) => true,
            (Type::TEAM | Type::Set(Kind::Team), Type::PLAYERS) => true,
            (_, Type::TRUTH) if self.tables.holds_truths(from) => true,
            (_, Type::PATTERN) if self.names_patterns(from) => true,
            // While zones are being filled, a deck is more than a set: it has a number of each card.
            (_, Type::CARDS) if self.is_deck(from) => !self.world.decks.is_empty(),
            (Type::One(_), Type::NUMBER) | (Type::NUMBER, Type::One(_)) => numbers(from) && numbers(to),
            (_, Type::Numbers) => numbers(from),
            (Type::NUMBER | Type::Numbers, Type::Set(_)) => numbers(to),
            _ => from == to || from.plural() == Some(to),
        }
    }

    /// The type that both can stand for.
    pub fn common_type(&self, a: Type, b: Type) -> Option<Type> {
        if a == Type::Unknown || b == Type::Unknown {
            return Some(Type::Unknown);
        }
        let mixed_numbers = a != b && a != Type::Nothing && b != Type::Nothing;
        let numbers = [Type::NUMBER, Type::Numbers].into_iter().filter(|_| mixed_numbers);
        let others = [Some(a), Some(b), a.plural(), b.plural()].into_iter().flatten();
        numbers
            .chain(others)
            .find(|&ty| ty != Type::Nothing && self.converts(a, ty) && self.converts(b, ty))
            .or((a == b).then_some(a))
    }

    /// The type that a word such as `card`, `cells` or `suit` names.
    pub fn named_type(&mut self, name: &Name) -> Type {
        // A kind that is added to the language goes after the properties, which may have its name.
        let fixed = [Kind::Number, Kind::Truth, Kind::Card, Kind::Cell, Kind::Zone, Kind::Player, Kind::Team];
        let (of_cards, others): (Vec<_>, Vec<_>) = self.world.properties.iter().partition(|one| one.is_of_cards);
        let kinds = fixed.into_iter().chain(of_cards.into_iter().chain(others).map(|property| property.kind));
        let kinds =
            kinds.chain((!self.world.board.cells.is_empty() || name.text.starts_with("route")).then_some(Kind::Route));
        let mut known: Vec<(String, Type)> = Vec::new();
        for kind in kinds {
            known.push((self.world.kind_name(kind).to_string(), Type::One(kind)));
            known.extend(
                Type::One(kind)
                    .plural()
                    .filter(|ty| ty.is_set())
                    .map(|ty| (format!("{}s", self.world.kind_name(kind)), ty)),
            );
        }
        if self.world.board.is_map() {
            known.extend([("cell".to_string(), Type::CELL), ("cells".to_string(), Type::CELLS)]);
        }
        let property = |name: &str| self.book.get(Namespace::Property, name);
        let declared = property(&name.text).or_else(|| property(name.text.strip_suffix('s')?));
        declared.inspect(|entry| self.index.refer_to_entry(name.span, entry));
        let found = known.iter().find(|(word, _)| *word == name.text).map(|(_, ty)| *ty);
        if matches!(found, Some(Type::ROUTE | Type::ROUTES)) && self.need_routes(name.span).is_none() {
            return Type::Unknown;
        }
        found.unwrap_or_else(|| {
            let error = Diagnostic::error(name.span, format!("`{}` is not a kind of thing", name.text));
            self.report(
                error
                    .suggest_or_list(&name.text, "kinds", known.iter().map(|(word, _)| word))
                    .hint("a name goes before its kind, as in `attacker: card`"),
            );
            Type::Unknown
        })
    }
}
