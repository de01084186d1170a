"""What Brag asks, and what it measures."""

from math import lcm

from cardsim.games.brag import views
from cardsim.games.brag.coarse import CRIB
from cardsim.games.brag.hands import HandClass, class_name
from cardsim.games.brag.rules import PRESETS, BragRules
from cardsim.games.brag.views import FIRST_STAKE, RETIRE, SEE, Blind, Turn
from cardsim.model.game import Game
from cardsim.model.measure import Measure, seat_names


def scale_of(rules: BragRules) -> int:
    """Parts of a unit in which any number of winners can share a pool."""
    return lcm(*range(1, rules.players + 1))


def classes_dealt(rules: BragRules) -> list[HandClass]:
    """The classes that some hand falls into, best first."""
    wild = (HandClass.WILD_PAIR, HandClass.WILD_THREE)
    return [each for each in reversed(rules.classes) if rules.braggers != "none" or each not in wild]


def fitted(turn: Turn, move: int) -> int:
    """A first move that is named as if the stake were still 1, fitted to the betting so far."""
    if move == SEE:
        return SEE if turn.may_see else turn.stake
    return RETIRE if move == RETIRE else min(turn.stake + move - FIRST_STAKE, turn.max_stake)


def _class_names(rules: BragRules) -> list[str]:
    return [class_name(each).capitalize() for each in classes_dealt(rules)]


GAME = Game(
    "brag",
    BragRules,
    presets=PRESETS,
    result=lambda rules: Measure("profit", "Profit", scale_of(rules), signed=True, units="units a deal"),
    par=0.0,
    default_strategy="pot-odds",
    checked=False,
)
BET = GAME.decision(
    "bet",
    Turn,
    question="Retire, match, raise or see?",
    moves=views.moves,
    legal=views.is_legal,
    choices=views.choices,
    spell=views.spell,
    describe=views.describe,
    names=views.NAMES,
    meant=views.meant,
    picture=views.picture,
    say=views.say,
    fit=fitted,
    coarse=CRIB,
)
LOOK = GAME.decision(
    "look",
    Blind,
    question="Look at your cards, or stay blind?",
    moves=lambda blind: (False, True),
    names={"blind": False, "stay": False, "stay-blind": False, "look": True},
    when=lambda rules: rules.blind,
    describe=lambda blind: (
        f"seat {blind.seat + 1} is blind, with a pool of {blind.pool} and a stake of {blind.stake}."
    ),
    picture=views.picture_of_pool,
)

WIN = GAME.measure("win", "You take or share the pool", percent=True)
WON_UNSEEN = GAME.measure("won_unseen", "You take it unseen", percent=True)
UNSEEN = GAME.measure("unseen", "Anybody takes it unseen", percent=True)
BEST_HAND = GAME.measure("best_hand", "You are dealt the best hand, or an equal", percent=True, detail=True)
LOOKED = GAME.measure("looked", "You look at your cards", percent=True, when=lambda rules: rules.blind)
BY_CLASS = GAME.breakdown("by_class", _class_names, rows_are="Your hand", how_often=True)
BY_SEAT = GAME.breakdown(
    "by_seat", lambda rules: seat_names(rules.players, with_dealer=True), rows_are="Seat"
)
