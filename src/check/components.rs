//! Builds the world in order: settings, players, board, cards, zones, variables.

use super::Checker;
use super::names::Meaning;
use crate::bits::Bits;
use crate::compose::Entry;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::world::{Ink, Player, Region, Role, Setting, Team, Variable};
use crate::model::{Expr, Kind, Type, Value};
use crate::source::Span;
use crate::syntax::ast::{self, ExampleLine, ExampleLineKind, ExprKind, ItemKind, Name, Namespace, Operator, Start};

impl<'a> Checker<'a> {
    pub fn components(&mut self, settings: &[(String, String)], example: &[ExampleLine]) {
        use Namespace::*;
        self.world.title = self
            .bundle
            .units
            .last()
            .and_then(|unit| unit.file.header.as_ref())
            .map(|header| header.title.text.clone())
            .unwrap_or_default();
        self.declare_built_in_variables();
        self.declare_settings(settings, example);
        if self.book.get(Players, "players").is_none() {
            return self.report(
                Diagnostic::error(self.title_span(), "this game has no players")
                    .hint("name them, as in `players south, north`"),
            );
        }
        self.declare_all(&[Players]);
        if self.world.players.is_empty() {
            return;
        }
        self.declare_all(&[Team, Board]);
        if self.book.get(Board, "board").is_some() && self.world.board.cells.is_empty() {
            return;
        }
        self.declare_all(&[Pattern, Region, Property, Cards, Piece]);
        self.declare_zones();
        self.declare_all(&[Ink, Variable]);
    }

    fn declare_all(&mut self, namespaces: &[Namespace]) {
        let book = self.book;
        for entry in namespaces.iter().flat_map(|&namespace| book.all(namespace)) {
            let name = entry.name;
            self.scope.entry = Some(entry);
            match &entry.item.kind {
                ItemKind::Seats(seats) => self.declare_players(
                    seats.iter().map(|seat| (seat.name.clone(), seat.facing.unwrap_or(0).into())).collect(),
                ),
                ItemKind::NumberedSeats(count) => {
                    let count = self.amount(count, 1, limits::PLAYERS, "players").unwrap_or(0);
                    self.declare_players(
                        (1..=count).map(|seat| (Name { text: format!("p{seat}"), span: name.span }, 0)).collect(),
                    );
                }
                ItemKind::Members(players) if entry.item.namespace == Namespace::Team => {
                    self.declare_team(name, players)
                }
                ItemKind::Members(cards) => self.declare_ink(name, cards),
                ItemKind::Board(board) => self.declare_board(board, entry),
                ItemKind::Pattern(drawing) => self.declare_pattern(name, drawing),
                ItemKind::Region(areas) => self.declare_region(name, areas),
                ItemKind::Property(values) => self.declare_property(name, values),
                ItemKind::Cards(list) => self.declare_cards(name, list, entry.item.namespace == Namespace::Piece),
                ItemKind::Variable(variable) => self.declare_variable(name, variable),
                _ => {}
            }
        }
        self.scope.entry = None;
    }

    pub fn fixed(&mut self, formula: &ast::Expr, ty: Type) -> Option<Value> {
        let checked = self.present(formula, ty);
        self.constant(&checked)
    }

    /// A number of things that must be known before play, within limits.
    pub fn amount(&mut self, formula: &ast::Expr, least: usize, most: usize, things: &str) -> Option<usize> {
        let amount = self.fixed(formula, Type::NUMBER)?.one();
        if (least as i64..=most as i64).contains(&amount) {
            return Some(amount as usize);
        }
        self.report(Diagnostic::error(
            formula.span,
            format!("there can be from {least} to {most} {things}, but this is {amount}"),
        ));
        None
    }

