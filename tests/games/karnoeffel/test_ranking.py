import pytest

from cardsim.cards import HEARTS, card_name, card_names, highest, holds, parse_cards
from cardsim.games.karnoeffel import beaters, trumps
from reference.karnoeffel import beats
from reference.tricks import code, full_pack

PACK = [card for card in full_pack() if card[0] < 14]


@pytest.mark.parametrize("chosen", range(4))
def test_the_order_agrees_with_what_each_named_card_is_said_to_do(chosen):
    """For every card led, every card that can then be winning, and every card played after that."""
    for led in PACK:
        for best in (card for card in PACK if card == led or beats(card, led, led, chosen)):
            ours = beaters(chosen, code(led), code(best))
            for card in set(PACK) - {led, best}:
                assert holds(ours, code(card)) == beats(card, best, led, chosen), card_name(code(card))


@pytest.mark.parametrize(
    ("led", "beaten_by"),
    [
        ("7H", "J♥"),
        ("KS", "J♥ 6♥ 2♥"),
        ("JS", "K♠ Q♠ J♥ 6♥ 4♥ 3♥ 2♥"),
        ("JH", "nothing"),
        ("4H", "K♥ Q♥ J♥ 6♥ 3♥ 2♥"),
    ],
)
def test_some_leads(led, beaten_by):
    card = highest(parse_cards(led))
    assert card_names(beaters(HEARTS, card, card)) == beaten_by


def test_the_devil_is_no_trump():
    assert card_names(trumps(HEARTS)) == "J♥ 6♥ 5♥ 4♥ 3♥ 2♥"
