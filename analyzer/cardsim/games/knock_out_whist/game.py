"""What Knock Out Whist asks, and what it measures."""

from cardsim.games.knock_out_whist.rules import WhistRules
from cardsim.games.knock_out_whist.views import Dog, Naming, Turn
from cardsim.games.tricks.turns import play_decision
from cardsim.model.cards import SUIT_NAMES, SUIT_SIGNS, card_names
from cardsim.model.game import Game
from cardsim.model.measure import Measure, seat_names


def _endings(rules: WhistRules) -> list[str]:
    return ["You win", *(f"Out in hand {hand + 1}" for hand in range(rules.cards))]


def _roles(rules: WhistRules) -> list[str]:
    return [f"{left} left, you {role}" for left in range(rules.players, 1, -1) for role in ("lead", "follow")]


def _picture_of_dog(dog: Dog) -> list[str]:
    winning = (
        f"The {dog.trick.led} was led, and the {dog.trick.best} is winning."
        if dog.trick.led.exists
        else "You may lead."
    )
    return [
        f"You are a dog, and {SUIT_NAMES[dog.deal.trumps]} are trumps. {winning}",
        f"Your card: {dog.card}",
    ]


GAME = Game(
    "knock-out-whist",
    WhistRules,
    title="Knock Out Whist",
    result=Measure("win", "Win", percent=True),
    par=lambda rules: 1 / rules.players,
    unit="game",
    default_n=100_000,
    default_strategy="longest-suit+trick-first",
    checked=False,
)
PLAY = play_decision(GAME, Turn, lambda deal: f"{SUIT_NAMES[deal.trumps]} are trumps; ")
TRUMPS = GAME.decision(
    "trumps",
    Naming,
    question="Which suit do you name as trumps?",
    moves=lambda naming: range(4),
    names={name: suit for names in (SUIT_NAMES, SUIT_SIGNS, "CDHS") for suit, name in enumerate(names)},
    when=lambda rules: rules.trumps == "chosen" and rules.cards > 1,
    picture=lambda naming: [f"Your hand: {naming.hand}"],
    choices=lambda naming: "CLUBS, DIAMONDS, HEARTS, SPADES",
    spell=lambda suit: SUIT_NAMES[suit] if 0 <= suit < 4 else f"no suit ({suit})",
    describe=lambda naming: f"seat {naming.seat + 1} holds {card_names(naming.hand)}.",
)
DOG = GAME.decision(
    "dog",
    Dog,
    question="Do you play your card, or knock?",
    moves=lambda dog: (False, True),
    names={"knock": False, "play": True},
    when=lambda rules: rules.dogs_life,
    picture=_picture_of_dog,
    describe=lambda dog: (
        f"seat {dog.seat + 1} is a dog with the {dog.card}, and {dog.tricks_left} tricks follow."
    ),
    omit=("trick.voids", "trick.scores", "trick.prized", "trick.earlier"),
)

BY_SEAT = GAME.breakdown("by_seat", lambda rules: seat_names(rules.players), rows_are="Seat")
ENDING = GAME.measure("ending", "Tricks taken", rows=_endings, rows_are="How it ends", how_often=True)
SECOND_HAND = GAME.breakdown("second_hand", _roles, how_often=True)
IS_DOG = GAME.measure("dog", "Get the dog's life", percent=True, when=lambda rules: rules.dogs_life)
DOG_SURVIVES = GAME.measure("dog_survives", "Survive it", percent=True, when=lambda rules: rules.dogs_life)