    fn declare_settings(&mut self, overrides: &[(String, String)], example: &[ExampleLine]) {
        let book = self.book;
        let mut wishes: Vec<(&str, String, Option<Span>)> = Vec::new();
        for line in example {
            if let ExampleLineKind::Set(name, value) = &line.kind {
                wishes.push((&name.text, self.text(value.span).to_string(), Some(line.span)));
            }
        }
        wishes.extend(overrides.iter().map(|(name, value)| (name.as_str(), value.clone(), None)));
        let placed =
            |error: Diagnostic, span: Option<Span>| span.into_iter().fold(error, |error, span| error.also(span, ""));
        for (name, _, span) in wishes.iter().filter(|wish| book.get(Namespace::Setting, wish.0).is_none()) {
            let error = Diagnostic::unplaced(format!("there is no setting called `{name}`"));
            let error =
                match book.inactive().find(|entry| entry.name.text == *name).and_then(|entry| entry.origin.house) {
                    Some(house) => error.hint(format!("it comes with the house rule `{}`", house.text)),
                    None => error.suggest_or_list(
                        name,
                        "settings",
                        book.all(Namespace::Setting).map(|entry| &entry.name.text),
                    ),
                };
            self.report(placed(error, *span));
        }
        for entry in book.all(Namespace::Setting) {
            let mut setting = self.setting(entry);
            let wish = wishes.iter().rfind(|wish| wish.0 == setting.name);
            if let Some((name, text, span)) = wish {
                let value = if setting.ty == Type::TRUTH {
                    text.trim().to_lowercase().parse::<bool>().ok().map(i64::from)
                } else {
                    text.trim().parse::<i32>().ok().map(i64::from)
                };
                let wanted = if setting.ty == Type::TRUTH { "`true` or `false`" } else { "a whole number" };
                match value {
                    Some(value) => setting.value = Value::One(value),
                    None => self.report(placed(
                        Diagnostic::unplaced(format!("the setting `{name}` must be {wanted}, not `{text}`")),
                        *span,
                    )),
                }
            }
            if let Some((least, most)) =
                setting.range.filter(|(least, most)| !(*least..=*most).contains(&setting.value.one()))
            {
                let error = Diagnostic::unplaced(format!(
                    "`{}` goes from {least} to {most}, so it cannot be {}",
                    setting.name,
                    setting.value.one()
                ));
                self.report(
                    placed(error, wish.and_then(|wish| wish.2)).also(entry.name.span, "the setting is declared here"),
                );
                setting.value = Value::One(least);
            }
            self.declare(entry.name, Meaning::Constant(setting.value.clone(), setting.ty));
            self.world.settings.push(setting);
        }
    }

    /// A replacement keeps the description and range that it does not restate.
    fn setting(&mut self, entry: &'a Entry<'a>) -> Setting {
        let mut setting = Setting {
            name: entry.name.text.clone(),
            description: None,
            ty: Type::Unknown,
            value: Value::One(0),
            range: None,
        };
        for (age, version) in entry.versions().enumerate() {
            let ItemKind::Setting { description, value } = &version.item.kind else { continue };
            let mut value = value;
            if let ExprKind::Binary(Operator::In, start, range) = &value.kind
                && let ExprKind::Binary(Operator::Range, least, most) = &range.kind
            {
                let range = self.fixed(least, Type::NUMBER).zip(self.fixed(most, Type::NUMBER));
                setting.range = setting.range.or(range.map(|(least, most)| (least.one(), most.one())));
                value = start;
            }
            setting.description = setting.description.or(description.as_ref().map(|text| text.text.clone()));
            if age == 0 {
                let mut checked = self.formula(value, None);
                if !matches!(checked.ty, Type::NUMBER | Type::TRUTH) {
                    checked = self.mismatch(&checked, "a number, `true` or `false`", None);
                }
                if let Some(value) = self.constant(&checked) {
                    (setting.ty, setting.value) = (checked.ty, value);
                }
            }
        }
        setting
    }

