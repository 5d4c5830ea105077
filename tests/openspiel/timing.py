"""Times OpenSpiel's C++ for the benchmarks.

It answers `GAME COUNT` with the seconds of that many random games, and
`search ITERATIONS SEED COLUMN...` with the seconds and the column of one search.
"""

import sys
import time

import pyspiel


def rollouts(name: str, games: int) -> float:
    """One search of one simulation plays all the games, with no Python in the loop."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False)
    state = game.new_initial_state()
    start = time.perf_counter()
    bot.mcts_search(state)
    return time.perf_counter() - start


def hearts(games: int) -> float:
    """A search cannot start at a deal, so random bots play each game in one call."""
    game = pyspiel.load_game("hearts", {"pass_cards": False})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    root = game.new_initial_state()
    root.apply_action(0)  # The root offers passing directions even so; 0 is none.
    start = time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(root.clone(), bots, seed)
    return time.perf_counter() - start


def search(iterations: int, seed: int, *columns: int) -> tuple[float, int]:
    """MCTS at Connect Four after these columns, with one rollout and no solver."""
    game = pyspiel.load_game("connect_four")
    seed = 100 * seed + len(columns)
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, iterations, 1000, False, seed, False)
    state = game.new_initial_state()
    for column in columns:
        state.apply_action(column - 1)
    start = time.perf_counter()
    action = bot.step(state)
    return time.perf_counter() - start, action + 1


def main() -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        name, *words = line.split()
        numbers = [int(word) for word in words]
        if name == "search":
            print(*search(*numbers), flush=True)
        elif name == "hearts":
            print(hearts(numbers[0]), flush=True)
        else:
            print(rollouts(name, numbers[0]), flush=True)


if __name__ == "__main__":
    main()
