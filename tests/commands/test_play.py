"""`cardsim play`, by a person who types whatever the prompt offers."""

import io
import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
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


def test_only_legal_moves_are_offered_and_they_may_be_asked_for_politely():
    _, page = played("pontoon", ["buy one", "twist me one", "quit"], seed=11, bank="rule", coach="off")
    assert "split" not in page and "[stick, twist, buy, buy for 2]" in page
    assert "buys a queen for 1" in page and "twists a 9" in page


@pytest.mark.parametrize("options", [{}, {"set": "shuffle=75%"}], ids=["fresh", "a sitting"])
def test_undo_takes_back_the_move_that_ended_a_round(options):
    options |= {"seed": 11, "bank": "rule", "n": 4, "coach": "off"}
    undone, page = played("pontoon", ["stick", "undo", "twist", *["stick", "twist"] * 9], **options)
    assert re.search(r"sticks on.*Your profit.*Round \d.*Taken back: stick", page, re.S)
    plain, _ = played("pontoon", ["twist", *["stick", "twist"] * 9], **options)
    assert undone.played == 4 and undone.text("json") == plain.text("json")


@pytest.mark.parametrize("options", [{"players": 3}, {"rules": "british-table", "players": 3}])
def test_a_full_table_hides_its_cards_until_the_showdown_and_is_settled_round_by_round(options):
    summary, page = played("pontoon", bank="rule", n=3, seat=3, coach="off", **options)
    rounds = re.split(r"^Round \d", page, flags=re.M)[1:]
    assert len(rounds) == 3 and all(each.count("Your profit") == 1 for each in rounds)
    assert sum(map(float, re.findall(r"Your profit: (\S+)\. In", page))) == summary.total
    before, after = next(each for each in rounds if "Your turn" in each).split("The banker turns up")
    for seat in 1, 2:
        (shown,) = re.findall(rf"Seat {seat} shows ([\w ]+), and (?:wins|loses)", after)
        seen = re.findall(rf"Seat {seat}: cards ([\w ?]+),", before)[-1].split()
        assert (
            seen[:2] == ["??", "??"] or f"Seat {seat} is bust" in before or f"{seat} has a pontoon" in before
        )
        assert all(each in ("??", card) for each, card in zip(seen, shown.split(), strict=True))


def test_the_bankers_coach_agrees_with_counting():
    """From an endless pack, against a punter who has stuck on two cards, as he does from 15."""
    chance = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}

    def total(hard, ace):
        return hard + 10 if ace and hard <= 11 else hard

    hands = [(total(a + b, 1 in (a, b)), chance[a] * chance[b]) for a in chance for b in chance]
    hands = [(each, often) for each, often in hands if 15 <= each < 21]

    def sticking(own):
        return sum(often * ((own > each) - (own < each)) for each, often in hands) / sum(o for _, o in hands)

    @cache
    def twisting(hard, ace):
        after = [(hard + card, ace or card == 1, often) for card, often in chance.items()]
        return sum(o * (-1 if h > 21 else max(sticking(total(h, a)), twisting(h, a))) for h, a, o in after)

    options = {"rules": "simple", "set": "decks=infinite", "role": "banker", "against": "threshold:stick=15"}
    checked = 0
    for seed in range(40):
        summary, page = played("pontoon", ["stick"], n=1, seed=seed, **options)
        assert "Seat 1 holds" not in page and "Seat 1 is dealt" not in page
        found = re.search(r"hard (\d+) in 2 cards, against a hand of 2 cards", page)
        if found and summary.mistakes:
            (mistake,), own = summary.mistakes, int(found[1])
            assert mistake.made.value.mean == pytest.approx(sticking(own))
            assert mistake.better.value.mean == pytest.approx(twisting(own, False))
            won = re.search(r"Your profit: (\S+)\. In", page)[1]
            assert summary.table["total"][0] == float(won) and "stick (yours)" in succeeds(
                mistake.command[8:]
            )
            checked += 1
    assert checked >= 3


def test_karnoeffel_shows_the_partner_and_names_the_powers():
    _, page = played("karnoeffel", ["quit"], seed=2, seat=3)
    assert "Seat 1 (partner): played 9♥" in page and "face up 3♣ Over-taker" in page
    assert "J♣ Karnoeffel, 7♣ Devil (if led)" in page


def test_chase_the_face_keeps_its_seat_numbers_as_the_deal_moves():
    _, page = played("chase-the-face", n=1, seat=3, coach="off")
    assert set(re.findall(r"Seat (\d) \(you", page)) == {"3"}
    assert re.findall(r"Seat (\d) \((?:you, )?dealer\)", page)[:2] != ["5", "5"]


def test_a_drill_tells_the_earlier_moves():
    _, page = played("chase-the-face", ["keep"], drill=True, seat=3, n=1)
    assert re.search(r"Seat 2 (keeps|swaps|must keep|shows)", page[: page.index("Your card")])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_table_and_keeps_no_card_of_pelmanism():
    import pty

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "cardsim", "play", "pelmanism", "--seed", "1", "--coach", "off"]
    env = os.environ | {"TERM": "xterm", "COLUMNS": "80", "NO_COLOR": "1", "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env):
        os.close(theirs)
        os.write(ours, b"3\n20\n\n\n\nquit\n")
        shown = b""
        with suppress(OSError):  # which is how a pseudo-terminal ends
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    on_its_own_screen = re.compile(r"\x1b\[\?1049h(.*?)\x1b\[\?1049l", re.S)
    first, *_, last = screens = on_its_own_screen.findall(shown.decode())
    rows = [
        re.findall(r"\d+", line)
        for line in re.sub(r"\x1b\[[\d;]*m", "", first).splitlines()
        if line.count("│") > 2
    ]
    assert rows == [[str(9 * row + place) for place in range(9)] for row in range(6)]
    assert "8♦" in screens[2] and "8♦" not in last and last.count("·") == 2
    assert "8♦" not in on_its_own_screen.sub("", shown.decode())
