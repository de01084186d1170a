"""`solve --hand` in the three games."""

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.cards import parse_cards
from cardsim.games.karnoeffel import face_up
from cardsim.model.scenario import Question
from trick_tables import scenario, watch

SEVENTEEN = "AS KS QS 7H 5H 4H 3H 2H 6D 5D 4D 3D 2D 6C 5C 4C 3C"
THIRTEEN = "QS 2S AH 3H 9D 8D 7D 6D 5D 4D 3D KC 3C"
HEARTS_UNPASSED = {"preset": "hearts", "pass-cards": 0}


def card(name):
    return parse_cards(name).bit_length() - 1


def openings(game, hand, keys=None, seat=None, **options):
    played = scenario(game, keys=keys)
    opening, decision, moves = played.game.advice.first_moves(
        played.rules, Question(hand, seat=seat, options=options)
    )
    return {label: {"opening": opening, "first_move": (decision, move)} for label, move in moves.items()}


@pytest.mark.parametrize(
    ("game", "hand", "keys", "options", "moves"),
    [
        ("black-maria", THIRTEEN, HEARTS_UNPASSED, {}, ["Play K♣", "Play 3♣"]),
        ("black-maria", THIRTEEN.replace("3C", "2C"), HEARTS_UNPASSED, {}, ["Lead 2♣"]),
        ("knock-out-whist", "AS 2D", {"cards": 2}, {"turned": "3D"}, ["Lead A♠", "Lead 2♦"]),
        ("knock-out-whist", "AS 2D", {"trumps": "turned"}, {}, ["Lead A♠", "Lead 2♦"]),
        ("karnoeffel", "7H KS 2H 9C 7D", {}, {}, ["Lead K♠", "Lead 9♣", "Lead 7♥", "Lead 7♦", "Lead 2♥"]),
        (
            "karnoeffel",
            "7H KS 2H 9C 7D",
            {"devil-opens": False},
            {"shown": "7S 10D KC"},
            ["Lead K♠", "Lead 9♣", "Lead 7♦", "Lead 2♥"],
        ),
    ],
)
def test_each_legal_first_card_is_offered_and_then_played(game, hand, keys, options, moves):
    found = openings(game, hand, keys, **options)
    assert list(found) == moves
    for label, given in found.items():
        turn = next(turn for turn, _ in watch(game, "random", keys, 0, **given).turns if turn.trick.seat == 0)
        assert turn.hand == parse_cards(hand) ^ parse_cards(label.split()[1])


def test_the_cards_that_are_given_are_dealt():
    given = openings("karnoeffel", "8H KS 2H 9C 7D", shown="9S 3D 3C")["Lead K♠"]
    deal = watch("karnoeffel", "random", {}, 0, **given).turns[0][0].deal
    assert [face_up(deal, seat) for seat in range(4)] == [*map(card, ["8H", "9S", "3D", "3C"])]
    assert deal.chosen == 1

    given = openings("knock-out-whist", "AS KS 4D 5D 9D 2C QH", {"players": 7}, turned="3H")["Lead A♠"]
    turn, hands = watch("knock-out-whist", "random", {"players": 7}, 0, **given).turns[0]
    assert (turn.deal.turned, turn.deal.trumps) == (card("3H"), 2)
    assert not sum(hands.values()) & parse_cards("3H")


@pytest.mark.slow
def test_bare_top_spades_are_passed_and_top_trumps_are_named():
    table = cardsim.solve("black-maria", hand=SEVENTEEN, n=2000, seed=1).table
    assert table.loc[table["mean"].idxmin(), "label"] == "Pass A♠ K♠ Q♠"
    table = cardsim.solve("knock-out-whist", hand="AD KD QD", n=2000, seed=1).table
    assert table.set_index("label")["mean"]["Name diamonds"] == 1


@pytest.mark.parametrize(
    ("game", "hand", "asked", "complaint"),
    [
        ("black-maria", "QS AS", {}, "takes 17 cards here, not 2"),
        ("black-maria", SEVENTEEN.replace("3C", "2C"), {}, "2♣, which this game plays without"),
        ("black-maria", SEVENTEEN, {"keys": {"pass-cards": 0}, "seat": 1}, "leave out --seat"),
        ("knock-out-whist", "", {}, "takes 1 to 7 cards"),
        ("knock-out-whist", "AS", {"turned": "2S"}, "you name trumps"),
        ("knock-out-whist", "AS", {"keys": {"cards": 1}, "turned": "AS"}, "in your hand"),
        ("karnoeffel", "AS 2S 3S 4S 5S", {}, "plays without"),
        ("karnoeffel", "7S 2S 3S 4S 5S", {"shown": "KD"}, "takes 3 cards"),
        ("karnoeffel", "7S 2S 3S 4S 5S", {"keys": {"devil-opens": False}}, "--shown"),
    ],
)
def test_a_hand_that_cannot_be_is_refused(game, hand, asked, complaint):
    with pytest.raises(CardsimError, match=complaint):
        openings(game, hand, **asked)