    fn declare_players(&mut self, seats: Vec<(Name, usize)>) {
        if let Some((extra, _)) = seats.get(limits::PLAYERS) {
            return self
                .report(Diagnostic::error(extra.span, format!("a game can have at most {} players", limits::PLAYERS)));
        }
        for (index, (name, facing)) in seats.iter().enumerate() {
            if let Some((first, _)) =
                seats[..index].iter().find(|(other, _)| other.text.to_lowercase() == name.text.to_lowercase())
            {
                self.report(
                    Diagnostic::error(name.span, format!("there are two players called `{}`", name.text))
                        .also(first.span, "the first"),
                );
            } else if name.text.bytes().all(|byte| byte.is_ascii_digit()) {
                let hint =
                    format!("name the players, or write `players 1 to {}` to call them p1, p2 and so on", name.text);
                self.report(Diagnostic::error(name.span, "a player's name cannot be a number").hint(hint));
            }
            self.declare(name, Meaning::Constant(index.into(), Type::PLAYER));
            self.world.players.push(Player { name: name.text.clone(), facing: *facing });
        }
    }

    fn declare_team(&mut self, name: &Name, players: &ast::Expr) {
        let members = self.fixed(players, Type::PLAYERS).map_or(Bits::EMPTY, |members| members.set());
        if let Some((player, team)) = members.iter().find_map(|player| Some((player, self.world.team_of(player)?))) {
            let message = format!(
                "`{}` is already in the team `{}`",
                self.world.players[player].name, self.world.teams[team].name
            );
            self.report(Diagnostic::error(players.span, message));
        }
        if self.world.teams.len() == limits::PLAYERS {
            return self
                .report(Diagnostic::error(name.span, format!("a game can have at most {} teams", limits::PLAYERS)));
        }
        self.declare(name, Meaning::Constant(self.world.teams.len().into(), Type::TEAM));
        self.world.teams.push(Team { name: name.text.clone(), members });
    }

    fn declare_region(&mut self, name: &Name, areas: &[(ast::Expr, Option<Name>)]) {
        let per_player = areas.iter().any(|(_, owner)| owner.is_some());
        let mut cells = vec![Bits::EMPTY; if per_player { self.world.players.len() } else { 1 }];
        for (area, owner) in areas {
            let owner = match owner {
                Some(owner) => self
                    .fixed(&ast::Expr { kind: ExprKind::Name(owner.clone()), span: owner.span }, Type::PLAYER)
                    .map(|player| player.index()),
                None if per_player => {
                    self.report(
                        Diagnostic::error(area.span, "whose is this part of the region?")
                            .hint("add `for` and a player, like the other parts"),
                    );
                    None
                }
                None => Some(0),
            };
            if let Some((owner, area)) = owner.zip(self.fixed(area, Type::CELLS)) {
                cells[owner] |= area.set();
            }
        }
        let meaning = match per_player {
            true => Meaning::PerPlayer(cells.iter().map(|&cells| cells.into()).collect(), Type::CELLS),
            false => Meaning::Constant(cells[0].into(), Type::CELLS),
        };
        self.declare(name, meaning);
        let regions = cells.into_iter().enumerate().map(|(player, cells)| Region {
            name: name.text.clone(),
            owner: per_player.then_some(player),
            cells,
        });
        self.world.regions.extend(regions);
    }

    fn declare_ink(&mut self, name: &Name, cards: &ast::Expr) {
        let cards = self.fixed(cards, Type::CARDS).map_or(Bits::EMPTY, |cards| cards.set());
        match Ink::NAMED.iter().find(|(known, _)| *known == name.text) {
            Some(&(_, ink)) => self.world.inks.push((ink, cards)),
            None => self.report(
                Diagnostic::error(name.span, format!("there is no ink called `{}`", name.text)).suggest_or_list(
                    &name.text,
                    "inks",
                    Ink::NAMED.map(|ink| ink.0),
                ),
            ),
        }
    }

    fn declare_built_in_variables(&mut self) {
        let variable = |name: &str, ty, start: Value| Variable {
            name: name.to_string(),
            role: Role::Plain,
            per: None,
            ty,
            optional: start == Value::NONE,
            start: vec![start],
        };
        self.world.variables = vec![
            variable("active", Type::PLAYER, Value::NONE),
            variable("next_player", Type::PLAYER, Value::One(0)),
            variable("turn_number", Type::NUMBER, Value::One(0)),
            variable("cancelled", Type::TRUTH, Value::One(0)),
        ];
    }

