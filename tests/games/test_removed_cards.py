"""`--removed` in the built-in games between players."""

from collections import Counter
from itertools import combinations

import pytest

import cardsim
from command import cardsim as run
from reference import brag


def cells(results, breakdown):
    return results.breakdowns.query("breakdown == @breakdown").set_index("row")


def test_brag_deals_the_hands_that_the_rest_of_the_pack_can_make():
    """The run is long enough for the fast path, which deals from 52 cards and must stand aside."""
    removed = "JC 9D AS AH"
    pack = [card for card in brag.PACK if card not in brag.read_cards(removed)]
    rules = {"ranking": "braggers", "braggers": "AD 9D JC"}
    ways = Counter(brag.worth(rules, hand)[-1] for hand in combinations(pack, 3))
    found = cardsim.simulate("brag", removed=removed, players=2, n=2_000_000, seed=1)
    hands = cells(found, "by_class")
    for name, number in ways.items():
        expected = number / ways.total()
        assert hands["how_often"][name] == pytest.approx(expected, abs=4 * hands["how_often_se"][name])
    assert "removed J♣ 9♦ A♠ A♥" in found.title() and "Nobody knows" in found.table["assumption"][0]


def test_chase_the_face_ends_with_the_fewest_cards_allowed():
    low = [*"A23456789JQ", "10"] * 4
    found = cardsim.simulate(
        "chase-the-face", removed=low[1:], players=4, set={"ties": "all"}, n=300_000, seed=1
    )
    assert cells(found, "loss_by_card")["mean"].dropna().index.tolist() == ["A", "K"]


@pytest.mark.parametrize(
    ("game", "last"), [("knock-out-whist", "7C 7D 7H"), ("karnoeffel", "7 7 7 7 8 8 8 8")]
)
def test_a_trick_game_plays_with_just_enough_cards_and_no_fewer(game, last):
    removed = " ".join([*"23456" * 4, last])
    told = run(f"{game} --removed '{removed}' -n 100 --show 5 --seed 1")
    stories = told.out.partition("removed")[0]
    assert told.status == 0 and "9♠" in stories and not any(f"{rank}♠" in stories for rank in "23456")
    refused = run(f"{game} --removed '{removed} K'")
    assert refused.status == 2 and "would be left" in refused.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hearts", "deals out its whole pack"),
        ("pelmanism", "deals out its whole pack"),
        ("solve brag", "solve needs the whole pack"),
        ("solve knock-out-whist --hand AS", "solve needs the whole pack"),
        ("play karnoeffel", "The coach needs the whole pack"),
        ("report chase-the-face", "A report needs the whole pack"),
        ("chase-the-face --players 2 --exact", "--exact needs the whole pack"),
        ("brag --strategy equilibrium", "equilibrium needs the whole pack"),
        ("brag --against search", "search needs the whole pack"),
    ],
)
def test_what_would_reckon_with_the_missing_cards_is_refused(line, cause):
    ended = run(f"{line} --removed KH")
    assert ended.status == 2 and cause in ended.err


def test_a_checkpoint_does_not_go_on_with_the_whole_pack(tmp_path):
    line = f"brag --seed 1 --checkpoint {tmp_path / 'run.ckpt'}"
    assert run(f"{line} -n 100 --removed KH").status == 0
    ended = run(f"{line} -n 200")
    assert ended.status == 2 and "and now none is given" in ended.err
