"""`--hand` as people type it."""

import pytest

from cardsim.cards import Card, parse_cards
from cardsim.errors import CardsimError
from cardsim.games.chase_the_face.solver.advice import read_card
from cardsim.games.tricks.advice import cards_in_order
from cardsim.games.twenty_one.rules import read_ranks
from command import cardsim


@pytest.mark.parametrize(
    "text",
    [
        "10♠\ufe0f A♥\ufe0f 2♦\ufe0e",
        "10♠\ufe0fA❤\ufe0f2♦\ufe0f",
        "TsAh2d",
        "[Ts Ah 2d]",
        "10♤ A♡ 2♢",
        "10 ♠, A ♥, 2 ♦",
        "ten of spades, Ace of Hearts and 2 of diamonds",
        "10S-AH-2D",
        "１０Ｓ\u00a0ＡＨ ２Ｄ",
    ],
)
def test_every_game_reads_the_same_cards(text):
    cards = [4 * 10 + 3, 4 * 14 + 2, 4 * 2 + 1]
    assert cards_in_order(text) == cards
    assert parse_cards(text) == sum(1 << card for card in cards)
    assert read_ranks(text, "--hand") == [10, 1, 2]


@pytest.mark.parametrize(
    ("text", "ranks"),
    [("A7", [1, 7]), ("88", [8, 8]), ("22", [2, 2]), ("1010", [10, 10]), ("jack ace", [11, 1])],
)
def test_ranks_may_be_run_together_where_suits_make_no_difference(text, ranks):
    assert read_ranks(text, "--hand") == ranks


def test_chase_the_face_takes_a_rank_alone():
    assert Card(read_card("7")).rank == 7 and Card(read_card("ace")).is_ace
    assert read_card("7", read_card("7")) != read_card("7")


@pytest.mark.parametrize(("text", "cause"), [("KK4", "has no suit"), ("jacks", "is not a card")])
def test_what_is_no_card_is_refused_with_its_cause(text, cause):
    with pytest.raises(CardsimError, match=cause):
        parse_cards(text)


@pytest.mark.parametrize(
    "asked",
    [
        *(f"blackjack --dealer 10 --hand '{total}'" for total in ("16", "11", "9", "soft 18", "H12")),
        "pontoon --hand 11",
    ],
)
def test_a_total_gets_a_request_for_its_cards(asked):
    status, _, err = cardsim(f"solve {asked}")
    assert status == 2 and "is a total" in err and "Name them" in err