    /// The type that a word such as `card`, `cells` or `suit` names.
    pub fn named_type(&mut self, name: &Name) -> Type {
        let fixed = [Kind::Number, Kind::Truth, Kind::Card, Kind::Cell, Kind::Zone, Kind::Player, Kind::Team];
        let kinds = fixed.into_iter().chain(self.world.properties.iter().map(|property| property.kind));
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
        known.iter().find(|(word, _)| *word == name.text).map(|(_, ty)| *ty).unwrap_or_else(|| {
            let error = Diagnostic::error(name.span, format!("`{}` is not a kind of thing", name.text));
            self.fail(
                error
                    .suggest_or_list(&name.text, "kinds", known.iter().map(|(word, _)| word))
                    .hint("a name goes before its kind, as in `attacker: card`"),
            )
            .ty
        })
    }

    fn declare_variable(&mut self, name: &Name, declared: &ast::Variable) {
        let per = declared
            .per
            .as_ref()
            .and_then(|word| if let Type::One(kind) = self.named_type(word) { Some(kind) } else { None });
        let slots = per.map_or(1, |kind| self.world.extent(kind));
        let (ty, start) = match &declared.start {
            Start::Unset(kind) => {
                let ty = self.named_type(kind);
                (
                    ty,
                    vec![
                        if ty.is_set() {
                            Value::EMPTY
                        } else if ty == Type::TRUTH {
                            false.into()
                        } else {
                            Value::NONE
                        };
                        slots
                    ],
                )
            }
            Start::Value(value) => self.starting_values(value, per, slots),
        };
        let is_kept_properly = match declared.role {
            Role::Plain => true,
            Role::Score => matches!(per, None | Some(Kind::Player | Kind::Team)),
            Role::Measure => matches!(per, None | Some(Kind::Player)),
        };
        let optional = start.contains(&Value::NONE);
        if !is_kept_properly
            || (declared.role != Role::Plain && (optional || !matches!(ty, Type::NUMBER | Type::Unknown)))
        {
            let usage = if declared.role == Role::Score { "score NAME per player = 0" } else { "measure NAME = 0" };
            self.report(
                Diagnostic::error(
                    name.span,
                    format!("`{}` must be a number, kept for the game or its players", name.text),
                )
                .hint(format!("for example: `{usage}`")),
            );
        } else if let Some(other) = self.world.score_variable().filter(|_| declared.role == Role::Score) {
            let message = format!("a game has one score, and here that is `{}`", self.world.variables[other].name);
            self.report(Diagnostic::error(name.span, message).hint("declare this one with `variable`"));
        }
        self.declare(name, Meaning::Variable(self.world.variables.len()));
        self.world.variables.push(Variable { name: name.text.clone(), role: declared.role, per, ty, optional, start });
    }

    /// Each slot's starting value, which may depend on `me` for a player, or on `it` for anything.
    fn starting_values(&mut self, value: &ast::Expr, per: Option<Kind>, slots: usize) -> (Type, Vec<Value>) {
        let span = value.span;
        let (local, it) = self.new_local("it", per.map_or(Type::Unknown, Type::One), false, span);
        let mut scope = self.scope.clone();
        scope.me = Some(it.clone()).filter(|_| per == Some(Kind::Player));
        scope.names.extend(per.map(|_| ("it".to_string(), it.clone())));
        let mut checked = self.in_scope(scope, |checker| checker.formula(value, None));
        if checked.ty == Type::Nothing {
            checked = self.fail(Diagnostic::error(span, "what kind of thing will this variable hold?").hint(
                "name the kind in place of a value, as in `variable leader: player` or `variable picked: cards`",
            ));
        } else if checked.ty.is_list() || checked.ty == Type::PATTERN {
            checked = self.mismatch(&checked, "something that a variable can hold", None);
        }
        let start = (0..slots).map(|slot| {
            self.constant(
                &checked.clone().within(vec![(local, Expr::constant(slot, per.map_or(Type::NUMBER, Type::One), span))]),
            )
        });
        (checked.ty, start.map(|value| value.unwrap_or(Value::One(0))).collect())
    }
}
