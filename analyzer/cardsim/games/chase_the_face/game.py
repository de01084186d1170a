"""What Chase the Face asks, and what it measures. A trial is a whole game."""

from cardsim.games.chase_the_face.rules import PRESETS, ChaseRules
from cardsim.games.chase_the_face.views import Turn, describe, picture
from cardsim.model.cards import ACE_LOW_PACK, RANK_NAMES
from cardsim.model.game import Game
from cardsim.model.measure import Measure, seat_names


def _seats(rules: ChaseRules) -> tuple[str, ...]:
    return seat_names(rules.players, with_dealer=True)


GAME = Game(
    "chase-the-face",
    ChaseRules,
    title="Chase the Face",
    presets=PRESETS,
    pack=ACE_LOW_PACK,
    result=Measure("win", "Games won", percent=True),
    par=lambda rules: 1 / rules.players,
    unit="game",
    default_n=100_000,
    default_strategy="shrewd",
    checked=False,
)
SWAP = GAME.decision(
    "swap",
    Turn,
    question="Keep your card, or swap it?",
    moves=lambda turn: (False, True),  # a player who has no choice is not asked
    choices=lambda turn: "True to swap or cut, False to keep",
    names={"keep": False, "stand": False, "stick": False, "swap": True, "cut": True, "change": True},
    describe=describe,
    picture=picture,
)

LOSS = GAME.measure("round_loss", "Rounds lost", percent=True)
DEALER_EDGE = GAME.measure(
    "dealer_edge", "Dealer's advantage", scale=lambda rules: rules.players - 1, percent=True, signed=True
)
WIN_BY_SEAT = GAME.breakdown("win_by_seat", _seats, rows_are="Seat at the start")
LOSS_BY_PLACE = GAME.breakdown("loss_by_seat", _seats, rows_are="Seat in the round", of=LOSS)
LOSS_BY_CARD = GAME.breakdown("loss_by_card", RANK_NAMES[1:14], rows_are="Card dealt", of=LOSS)
