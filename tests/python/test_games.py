"""The module as it is installed: loading, playing and simulating."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import houserule

COMMAND = str(Path(sys.executable).with_name("houserule"))


def command(*words):
    return subprocess.run([COMMAND, *words], capture_output=True, text=True)


def test_a_simulation_is_what_the_command_prints():
    game = houserule.load("breach", house_rules=["aces"], settings={"cards_per_turn": 3})
    call = "sim breach --with aces --set cards_per_turn=3 --games 300 --seed 1 --json"
    report, printed = game.simulate(games=300, seed=1), json.loads(command(*call.split()).stdout)
    assert report | {"timing": 0} == printed | {"timing": 0}
    assert (command("sim", "braech").returncode, command("smi").returncode) == (1, 2)


def test_a_comparison_finds_what_a_house_rule_does():
    aces = houserule.load("breach", house_rules=["aces"])
    report = houserule.load("breach").compare({"aces": aces}, games=500, seed=7)
    assert report["arms"][1]["differences"]["turns"]["high"] < 0


def test_a_game_is_played_seen_and_cloned():
    play = houserule.load("kuhn-poker").start(seed=1)
    assert play.view("p2")["zones"]["p1.hand"] == ["?"]
    assert play.view("p1")["zones"]["p1.hand"] == play.state()["zones"]["p1.hand"]
    copy, moves = play.clone(), play.legal_moves()
    with pytest.raises(houserule.IllegalMove, match="dance"):
        play.play("dance")
    while play.to_move:
        play.play(play.legal_moves()[0])
    assert play.result()["winners"] == play.winners != []
    assert (copy.to_move, copy.legal_moves(), copy.result()) == ("p1", moves, None)


def test_an_error_has_its_source_line(tmp_path):
    path = tmp_path / "café.rules"
    path.write_text('game "G"\nplayers a, b\nturn: shuffle dekc\n')
    with pytest.raises(houserule.Error, match=r"3 \| turn: shuffle dekc") as caught:
        houserule.load(path)
    assert caught.value.problems == houserule.check(path)
    path.write_text(
        'game "G"\nplayers a, b\nvariable n = 0\nturn: ask me to go\naction go: n = 1 / n\n'
    )
    with pytest.raises(houserule.Error, match="n = 1 / n"):
        houserule.load(path).start().play("go")


class Greedy:
    def choose(self, seat):
        for move in seat.legal_moves():
            imagined = seat.imagine(1)
            imagined.play(move)
            if seat.player in imagined.winners:
                return move
        return seat.legal_moves()[0]


def test_an_object_or_a_function_is_a_bot():
    game = houserule.load("connect-four")
    wins = game.simulate(40, 1, bots=[Greedy(), "random"], swap_seats=True)["bot_wins"]
    assert wins["Greedy"] > wins["random"]
    play, bots = game.start(1), {"red": Greedy(), "yellow": game.bot("ismcts:500", seed=7)}
    while play.to_move:
        play.play(bots[play.to_move].choose(play.seat()))
    assert play.winners == ["yellow"]
    with pytest.raises(ZeroDivisionError):
        game.simulate(5, 1, bots=lambda seat: 1 / 0)
    with pytest.raises(houserule.Error, match="not legal"):
        game.simulate(5, 1, bots=lambda seat: "drop 9")


def test_a_bot_is_shown_only_its_own_hand():
    def nosy(seat):
        zones = seat.view()["zones"]
        assert {zones["p1.hand"][0] == "?", zones["p2.hand"][0] == "?"} == {True, False}
        return seat.legal_moves()[0]

    assert houserule.load("kuhn-poker").simulate(10, 1, bots=nosy)["games"] == 10


@pytest.mark.parametrize("is_thinking", [False, True])
def test_a_long_call_lets_other_threads_run_and_heeds_ctrl_c(is_thinking):
    game = houserule.load("chess")
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        if is_thinking:
            game.bot("ismcts:3600s").choose(game.start().seat())
        game.simulate(games=10**12)
    # It has stopped once the process comes to rest.
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.02:
            return
    pytest.fail("the games go on")
