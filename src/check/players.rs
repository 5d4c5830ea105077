//! Players and teams, and the facts that are fixed for each.

use super::Checker;
use super::meanings::Meaning;
use crate::bits::Bits;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::world::{Player, Team};
use crate::model::{Expr, Fold, Kind, Type, World};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub fn declare_players(&mut self, seats: Vec<(Name, usize)>) {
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

    pub fn declare_team(&mut self, name: &Name, players: &ast::Expr) {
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

    pub fn team_of(&mut self, player: Expr) -> Expr {
        let span = player.span;
        self.tabled(Kind::Player, player, Type::TEAM, span, World::team_of)
    }

    pub fn of_player(&mut self, function: &str, player: Expr, span: Span) -> Expr {
        let count = self.world.players.len();
        let opponents = |world: &World, player| Bits::below(count) - world.side_of(player);
        let edge = |turns: usize| {
            move |world: &World, player: usize| world.board.back_edge((world.players[player].facing + turns) % 4)
        };
        match function {
            "opponents" => self.tabled(Kind::Player, player, Type::PLAYERS, span, opponents),
            "opponent" if count != 2 => {
                let error =
                    Diagnostic::error(span, format!("`opponent` is for two players, but this game has {count}"));
                self.fail_in_use(error.hint("use `opponents` for all of them, or `me.left` for the next in turn"))
            }
            "opponent" | "left" => {
                self.tabled(Kind::Player, player, Type::PLAYER, span, |_, player| (player + 1) % count)
            }
            "right" => self.tabled(Kind::Player, player, Type::PLAYER, span, |_, player| (player + count - 1) % count),
            "back_edge" => self.tabled(Kind::Player, player, Type::CELLS, span, edge(0)),
            "far_edge" => self.tabled(Kind::Player, player, Type::CELLS, span, edge(2)),
            _ => self.team_of(player).at(span),
        }
    }

    /// Applies `each` to a player, or unites its results over several.
    pub fn over_players(&mut self, players: Expr, span: Span, each: impl FnOnce(Expr) -> Expr) -> Expr {
        if !matches!(players.ty, Type::Set(Kind::Player | Kind::Team) | Type::TEAM) {
            return each(self.convert(players, Type::PLAYER).required());
        }
        let players = self.convert(players, Type::PLAYERS);
        let (local, player) = self.new_local("player", Type::PLAYER, false, span);
        let one = each(player);
        let ty = one.ty.plural().unwrap_or(Type::Unknown);
        Expr::each(Fold::Gather, local, players, self.convert(one, ty), ty, span)
    }
}
