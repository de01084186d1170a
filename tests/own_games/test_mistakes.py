"""A mistake in a game gets one message with its place, and `check` finds what would otherwise pass unseen."""

import json
from pathlib import Path

import pytest

from cardsim.engine.planning.registry import GAMES
from command import cardsim, succeeds
from manual import ROOT

HIGHER = (ROOT / "examples" / "higher.py").read_text(encoding="utf-8")
BEST = "    best = max(cards)\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edited(*changes):
    text = HIGHER
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    Path("game.py").write_text(text, encoding="utf-8")
    return text


# A key picks one of several cases, so that they share one compilation.
WITH_A_CASE = "    players: int = 3\n", "    players: int = 3\n    case: int = 0\n"
MISTAKES = {
    "best = cards[rank_of(cards[0]) // 14 * 9]": "IndexError",
    "table.score(0, 1 / 11)": "cannot be held exactly",
    "table.score(-1, 1)": "no seat -1",
    "table.score(0, 10**15)": "too large",
    "table.deal(60)": "pack is empty",
    "best //= changes": "ZeroDivisionError",
    "while best: changes ^= 1": "never ends",
    "while best: change.ask(table, 0, Turn(2, 0))": "never ends",
    "change.ask(table, 0, (2, 0))": "another class",
}


@pytest.mark.parametrize(("case", "line"), list(enumerate(MISTAKES)))
def test_a_mistake_is_named_with_its_line(case, line):
    cases = "".join(f"    if rules.case == {at}:\n        {each}\n" for at, each in enumerate(MISTAKES))
    number = edited(*WITH_A_CASE, BEST, BEST + cases).splitlines().index(f"        {line}") + 1
    status, out, err = cardsim(f"game.py --set case={case} -n 1000 --seed 1")
    assert (status, out) == (2, "") and "cannot be compiled" not in err
    assert MISTAKES[line] in err and f"game.py, line {number}" in err and "Traceback" not in err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "    for seat in range(rules.players):\n        table.score",
            "    for seat in range(2):\n        table.score",
            "seat 2 was never scored",
        ),
        ("    rank: int", "    rank: dict", "field 'rank' cannot be compiled"),
        ("(False, True)", "(0.5, 1.5)", "a move must be a whole number"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(old, new, cause):
    edited(old, new)
    status, _, err = cardsim("game.py -n 1000 --seed 1")
    assert status == 2 and cause in err and "game.py, line" in err


def results(line):
    ended = cardsim(f"{line} --format json")
    assert ended.status == 0, ended.err
    return json.loads(ended.out)["results"], ended.err


def test_what_cannot_be_compiled_plays_the_same_after_one_note():
    edited()
    fast, _ = results("game.py -n 500 --seed 1 --seat 1")
    edited(
        BEST, "    best = max(collections.Counter(cards))\n", "from typing", "import collections\nfrom typing"
    )
    slow, notes = results("game.py -n 500 --seed 1 --seat 1")
    assert slow == fast and notes.count("cannot be compiled") == 1


def test_ordinary_python_is_compiled():
    edited()
    plain, _ = results("game.py -n 500 --seed 1 --seat 1")
    edited(
        BEST,
        "    pairs = sorted([(card, seat) for seat, card in enumerate(cards)], reverse=True)\n"
        "    best = int(np.array([rules.score(pairs[0][0]), min(cards)]).max()) + rules.rank\n",
        "from typing",
        "import enum\nimport numpy as np\nfrom typing",
        "    players: int = 3\n",
        "    players: int = 3\n\n    def score(self, card):\n        return card\n\n"
        "    @property\n    def rank(self):\n        return 0\n",
        "    changes: int ",
        "    @property\n    def seats(self):\n        return self.rank\n\n    changes: int ",
        "class Turn",
        "class Move(enum.IntEnum):\n    KEEP = 0\n    CHANGE = 1\n\n\nclass Turn",
        "(False, True)",
        "list(Move)",
        "turn.rank < keep",
        "int(tuple(Move)[int(turn.seats < keep)])",
    )
    found, notes = results("game.py -n 500 --seed 1 --seat 1")
    assert found == plain and "cannot be compiled" not in notes


def test_an_edited_game_refuses_its_checkpoint():
    edited()
    succeeds("game.py -n 1000 --seed 1 --checkpoint saved.json")
    succeeds("game.py -n 2000 --seed 1 --checkpoint saved.json")
    before = Path("saved.json").read_bytes()
    edited("max(cards)", "min(cards)")
    status, _, err = cardsim("game.py -n 3000 --seed 1 --checkpoint saved.json")
    assert status == 2 and "game was edited" in err and Path("saved.json").read_bytes() == before


@pytest.mark.slow
def test_exact_says_at_once_that_there_are_too_many_deals():
    edited()
    status, _, err = cardsim("game.py --players 6 --exact")
    assert status == 2 and "1,000,000,000 at most" in err


LEAKS = ["max(cards)", "cards[seat - 1]", "cards[(seat + 1) % 3] % 2", "int(cards[seat] == max(cards))"]


@pytest.mark.parametrize("case", range(len(LEAKS)), ids=LEAKS)
def test_check_finds_a_view_that_leaks(case):
    edited(*WITH_A_CASE, "cards[seat]), changes)", f"cards[seat]), [{', '.join(LEAKS)}][rules.case])")
    status, out, _ = cardsim(f"check game.py --set case={case} -n 5000 --seed 1")
    assert status == 2 and "secret: FAILED" in out and "changes" in out


@pytest.mark.slow
def test_check_finds_a_hidden_card_and_allows_an_open_one():
    peek = "cards[seat]), changes)", "cards[seat]), top)"
    edited("    changes = 0\n", "    changes, top = 0, table.draw()\n", *peek)
    assert "make sure that is meant" in " ".join(succeeds("check game.py -n 2000 --seed 1").split())
    edited("    changes = 0\n", "    changes, top = 0, table.draw()\n    table.hide(top)\n", *peek)
    assert "a card is hidden" in " ".join(cardsim("check game.py -n 2000 --seed 1").out.split())


def test_check_finds_a_deal_that_remembers_the_last():
    edited(
        "@game.play",
        "PAST = []\n\n\n@game.play",
        BEST,
        "    PAST.append(cards)\n    best = cards[len(PAST) % 7 % 3]\n",
    )
    assert "repeatable: FAILED" in cardsim("check game.py -n 2000 --seed 1").out


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow
def test_every_built_in_game_passes_check(name):
    assert "No check failed" in succeeds(f"check {name} -n 400 --seed 1")


@pytest.mark.slow
def test_generators_and_keys_are_compiled_and_mean_what_they_do_in_python():
    edited(
        BEST,
        "    suit = table.roll(4) - 1\n"
        "    best = max(cards, key=lambda card: card % 4 == suit) if any(c > 50 for c in cards) else 0\n"
        "    best = best or min(cards, key=rank_of) + all(rank_of(c) > 5 for c in cards)\n"
        "    table.score(0, sum(1 for c in cards if c > 30) + max(c % 7 for c in cards))\n",
    )
    found = cardsim("check game.py -n 20000 --seed 1")
    assert "compiled: passed" in found.out and "cannot be compiled" not in found.err


def test_a_generator_that_stops_early_is_not_run_to_its_end():
    edited(BEST, f"    changes = any(table.flip() for _ in range(3))\n{BEST}    best += table.roll(2) - 1\n")
    assert "FAILED" not in succeeds("check game.py -n 1000 --seed 1")


def test_a_result_that_never_varied_is_not_passed_off_as_exact():
    edited("rules.players - 1 if cards[seat] == best else -1", "1000 if table.roll(10**8) == 1 else 0")
    assert "a rarer result would not show" in " ".join(succeeds("game.py -n 1000 --seed 1").split())
