//! What each built-in is, in the few operations of the model.

use super::ExprChecker;
use crate::bits::Bits;
use crate::check::builtins::BuiltIn as B;
use crate::diagnostic::Diagnostic;
use crate::model::world::{ACTIVE, CANCELLED, NEXT_PLAYER, TURN_NUMBER};
use crate::model::{Area, Expr, Fold, Kind, PlayerId, Prim, Type, Value, World, ZoneId};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl ExprChecker<'_, '_> {
    pub fn built_in(&mut self, function: B, name: &Name, arguments: &[ast::Expr], span: Span) -> Expr {
        self.env.index.refer_to_built_in(name.span, function);
        match (function, arguments) {
            (B::True | B::False, _) => Expr::truth(function == B::True, span),
            (B::None, _) => Expr::constant(Value::NONE, Type::Nothing, span),
            (B::Me, _) => self.me(span),
            (B::Active, _) => self.env.variable(ACTIVE, None, span),
            (B::NextPlayer, _) => self.env.variable(NEXT_PLAYER, None, span),
            (B::TurnNumber, _) => self.env.variable(TURN_NUMBER, None, span),
            (B::Cancelled, _) => self.env.variable(CANCELLED, None, span),
            (B::Board, _) if self.env.world.board.cells.is_empty() => {
                self.fail(Diagnostic::error(span, "this game has no board").hint("declare one, such as `board 3 by 3`"))
            }
            (B::Board, _) => self.env.every(Kind::Cell, span),
            (B::Teams, _) => self.env.every(Kind::Team, span),
            (B::Players, []) => self.env.every(Kind::Player, span),
            (B::Cards, []) => self.env.on_the_table(self.env.every(Kind::Card, span)),
            (B::Players, [team]) => self.typed(team, Type::PLAYERS).at(span),
            (B::Left | B::Right, [player, seats]) => {
                let way = if function == B::Left { Prim::Add } else { Prim::Subtract };
                let seat = Expr::call(
                    way,
                    [self.present(player, Type::PLAYER), self.present(seats, Type::NUMBER)],
                    Type::NUMBER,
                    span,
                );
                Expr::call(
                    Prim::Modulo,
                    [seat, Expr::number(self.env.world.players.len() as i64, span)],
                    Type::PLAYER,
                    span,
                )
            }
            (B::BackEdge | B::FarEdge | B::Row | B::Column | B::Line, _) | (B::Cell, [_, _])
                if self.env.need_grid(&format!("`{function}`"), span).is_none() =>
            {
                Expr::unknown(span)
            }
            (B::Opponents | B::Opponent | B::Left | B::Right | B::Team | B::BackEdge | B::FarEdge, _) => {
                let player = match arguments.first() {
                    Some(player) => self.present(player, Type::PLAYER),
                    None => self.me(span).required(),
                };
                self.of_player(function, player, span)
            }
            (B::Owner | B::Number | B::Top | B::Bottom | B::Cards | B::Cells, [subject]) => {
                let subject = self.formula(subject, None);
                self.of_subject(function, subject, span)
            }
            (B::Above | B::Zone | B::Cell | B::FaceUp | B::FaceDown, [card]) => {
                let card = self.present(card, Type::CARD);
                if let Some(hint) = self.hint_for_lone_place(&card, Type::CELL).filter(|_| function == B::Cell) {
                    let warning =
                        Diagnostic::warning(span, "this is the cell that was gone through, once for each card in it");
                    self.env
                        .diagnostics
                        .warnings
                        .push(warning.hint(hint).hint("if its cards are meant, write `.cards` after it"));
                }
                of_card(function, card, span)
            }
            (B::Empty, [things]) => {
                let things = self.counted_things(things);
                self.is_empty(things).at(span)
            }
            (B::Any | B::All, [things]) => self.quantify(function == B::All, things, span),
            (B::Count, [things]) => {
                let things = self.counted_things(things);
                self.count(things, span)
            }
            (B::Sum, _) => self.total(function, Fold::Sum, arguments, span),
            (B::Max, _) => self.total(function, Fold::Max, arguments, span),
            (B::Min, _) => self.total(function, Fold::Min, arguments, span),
            (B::Abs, [number]) => self.absolute(number, span),
            (B::First | B::Last, [things]) => self.end_of(function == B::First, things, span),
            (B::Overlap, [a, b]) => {
                let (a, b) = (self.things(a), self.things(b));
                match self.unify(a, b, "overlap") {
                    (a @ Expr { ty: ty @ Type::Set(_), .. }, b) => Expr::call(Prim::Intersect, [a, b], ty, span),
                    (a, _) => self.mismatch(&a, "a set", None),
                }
            }
            (B::Highest | B::Lowest, [things]) => self.extreme(function, things, span),
            (B::Groups | B::Runs, [cards]) => self.split(function, cards, span),
            (B::Subsets, [cards, sizes @ ..]) => self.subsets(cards, sizes.first(), span),
            (B::Random, [things]) => self.random(things, span),
            (B::Can, _) => self.can(arguments, span),
            (B::Play, _) => self.env.in_play(span).unwrap_or_else(|| {
                let error = Diagnostic::error(span, "this game has nowhere for a card to be in play");
                self.fail(error.hint("add `in play` to a zone, as in `zone field per player, open, in play`"))
            }),
            (B::Silenced | B::Out, _) => {
                let (kind, set) = match function {
                    B::Out => (Kind::Player, self.env.out(span)),
                    _ => (Kind::Card, self.env.silenced(span)),
                };
                let set = set.unwrap_or(Expr::nothing(Type::Set(kind), span));
                arguments.iter().fold(set, |set, one| set.has(self.present(one, Type::One(kind))))
            }
            (B::Kinds, [cards]) => {
                let cards = self.things(cards);
                self.convert(cards, Type::CARDS).applying(Prim::Kinds, Type::CARDS).at(span)
            }
            (B::Copies, [card]) => {
                let card = self.present(card, Type::CARD);
                self.copies(card).at(span)
            }
            (B::Printed, [stat]) => self.printed(stat, span),
            (B::Decks, _) => match self.env.symbols.deck_kind {
                Some(kind) => self.env.every(kind, span),
                None => self.fail(
                    Diagnostic::error(span, "this game has no decks")
                        .hint("declare one: `deck aggro = 3 Scout, 2 Hawk`"),
                ),
            },
            (B::Place, [named]) => self.place_named(named, span),
            (B::Routes | B::Route | B::Ends | B::Length, _) => self.of_routes(function, arguments, span),
            (B::Afterwards, [formula]) => self.afterwards(formula, span),
            (B::Most, _) => self.most(arguments, span),
            (B::Repeats, players) => self.repetitions(players.first(), span),
            _ => self.on_board(function, arguments, span),
        }
    }

    pub fn me(&mut self, span: Span) -> Expr {
        match self.scope.me.clone() {
            Some(me) => me.at(span),
            None => self.fail_in_use(
                Diagnostic::error(span, "there is no `me` here")
                    .label("this needs to know which player is acting")
                    .hint("`me` exists in the turn, actions and effects; elsewhere name a player, or write `for player in players`"),
            ),
        }
    }

    /// The built-ins that apply to more than one kind of thing.
    fn of_subject(&mut self, function: B, subject: Expr, span: Span) -> Expr {
        let is_players = self.env.converts(subject.ty, Type::PLAYERS) && subject.ty != Type::Nothing;
        match (function, subject.ty) {
            (_, Type::Unknown) => Expr::unknown(span),
            (B::Owner, Type::ZONE) => self.env.zone_owner(subject.required(), span),
            (B::Owner, Type::ROUTE) => {
                let owners = self.env.route_owners();
                self.env.variable(owners, Some(subject.required()), span)
            }
            (B::Owner, _) => {
                Expr::call(Prim::Owner, [self.convert(subject, Type::CARD).required()], Type::PLAYER, span)
            }
            (B::Number, Type::ZONE) => {
                self.env.tabled(Kind::Zone, subject.required(), Type::NUMBER, span, |world, zone: ZoneId| {
                    world.zones[zone].number
                })
            }
            (B::Number, Type::PLAYER) => {
                self.env.tabled(Kind::Player, subject.required(), Type::NUMBER, span, |_, player: usize| player + 1)
            }
            (B::Number, Type::CELL) => {
                let number =
                    |world: &World, cell: usize| world.board.cells.iter().take_while(|&other| other <= cell).count();
                self.env.tabled(Kind::Cell, subject.required(), Type::NUMBER, span, number)
            }
            (B::Number, _) => self.mismatch(&subject, "a zone or a player", None),
            (B::Top | B::Bottom, Type::CELL | Type::ZONE) => {
                let area = if subject.ty == Type::CELL { Area::Cell } else { Area::Zone };
                Expr::call(
                    if function == B::Top { Prim::Top(area) } else { Prim::Bottom(area) },
                    [subject.required()],
                    Type::CARD,
                    span,
                )
            }
            (B::Top | B::Bottom, _) => self.mismatch(&subject, "a zone or a cell", Some(Type::CELL)),
            (B::Cards, _) if is_players => {
                let owned = |player| Expr::call(Prim::OwnedCards, [player], Type::CARDS, span);
                let owned = self.over_players(subject, span, owned);
                self.env.on_the_table(owned)
            }
            (B::Cards, _) => self.convert(subject, Type::CARDS).at(span),
            (_, _) if is_players => {
                self.over_players(subject, span, |player| Expr::call(Prim::OwnedCells, [player], Type::CELLS, span))
            }
            _ => {
                let (local, card) = self.env.new_local("card", Type::CARD, false, span);
                let cell = self.convert(of_card(B::Cell, card, span), Type::CELLS);
                Expr::each(Fold::Gather, local, self.convert(subject, Type::CARDS), cell, Type::CELLS, span)
            }
        }
    }

    fn absolute(&mut self, number: &ast::Expr, span: Span) -> Expr {
        let (number, mut bindings) = (self.present(number, Type::NUMBER), Vec::new());
        let number = self.share("it", number, &mut bindings);
        let negative = Expr::less(number.clone(), Expr::number(0, span), span);
        let negated = Expr::call(Prim::Subtract, [Expr::number(0, span), number.clone()], Type::NUMBER, span);
        Expr::choose(negative, negated, number, span).within(bindings)
    }

    pub fn team_of(&mut self, player: Expr) -> Expr {
        let span = player.span;
        self.env.tabled(Kind::Player, player, Type::TEAM, span, World::team_of)
    }

    pub fn of_player(&mut self, function: B, player: Expr, span: Span) -> Expr {
        let count = self.env.world.players.len();
        let opponents = |world: &World, player| Bits::below(count) - world.side_of(player);
        let edge = |turns: usize| {
            move |world: &World, player: PlayerId| world.board.back_edge((world.players[player].facing + turns) % 4)
        };
        match function {
            B::Opponents => {
                let all = self.env.tabled(Kind::Player, player, Type::PLAYERS, span, opponents);
                self.env.still_in(all)
            }
            B::Left | B::Right if let Some(out) = self.env.out(span) => {
                let (step, mut bindings) = (if function == B::Left { 1 } else { count - 1 }, Vec::new());
                let player = self.share("player", player, &mut bindings);
                let nearest = (1..count).rev().fold(player.clone(), |further, seats| {
                    let seat = |_: &World, player: usize| (player + seats * step) % count;
                    let next = self.env.tabled(Kind::Player, player.clone(), Type::PLAYER, span, seat);
                    Expr::choose(out.clone().has(next.clone()), further, next, span)
                });
                nearest.within(bindings)
            }
            B::Opponent if count != 2 => {
                let error =
                    Diagnostic::error(span, format!("`opponent` is for two players, but this game has {count}"));
                self.fail_in_use(error.hint("use `opponents` for all of them, or `me.left` for the next in turn"))
            }
            B::Opponent | B::Left => {
                self.env.tabled(Kind::Player, player, Type::PLAYER, span, |_, player: usize| (player + 1) % count)
            }
            B::Right => self
                .env
                .tabled(Kind::Player, player, Type::PLAYER, span, |_, player: usize| (player + count - 1) % count),
            B::BackEdge => self.env.tabled(Kind::Player, player, Type::CELLS, span, edge(0)),
            B::FarEdge => self.env.tabled(Kind::Player, player, Type::CELLS, span, edge(2)),
            _ => self.team_of(player).at(span),
        }
    }

    /// Applies `each` to a player, or unites its results over several.
    pub fn over_players(&mut self, players: Expr, span: Span, each: impl FnOnce(Expr) -> Expr) -> Expr {
        if !matches!(players.ty, Type::Set(Kind::Player | Kind::Team) | Type::TEAM) {
            return each(self.convert(players, Type::PLAYER).required());
        }
        let players = self.convert(players, Type::PLAYERS);
        let (local, player) = self.env.new_local("player", Type::PLAYER, false, span);
        let one = each(player);
        let ty = one.ty.plural().unwrap_or(Type::Unknown);
        Expr::each(Fold::Gather, local, players, self.convert(one, ty), ty, span)
    }
}

fn of_card(function: B, card: Expr, span: Span) -> Expr {
    let face_up = |card| Expr::face_up(span).has(card);
    match function {
        B::Above => Expr::call(Prim::Above, [card], Type::CARDS, span),
        B::Zone => Expr::call(Prim::PlaceOf(Area::Zone), [card], Type::ZONE, span),
        B::Cell => Expr::call(Prim::PlaceOf(Area::Cell), [card], Type::CELL, span),
        B::FaceUp => face_up(card),
        _ => face_up(card).negated(),
    }
}
