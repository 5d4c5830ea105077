"""Games as PettingZoo environments, and in batches."""

import copy

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import houserule


def part(env, observation, name):
    start, shape = next(one[1:] for one in env.spaces.parts if one[0] == name)
    return observation[start : start + np.prod(shape)].reshape(shape)


# PettingZoo would rather have agents called player_0, and observations without a mask.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", houserule.games())
def test_a_shipped_game_passes_the_tests_of_pettingzoo(name):
    game = houserule.load(name)
    api_test(houserule.env(game), num_cycles=100)
    seed_test(lambda: houserule.env(game), num_cycles=50)


def test_a_column_is_one_action_and_a_win_is_rewarded():
    env = houserule.env("connect-four", render_mode="ansi")
    env.reset(seed=1)
    assert env.spaces.actions == list("1234567")
    for action in [0, 1, 0, 1, 0, 1]:
        env.step(action)
    fork = copy.deepcopy(env)
    with pytest.raises(houserule.IllegalMove):
        env.step(7)
    env.step(0)
    assert (env.rewards, env.terminations["yellow"]) == ({"red": 1, "yellow": -1}, True)
    assert not any(fork.terminations.values())
    assert fork.render() != env.render()


def test_a_large_choice_is_taken_in_steps():
    env = houserule.env("chess")
    env.reset()
    names = env.spaces.actions
    env.step(names.index("g1"))
    seen = env.observe("white")
    assert [names[action] for action in np.flatnonzero(seen["action_mask"])] == ["f3", "h3"]
    assert part(env, seen["observation"], "chosen")[names.index("g1")] > 0
    assert not part(env, env.observe("black")["observation"], "chosen").any()


def test_an_observation_has_the_hand_of_its_seat_and_no_other():
    env = houserule.env("hearts")
    env.reset(seed=3)
    hands = houserule.load("hearts").start(3).view("east")["zones"]
    counts = part(env, env.observe("east")["observation"], "counts")
    for zone in ["east.hand", "west.hand"]:
        row = counts[env.spaces.places.index(zone)]
        held = [name for at, name in enumerate(env.spaces.cards) for _ in range(int(row[at]))]
        assert sorted(held) == sorted(hands[zone])


def test_a_game_that_is_cut_off_is_truncated():
    env = houserule.env(houserule.load("connect-four", max_moves=1))
    env.reset()
    env.step(0)
    assert all(env.truncations.values())
    assert not any(env.terminations.values())


@pytest.mark.parametrize("name", ["connect-four", "leduc-poker", "fireworks"])
def test_a_batch_of_one_plays_as_the_environment_does(name):
    env, batch, ended = houserule.env(name), houserule.batch(name, 1), 0
    env.reset(seed=5)
    step, dice = batch.reset(seed=5), np.random.default_rng(1)
    for _ in range(300):
        seen = env.observe(env.agent_selection)
        assert np.array_equal(seen["observation"], step.observations[0])
        assert np.array_equal(seen["action_mask"], step.action_masks[0])
        action = dice.choice(np.flatnonzero(seen["action_mask"]))
        env.step(action)
        step = batch.step([action])
        assert step.terminated[0] == all(env.terminations.values())
        if step.terminated[0]:
            assert list(step.rewards[0]) == list(env.rewards.values())
            env.reset()
            ended += 1
    assert ended > 0


def test_threads_do_not_change_a_batch():
    def last(threads):
        batch = houserule.batch("pig", 401, threads=threads)
        step = batch.reset(seed=2)
        for _ in range(60):
            step = batch.step(step.action_masks.cumsum(axis=1).argmax(axis=1))
        return step

    assert all(map(np.array_equal, last(1), last(3)))


def test_a_wrong_action_leaves_the_whole_batch_as_it_was():
    batch = houserule.batch("connect-four", 3)
    batch.reset()
    with pytest.raises(houserule.IllegalMove, match="game 2 of the batch"):
        batch.step([0, 0, -1])
    for wrong in [[0, 0], [[0, 0, 0]], [0.5, 0, 0]]:
        with pytest.raises((ValueError, TypeError)):
            batch.step(wrong)
    assert list(batch.step([0, 0, 0]).to_move) == [1, 1, 1]


def test_the_largest_batch_is_made_and_a_larger_is_refused():
    assert len(houserule.batch("tic-tac-toe", 16_384).reset().to_move) == 16_384
    with pytest.raises(ValueError, match="from 1 to 16384"):
        houserule.batch("tic-tac-toe", 16_385)
