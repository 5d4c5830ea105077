"""Any game as a PettingZoo environment."""

from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._native import Game, Stepper

Observation = dict[str, NDArray[Any]]

# A variable has 32 bits, and a place's row may add up those of 512 cards.
LARGEST = float(2**40)


class Env(AECEnv[str, Any, Any]):
    """The agents are the players. `houserule.env` makes one."""

    def __init__(
        self,
        game: Game,
        reward: Literal["outcome", "score"],
        render_mode: Literal["ansi", "human"] | None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        modes = ["ansi", "human"]
        if render_mode is not None and render_mode not in modes:
            raise ValueError(f"the render modes are {modes}")
        self._stepper = Stepper(game, reward)
        self._seats = {name: seat for seat, name in enumerate(game.players)}
        self.game = game
        self.spaces = self._stepper.spaces
        self.metadata = {"name": game.title, "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = game.players
        self.agents = []
        actions = len(self.spaces.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in game.players}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST, LARGEST, (self.spaces.size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in game.players
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals as `houserule run --seed SEED` does, or else the next game of the last seed."""
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._stepper.reset(seed)]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._is_over = False

    def observe(self, agent: str) -> Observation:
        observation, mask = self._stepper.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise RuntimeError("no game is under way, so call reset")
        if self._is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the action can be None only once the game is over")
        mover = self._stepper.step(action)
        if mover is None:
            self._end()
        else:
            self.agent_selection = self.possible_agents[mover]
        if self.render_mode == "human":
            self.render()

    def _end(self) -> None:
        rewards, is_finished = self._stepper.ending()
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, is_finished)
        self.truncations = dict.fromkeys(self.agents, not is_finished)
        self._is_over = True

    def view(self, agent: str) -> dict[str, Any]:
        """What the agent knows, as `Seat.view` gives it."""
        return self._stepper.view(self._seats[agent])

    def render(self) -> str | None:
        """Draws the table as the agent to move knows it."""
        drawing = self._stepper.drawing(self._seats[self.agent_selection])
        if self.render_mode != "human":
            return drawing
        print(drawing, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""
