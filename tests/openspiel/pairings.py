"""Which OpenSpiel game each rule file is held against, and how their notations translate."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Protocol

import pyspiel


class State(Protocol):
    """The part of `pyspiel.State` that is used here."""

    def current_player(self) -> int: ...
    def is_chance_node(self) -> bool: ...
    def is_terminal(self) -> bool: ...
    def legal_actions(self) -> list[int]: ...
    def action_to_string(self, action: int) -> str: ...
    def apply_action(self, action: int) -> None: ...
    def history(self) -> list[int]: ...
    def returns(self) -> list[float]: ...
    def observation_string(self, player: int) -> str: ...
    def board(self) -> object: ...


Zones = Mapping[str, Sequence[str]]
# OpenSpiel's legal moves in our notation, each with the actions that make it there.
Moves = dict[str, list[int]]


@dataclass(frozen=True)
class Deal:
    """Where our game's cards lay before its first move and after its last."""

    players: Sequence[str]
    first: Zones
    last: Zones
    variables: Mapping[str, Any]

    def round_the_table(self) -> list[str]:
        """The starting hands, as if dealt a card at a time."""
        hands = [self.first[f"{player}.hand"] for player in self.players]
        return [card for cards in zip(*hands, strict=True) for card in cards]


@dataclass(frozen=True)
class Pairing:
    rules: str
    openspiel: str
    moves: Callable[[State], Moves]
    flags: tuple[str, ...] = ()
    # The outcomes that give OpenSpiel the same cards, in the order that it asks for them.
    chance: Callable[[Deal], list[int]] = lambda _: []
    # Our score for an OpenSpiel return, in games that keep one.
    score: Callable[[float], float] | None = None
    # For games that are slow to compare.
    most_games: int | None = None
    # Whether OpenSpiel numbers the players from our last to our first.
    reversed_seats: bool = False
    # Whether all share one score, and the game can end with cards left.
    is_cooperative: bool = False
    # What a seat knows by our view and by OpenSpiel, in one form, and whose views are compared.
    knowledge: Callable[[State, int, Mapping[str, Any]], tuple[object, object]] | None = None
    viewers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return " ".join((self.rules, *self.flags))


def each_action(name: Callable[[State, int], str]) -> Callable[[State], Moves]:
    def moves(state: State) -> Moves:
        actions = state.legal_actions()
        named = {name(state, action): [action] for action in actions}
        if len(named) != len(actions):
            raise ValueError(f"two of the actions {actions} translate to one move: {list(named)}")
        return named

    return moves


def cell(index: int, size: int) -> str:
    """OpenSpiel numbers cells from the top left, and our rows count from the bottom."""
    row, column = divmod(index, size)
    return f"{chr(ord('a') + column)}{size - row}"


def hex_moves(size: int) -> Callable[[State], Moves]:
    return each_action(
        lambda _, action: "swap" if action == size * size else f"place {cell(action, size)}"
    )


def breakthrough_move(state: State, action: int) -> str:
    """OpenSpiel's first player starts at the top, so the rows are turned over."""
    text = state.action_to_string(action)
    return f"move {text[0]}{9 - int(text[1])} {text[2]}{9 - int(text[3])}"


def chess_move(state: State, action: int) -> str:
    """We castle by naming the rook's corner, and promote with a move of its own."""
    move = pyspiel.chess.action_to_move(action, state.board())
    text = move.to_lan()
    if state.action_to_string(action).startswith("O-O"):
        return f"castle {'h' if text[2] == 'g' else 'a'}{text[1]}"
    if len(text) == 4:
        return f"move {text[:2]} {text[2:]}"
    kinds = {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}
    return f"promote {text[:2]} {text[2:4]} {kinds[text[4]]}"


def go(size: int, *flags: str, games: int | None = None) -> Pairing:
    def move(_: State, action: int) -> str:
        """Here OpenSpiel counts its rows from the bottom, as we do."""
        row, column = divmod(action, size)
        return "pass" if row == size else f"place {chr(ord('a') + column)}{row + 1}"

    return Pairing("go", f"go(board_size={size})", each_action(move), flags, most_games=games)


MORRIS_POINTS = [
    f"{column}{7 - row}"
    for row, columns in enumerate(["adg", "bdf", "cde", "abcefg", "cde", "bdf", "adg"])
    for column in columns
]


def morris_move(state: State, action: int) -> str:
    if action >= len(MORRIS_POINTS):
        start, end = divmod(action - len(MORRIS_POINTS), len(MORRIS_POINTS))
        return f"move {MORRIS_POINTS[start]} {MORRIS_POINTS[end]}"
    return f"{'take' if 'Capture' in str(state) else 'place'} {MORRIS_POINTS[action]}"


KUHN_CARDS = ["JS", "QS", "KS", "AS"]
LEDUC_CARDS = ["JH", "JS", "QH", "QS", "KH", "KS"]
HEARTS_CARDS = [rank + suit for rank in [*map(str, range(2, 11)), *"JQKA"] for suit in "CDHS"]


def kuhn(seats: int, *flags: str) -> Pairing:
    def move(state: State, action: int) -> str:
        """OpenSpiel has only Pass and Bet, which mean fold and call once there is a bet."""
        facing_bet = 1 in state.history()[seats:]
        return (["fold", "call"] if facing_bet else ["check", "bet"])[action]

    return Pairing(
        "kuhn-poker",
        f"kuhn_poker(players={seats})",
        each_action(move),
        flags,
        chance=lambda deal: [KUHN_CARDS.index(card) for card in deal.round_the_table()],
        score=lambda chips: chips,
    )


