import numpy as np
import pytest

from cardsim.cards import HEARTS, card_name, highest, parse_cards
from cardsim.games.karnoeffel import Deal, Turn
from cardsim.games.karnoeffel.game import after
from cardsim.games.tricks import first_trick
from cardsim_strategies.karnoeffel import greedy, partner_card


def cards_in(text):
    return [highest(parse_cards(name)) for name in text.split()]


@pytest.mark.parametrize(
    ("strategy", "hand", "before", "shown", "played"),
    [
        (greedy, "6H 3H 4C", "KS 2S", "KS 2S 4C 9D", "6♥"),
        (partner_card, "6H 3H 4C", "KS 2S", "KS 2S 4C 9D", "4♣"),  # spares the partner's king
        (partner_card, "7H KS JH", "", "KS 8S 8C 8D", "7♥"),  # leads the Devil
        (partner_card, "9S 3D 10C", "", "9S 8S KD 8D", "3♦"),  # leads to the partner's king
        (partner_card, "QS JD 3C", "", "QS KS 8C 8D", "J♦"),  # and not into an opponent's
        (partner_card, "KS 10S 2C", "9S", "9S 2C QS 8D", "K♠"),  # beats the card that is showing on its left
        (partner_card, "5H 4H 6H", "JS 2C 3C", "JS 2C 3C 5H", "4♥"),  # the cheapest that wins
    ],
)
def test_plays(strategy, hand, before, shown, played):
    face_up = int.from_bytes(cards_in(shown), "little")
    deal, trick = Deal(HEARTS, face_up, False, True), first_trick(0b1111, 0)
    for card in cards_in(before):
        trick = after(deal, trick, card)
    assert card_name(strategy(Turn(parse_cards(hand), parse_cards(hand), trick, deal, np.zeros(0)))) == played
