"""`cardsim play`, by a person who types whatever the prompt offers."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cardsim
from command import as_json, succeeds

HIGHER = str(Path(__file__).parents[2] / "examples/higher.py")
CARD = r"(?:10|[2-9JQKA])[♠♥♦♣]"


def first_offered(page):
    """Replies with the first move of each prompt, or the first three cards of a hand to pass from."""
    while True:
        *_, before, prompt = page.getvalue().splitlines()
        choices = re.search(r"\[(.*)\] >", prompt)[1]
        yield (
            " ".join(re.findall(CARD, before)[:3])
            if "any" in choices
            else re.split(r",| (?=\w+[♠♥♦♣])", choices)[0]
        )


def played(game, moves=None, **options):
    page = io.StringIO()
    summary = cardsim.play(game, moves=moves or first_offered(page), file=page, **{"seed": 1} | options)
    return summary, page.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options"),
    [
        *((game, {}) for game in ("pontoon", "blackjack", "spanish-21", "cuckoo", "karnoeffel")),
        ("teen-patti", {"against": "pot-odds"}),
        ("pontoon", {"rules": "shoot"}),
        ("black-maria", {"rules": "hearts-match", "set": {"match-to": 1}}),
        ("knock-out-whist", {"set": {"dogs-life": "yes", "cards": 3}}),
        ("pelmanism", {"set": {"pairs": 3}}),
    ],
)
def test_every_game_is_played_to_its_end(game, options, caplog):
    summary, page = played(game, n=2, **options)
    assert (
        summary.played == 2 and summary.judged and "not allowed" not in page and "silent" not in caplog.text
    )


def test_no_hidden_card_is_shown():
    dealt = as_json("black-maria --seed 4 -n 1 --show 1")["shown"][0]["lines"]
    ours = set(re.findall(CARD, dealt[0] + next(line for line in dealt if "to seat 1" in line)))
    _, page = played("black-maria", ["rules", " ".join(re.findall(CARD, dealt[0])[:3])], seed=4, coach="off")
    table = page[page.index("Deal 1") :]
    assert set(re.findall(CARD, re.sub(r"  - .*", "", table))) == ours


def test_the_coach_prices_a_mistake_as_counting_does():
    """Against one who never changes, keeping a 2 wins only from a lower 2, and changing wins by symmetry."""
    seed = next(s for s in range(200) if "rank: 2 " in played(HIGHER, ["quit"], seed=s, players=2)[1])
    summary, page = played(HIGHER, ["no"], seed=seed, players=2, against="threshold:keep=0", n=1)
    (mistake,) = summary.mistakes
    kept = 2 * 1.5 / 51 - 1  # the view has no suit, so 1.5 of the other cards are lower, on average
    assert mistake.made.value.mean == pytest.approx(kept, abs=4 * mistake.made.value.se)
    assert mistake.better.value.mean == pytest.approx(0, abs=4 * mistake.better.value.se)
    assert "Coach: yes was better" in page and "no (yours)" in succeeds(
        mistake.command.removeprefix("cardsim")
    )


def test_hints_undo_and_bad_moves():
    summary, page = played(
        "pontoon", ["hint", "dance", "stick", "twist", "undo", "s"], seed=3, n=2, coach="off"
    )
    assert "Hint: stick" in page and "'dance' is no move" in page and "Coach" not in page
    plain, _ = played("pontoon", ["twist", "undo", "stick"], seed=5, n=1)
    assert plain.text("json") == played("pontoon", ["stick"], seed=5, n=1)[0].text("json")
    assert summary.played


def test_luck_and_skill_add_up():
    summary, _ = played("blackjack", ["hit"] * 40, n=5)
    assert summary.mistakes and summary.total == pytest.approx(
        5 * summary.usual - summary.cost.mean + summary.luck
    )
    worst = summary.mistakes[0]
    values = {row["label"]: row["mean"] for row in as_json(worst.command.removeprefix("cardsim"))["results"]}
    assert values[worst.better.name] - values["hit"] == pytest.approx(worst.made.loss.mean)


def test_a_drill_brings_back_what_was_missed():
    _, page = played("blackjack", ["stand"] * 5, drill=True)
    hands = re.findall(r"Your turn: (.*)", page)
    assert hands[4] == hands[0] and len(set(hands[:4])) == 4


def test_a_shoe_drill_asks_for_the_count():
    _, page = played(
        "blackjack", ["1", "stand", "no"] * 9, drill=True, set={"penetration": "75%"}, coach="off"
    )
    before = page[: page.index("running count")]
    seen = [*re.findall(r"holds ([\w ]+),", before), *re.findall(r"turns up (\w+ \w+)", before)]
    seen += re.findall(r", hits ([\w ]+),", before)
    last = before[before.rindex("Round") :]
    seen += re.findall(r"shows an? (\w+)", last) if "turns up" not in last else []
    tags = [1 if c in "23456" else 0 if c in "789" else -1 for cards in seen for c in cards.split()]
    assert re.search(r"Hi-Lo\? > (\w+)\n(.*)", page).groups() in [("1", "Right.")] * (sum(tags) == 1) + [
        (reply, f"It is {sum(tags):+d}.") for reply in ("1", "stand", "no")
    ]


def test_it_works_through_a_pipe():
    command = [sys.executable, "-m", "cardsim", "play", "pontoon", "--seed", "3"]
    ended = subprocess.run(
        command, input=b"\xff\nstick\n", capture_output=True, env=os.environ | {"NO_COLOR": "1"}
    )
    assert ended.returncode == 0 and b"in 1 round" in ended.stdout and b"\x1b" not in ended.stdout
