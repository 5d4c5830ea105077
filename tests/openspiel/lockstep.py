"""Replays houserule's random games in OpenSpiel, move by move.

Both must agree on who is to move and on the legal moves at every step, and on the result.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyspiel

from pairings import PAIRINGS, Deal, Pairing, State

RULES = Path(__file__).resolve().parents[2] / "rules"
USUAL_GAMES = 1000

Line = dict[str, Any]


class MismatchError(Exception):
    """The two engines differ, or ours did not play the games asked for."""


@dataclass(frozen=True)
class Record:
    """One game, as `run --json` tells it."""

    players: list[str]
    moves: list[Line]
    end: Line


def records(command: list[str]) -> Iterator[Record]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout is not None
        players: list[str] = []
        moves: list[Line] = []
        for line in map(json.loads, process.stdout):
            match line["type"]:
                case "start":
                    players, moves = line["players"], []
                case "move":
                    moves.append(line)
                case "end":
                    yield Record(players, moves, line)
    if process.returncode != 0:
        raise MismatchError(f"houserule exited with status {process.returncode}")


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise MismatchError(f"{what}: houserule has {ours}, OpenSpiel has {theirs}")


def canonical(move: str) -> str:
    """The move with any set of cards in it sorted, since their order means nothing."""
    if "+" not in move:
        return move
    return " ".join("+".join(sorted(word.split("+"))) for word in move.split())


def replay(pairing: Pairing, state: State, record: Record, views: Sequence[Record]) -> None:
    """`views` are the same game as each player saw it, if the pairing compares those."""
    if not record.moves:
        raise MismatchError(f"the game was {record.end['outcome']} before its first move")
    first = record.moves[0]["state"]
    deal = Deal(
        record.players, first["zones"], record.end["state"]["zones"], first.get("variables")
    )
    outcomes = iter(pairing.chance(deal))
    seats = record.players[::-1] if pairing.reversed_seats else record.players

    for number, move in enumerate(record.moves, start=1):
        while state.is_chance_node():
            outcome = next(outcomes, None)
            if outcome is None or outcome not in state.legal_actions():
                raise MismatchError(f"move {number}: OpenSpiel cannot deal as houserule did")
            state.apply_action(outcome)
        agree(f"move {number}, game over", False, state.is_terminal())
        agree(f"move {number}, mover", move["player"], seats[state.current_player()])
        theirs = {canonical(text): actions for text, actions in pairing.moves(state).items()}
        agree(f"move {number}, legal moves", sorted(map(canonical, move["legal"])), sorted(theirs))
        for seat, view in enumerate(views):
            assert pairing.knowledge is not None
            ours, known = pairing.knowledge(state, seat, view.moves[number - 1]["state"])
            agree(f"move {number}, what {seats[seat]} knows", ours, known)
        for action in theirs[canonical(move["move"])]:
            state.apply_action(action)

    agree("game over", True, state.is_terminal())
    if pairing.is_cooperative:
        agree("scores", record.end["scores"], dict(zip(seats, state.returns(), strict=True)))
    else:
        agree("cards left to deal", list(outcomes), [])
        compare_results(pairing, dict(zip(seats, state.returns(), strict=True)), record.end)


def compare_results(pairing: Pairing, returns: dict[str, float], end: Line) -> None:
    best = [player for player, value in returns.items() if value == max(returns.values())]
    drawn = len(best) == len(returns)
    agree("outcome", end["outcome"], "drawn" if drawn else "won")
    agree("winners", end.get("winners", []), [] if drawn else best)
    if pairing.score is not None:
        scores = {player: pairing.score(value) for player, value in returns.items()}
        agree("scores", end.get("scores"), scores)


def check(pairing: Pairing, binary: Path, games: int, seed: int) -> int:
    """Returns the number of moves compared."""
    run = [str(binary), "run", str(RULES / f"{pairing.rules}.rules"), *pairing.flags]
    run.append(f"--seed={seed}")
    game = pyspiel.load_game(pairing.openspiel)
    played = moves = 0
    command = [*run, f"--games={games}", "--json"]
    viewers = [records([*command, f"--view={player}"]) for player in pairing.viewers]
    for record, *views in zip(records(command), *viewers, strict=True):
        played += 1
        moves += len(record.moves)
        try:
            replay(pairing, game.new_initial_state(), record, views)
        except MismatchError as error:
            raise MismatchError(f"{error}\n  to see it: {' '.join(run)} --game={played}") from None
    if played != games:
        raise MismatchError(f"houserule played {played} of {games} games")
    return moves


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the houserule executable")
    parser.add_argument("--games", type=int, help=f"of each (default: up to {USUAL_GAMES})")
    parser.add_argument("--only", metavar="GAME", help="the one rule file to check")
    parser.add_argument("--seed", type=int, default=1, help="(default: %(default)s)")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    if arguments.games is not None and arguments.games < 1:
        parser.error("--games must be at least 1")

    pairings = [one for one in PAIRINGS if arguments.only in (None, one.rules)]
    if not pairings:
        parser.error(f"no pairing is for {arguments.only}")

    failed = 0
    for pairing in pairings:
        games = arguments.games or pairing.most_games or USUAL_GAMES
        try:
            moves = check(pairing, arguments.binary.resolve(), games, arguments.seed)
            print(f"ok     {pairing.name}: {games} games, {moves} moves", flush=True)
        except MismatchError as error:
            failed += 1
            print(f"FAILED {pairing.name}: {error}", flush=True)
    print(f"{len(pairings) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
