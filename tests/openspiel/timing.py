"""Times OpenSpiel's C++ for the benchmark: reads `GAME COUNT` lines, writes seconds."""

import sys
import time

import pyspiel


def rollouts(name: str, games: int) -> float:
    """One search of one simulation plays all the games, with no Python in the loop."""
    game = pyspiel.load_game(name.replace("-", "_"))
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


def main() -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        name, count = line.split()
        games = int(count)
        print(hearts(games) if name == "hearts" else rollouts(name, games), flush=True)


if __name__ == "__main__":
    main()
