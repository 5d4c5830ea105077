"""A rules engine for card and board games.

>>> game = load("breach", house_rules=["aces"])
>>> game.simulate(games=1000, seed=1)["games"]
1000
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Literal, Protocol

from ._native import (
    BuiltInBot,
    Error,
    Game,
    IllegalMove,
    Play,
    Seat,
    Spaces,
    __version__,
    check,
    games,
    load,
)

# NumPy and PettingZoo are slow to import, and the command needs neither.
if TYPE_CHECKING:
    from .batches import Batch
    from .environment import Env

__all__ = [
    "Bot",
    "BuiltInBot",
    "Error",
    "Game",
    "IllegalMove",
    "Play",
    "Seat",
    "Spaces",
    "__version__",
    "batch",
    "check",
    "env",
    "games",
    "load",
]


class Bot(Protocol):
    """Anything that chooses moves. A function of the seat serves too."""

    def choose(self, seat: Seat, /) -> str:
        """The text of one of the seat's legal moves."""
        ...


def _loaded(
    game: Game | str | PathLike[str],
    house_rules: Sequence[str],
    settings: Mapping[str, int | bool | str] | None,
) -> Game:
    if not isinstance(game, Game):
        return load(game, house_rules=house_rules, settings=settings)
    if house_rules or settings:
        raise TypeError("this game is already built, so give its house rules and settings to load")
    return game


def env(
    game: Game | str | PathLike[str],
    *,
    house_rules: Sequence[str] = (),
    settings: Mapping[str, int | bool | str] | None = None,
    reward: Literal["outcome", "score"] = "outcome",
    render_mode: Literal["ansi", "human"] | None = None,
) -> Env:
    """The game as a PettingZoo environment."""
    from .environment import Env

    return Env(_loaded(game, house_rules, settings), reward, render_mode)


def batch(
    game: Game | str | PathLike[str],
    size: int,
    *,
    house_rules: Sequence[str] = (),
    settings: Mapping[str, int | bool | str] | None = None,
    reward: Literal["outcome", "score"] = "outcome",
    threads: int | None = None,
) -> Batch:
    """So many games that are stepped together, with the actions and observations of `env`."""
    from .batches import Batch

    return Batch(_loaded(game, house_rules, settings), size, reward, threads)
