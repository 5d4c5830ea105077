"""Times random steps of Connect Four from Python, here and in OpenSpiel.

Each step gives the mover's observation and legal actions, picks one, and takes it.
"""

import random
import statistics
import time
from collections.abc import Callable

import numpy as np
import pyspiel
from open_spiel.python import rl_environment

import houserule

STEPS = 100_000
BATCH = 256
ROUNDS = 5


def pick(mask: list[int]) -> int:
    while not mask[action := int(random.random() * len(mask))]:
        pass
    return action


def openspiel_state() -> int:
    game = pyspiel.load_game("connect_four")
    state = game.new_initial_state()
    for _ in range(STEPS):
        if state.is_terminal():
            state.returns()
            state = game.new_initial_state()
        state.observation_tensor(state.current_player())
        state.apply_action(pick(state.legal_actions_mask()))
    return STEPS


def openspiel_environment() -> int:
    env = rl_environment.Environment("connect_four")
    step = env.reset()
    for _ in range(STEPS // 5):
        step = env.reset() if step.last() else step
        legal = step.observations["legal_actions"][step.observations["current_player"]]
        step = env.step([random.choice(legal)])
    return STEPS // 5


def single() -> int:
    env = houserule.env("connect-four")
    env.reset(seed=1)
    for _ in range(STEPS):
        if env.terminations[env.agent_selection]:
            env.reset()
        env.step(pick(env.observe(env.agent_selection)["action_mask"].tolist()))
    return STEPS


def batched() -> int:
    batch, dice = houserule.batch("connect-four", BATCH), np.random.default_rng(1)
    step, rounds = batch.reset(seed=1), 20 * STEPS // BATCH
    lots = dice.random((101, *step.action_masks.shape), np.float32)
    for number in range(rounds):
        step = batch.step((lots[number % len(lots)] + step.action_masks).argmax(axis=1))
    return rounds * BATCH


def rate(run: Callable[[], int]) -> float:
    started = time.perf_counter()
    return run() / (time.perf_counter() - started)


if __name__ == "__main__":
    runs = [openspiel_state, openspiel_environment, single, batched]
    rounds = [[rate(run) for run in runs] for _ in range(ROUNDS)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for run, own in zip(runs, rates, strict=True):
        print(f"{run.__name__:22} {own:12,.0f} steps a second {own / rates[0]:6.2f}")
