"""Many games that are stepped in one call."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import BatchStepper, Game


class Step(NamedTuple):
    """Each array has a row for each game."""

    observations: NDArray[np.float32]
    """What the player to move knows."""
    action_masks: NDArray[np.int8]
    to_move: NDArray[np.int64]
    """An index into the game's players."""
    rewards: NDArray[np.float32]
    """A column for each player, for a game that this step ended."""
    terminated: NDArray[np.bool_]
    """Whether the rules ended the game. The first three arrays are then of the next game."""
    truncated: NDArray[np.bool_]
    """The same, for a game that was cut off or stuck."""


class Batch:
    """`houserule.batch` makes one."""

    def __init__(
        self, game: Game, size: int, reward: Literal["outcome", "score"], threads: int | None
    ) -> None:
        self._stepper = BatchStepper(game, size, reward, threads)
        self.game = game
        self.size = size
        self.spaces = self._stepper.spaces

    def reset(self, seed: int | None = None) -> Step:
        """Begins new games. Without a seed, they are the next ones of the last seed."""
        return Step(*self._stepper.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action in each game. If any is illegal, none is taken."""
        numbers = np.asarray(actions).astype(np.int64, casting="same_kind", copy=False)
        if numbers.ndim != 1:
            raise ValueError(f"the actions must have the shape ({self.size},), not {numbers.shape}")
        return Step(*self._stepper.step(numbers))
