"""What Karnoeffel asks, and what it measures."""

from cardsim.games.karnoeffel.ranking import NAMES
from cardsim.games.karnoeffel.rules import KarnoeffelRules
from cardsim.games.karnoeffel.views import ALL_CARDS, SEATS, Turn, partner
from cardsim.games.tricks.turns import play_decision
from cardsim.model.cards import RANK_NAMES, SUIT_NAMES
from cardsim.model.game import Game
from cardsim.model.measure import Measure

GAME = Game(
    "karnoeffel",
    KarnoeffelRules,
    pack=ALL_CARDS,
    result=Measure("profit", "Profit", signed=True, units="stakes a deal"),
    par=0.0,
    seats=lambda rules: SEATS,
    partners=lambda seat: [partner(seat)],
    default_strategy="partner",
    checked=False,
)
PLAY = play_decision(GAME, Turn, lambda deal: f"{SUIT_NAMES[deal.chosen]} are chosen; ")

WIN = GAME.measure("win", percent=True)
LEADERS_WIN = GAME.measure("leaders_win", "The side that leads wins", percent=True)
BY_SEAT = GAME.breakdown("by_seat", ["1 and 3", "2 and 4"], rows_are="Seats")
_NAMED = [f"{name} ({RANK_NAMES[rank]})" for rank, name in NAMES.items()]
NAMED_CARDS = GAME.breakdown("named_cards", _NAMED, rows_are="Your side's hidden card", how_often=True)