def leduc_move(state: State, action: int) -> str:
    """OpenSpiel says Call and Raise for check and bet too, and offers Fold only against a bet."""
    facing_bet = 0 in state.legal_actions()
    return (["fold", "call", "raise"] if facing_bet else ["fold", "check", "bet"])[action]


def leduc_chance(deal: Deal) -> list[int]:
    return [LEDUC_CARDS.index(card) for card in [*deal.round_the_table(), *deal.last["table"]]]


def hearts(*flags: str, passing: bool = False, options: str = "") -> Pairing:
    # The direction of the pass is a chance node even when passing is off: 0 is none, 1 is left.
    direction = 1 if passing else 0
    actions_before_play = 1 + 52 + (12 if passing else 0)

    def moves(state: State) -> Moves:
        legal = state.legal_actions()
        if len(state.history()) >= actions_before_play:
            return {f"play {HEARTS_CARDS[card]}": [card] for card in legal}
        # OpenSpiel passes its three cards one at a time.
        return {
            "give " + "+".join(HEARTS_CARDS[card] for card in three): list(three)
            for three in combinations(legal, 3)
        }

    return Pairing(
        "hearts",
        f"hearts(pass_cards={passing}{options})",
        moves,
        flags,
        chance=lambda deal: [direction, *map(HEARTS_CARDS.index, deal.round_the_table())],
        score=lambda reward: 26 - reward,
    )


def liars_dice(dice: int) -> Pairing:
    def move(state: State, action: int) -> str:
        text = state.action_to_string(action)
        return "challenge" if text == "Liar" else f"bid {text.replace('-', ' ')}"

    def rolls(deal: Deal) -> list[int]:
        cups = (str(deal.variables[f"{player}.cup"]) for player in deal.players)
        return [int(die) - 1 for cup in cups for die in cup]

    flags = (f"--set=dice={dice}",)
    return Pairing("liars-dice", f"liars_dice(numdice={dice})", each_action(move), flags, rolls)


def dark_hex(size: int, games: int | None = None) -> Pairing:
    def knowledge(state: State, seat: int, view: Mapping[str, Any]) -> tuple[object, object]:
        marks = "".join(state.observation_string(seat).splitlines()[:size])
        # A stone that is joined to an edge has a letter of its own.
        owners = {**dict.fromkeys("xyzX", "black"), **dict.fromkeys("opqO", "white")}
        theirs = {cell(at, size): owners[mark] for at, mark in enumerate(marks) if mark != "."}
        return {name: pile[0]["owner"] for name, pile in view["cells"].items()}, theirs

    return Pairing(
        "dark-hex",
        f"dark_hex(num_rows={size},num_cols={size})",
        hex_moves(size),
        (f"--set=size={size}",),
        most_games=games,
        knowledge=knowledge,
        viewers=("black", "white"),
    )


COLOURS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}


def fireworks(seats: int, lives: int = 3, games: int | None = None) -> Pairing:
    def move(state: State, action: int) -> str:
        words = state.action_to_string(action).strip("()").split()
        if words[0] != "Reveal":
            return f"{words[0].lower()} {int(words[1]) + 1}"
        friend = f"p{(state.current_player() + int(words[2])) % seats + 1}"
        if words[3] == "color":
            return f"tell_colour {friend} {COLOURS[words[4]]}"
        return f"tell_rank {friend} {words[4]}"

    def cards(deal: Deal) -> list[int]:
        hands = [card for player in deal.players for card in deal.first[f"{player}.hand"]]
        order = [*hands, *reversed(deal.first["deck"])]
        return [5 * list(COLOURS).index(card[0]) + int(card[1]) - 1 for card in order]

    return Pairing(
        "fireworks",
        f"hanabi(players={seats},max_life_tokens={lives})",
        each_action(move),
        (f"--set=seats={seats}", f"--set=lives={lives}"),
        cards,
        most_games=games,
        is_cooperative=True,
    )


PAIRINGS = [
    Pairing("tic-tac-toe", "tic_tac_toe", each_action(lambda _, at: f"mark {cell(at, 3)}")),
    Pairing("connect-four", "connect_four", each_action(lambda _, column: f"drop {column + 1}")),
    Pairing("breakthrough", "breakthrough", each_action(breakthrough_move)),
    Pairing("hex", "hex(board_size=7)", hex_moves(7)),
    Pairing("hex", "hex(board_size=4,swap=True)", hex_moves(4), ("--set=size=4", "--with=swap")),
    Pairing("chess", "chess", each_action(chess_move), most_games=200, reversed_seats=True),
    go(9, games=300),
    go(3, "--set=size=3"),
    go(19, "--set=size=19", games=5),
    Pairing("morris", "nine_mens_morris", each_action(morris_move), most_games=300),
    liars_dice(1),
    liars_dice(3),
    dark_hex(3),
    dark_hex(5, games=200),
    fireworks(2),
    # With this many lives, random players come to the end of the deck.
    fireworks(4, lives=30, games=300),
    kuhn(2),
    kuhn(3, "--with=three_players"),
    Pairing(
        "leduc-poker",
        "leduc_poker",
        each_action(leduc_move),
        chance=leduc_chance,
        score=lambda chips: chips,
    ),
    hearts(),
    hearts("--with=passing", passing=True),
    hearts(
        "--with=omnibus,first_blood,only_hearts_break",
        options=",jd_bonus=True,no_pts_on_first_trick=False,qs_breaks_hearts=False",
    ),
]
