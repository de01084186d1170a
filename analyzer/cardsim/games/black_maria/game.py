"""What Black Maria asks, and what it measures."""

from cardsim.compiler.primitives.bits import count
from cardsim.games.black_maria.law import ALL_HEARTS
from cardsim.games.black_maria.rules import PRESETS, BlackMariaRules
from cardsim.games.black_maria.views import (
    ACE_OF_SPADES,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    Turn,
)
from cardsim.games.tricks.turns import play_decision
from cardsim.model.cards import PACK, Cards, card_name, card_names, draw
from cardsim.model.game import Game
from cardsim.model.measure import Measure, seat_names

BAND = 5  # points in a row of the spread


def penalty_spades(rules: BlackMariaRules) -> dict[str, int]:
    """The spades that cost something, by the keys that say how much."""
    spades = {"queen": QUEEN_OF_SPADES, "king": KING_OF_SPADES, "ace": ACE_OF_SPADES}
    return {name: spade for name, spade in spades.items() if getattr(rules, name)}


def deal_of(rules: BlackMariaRules) -> Deal:
    """The rules as kernels and strategies see them."""
    return Deal(
        players=rules.players,
        pack=Cards(rules.pack),
        penalties=Cards(penalty_spades(rules).values()) | ALL_HEARTS,
        queen=rules.queen,
        king=rules.king,
        ace=rules.ace,
        pass_step=1 if rules.pass_to == "left" else rules.players - 1,
        lowest_club_opens=rules.opening == "lowest-club",
        clean_first_trick=rules.clean_first_trick,
        break_hearts=rules.break_hearts,
        moon=rules.moon,
    )


def _bands(rules: BlackMariaRules) -> list[str]:
    ends = [(low, min(low + BAND - 1, rules.total)) for low in range(1, rules.total + 1, BAND)]
    return ["0", *(f"{low}–{high}" if low < high else str(low) for low, high in ends)]


def _takers(rules: BlackMariaRules) -> list[str]:
    between = (f"{step} to your left" for step in range(2, rules.players - 1))
    takers = "you", "on your left", *between, "on your right"
    return [f"{card_name(spade)} {taker}" for spade in penalty_spades(rules).values() for taker in takers]


GAME = Game(
    "black-maria",
    BlackMariaRules,
    title="Black Maria",
    presets=PRESETS,
    pack=lambda rules: rules.pack,
    result=Measure("penalty", "Penalty", units="points a deal"),
    higher_is_better=False,
    par=lambda rules: None if rules.moon else rules.total / rules.players,
    default_n=100_000,
    default_strategy="danger+counter",
    checked=False,
)
PLAY = play_decision(GAME, Turn, omit=("deal",))
PASS = GAME.decision(
    "pass",
    Passing,
    question="Which cards do you pass?",
    legal=lambda passing, cards: cards & ~passing.hand == 0 and count(cards) == passing.number,
    draw=lambda passing, rng: draw(passing.hand, passing.number, rng),
    when=lambda rules: rules.pass_cards,
    choices=lambda passing: f"any {passing.number} different cards of the hand",
    answer=Cards,
    omit=("deal",),
    spell=lambda cards: card_names(cards) if cards & ~PACK == 0 else f"{cards} (no set of cards)",
    describe=lambda passing: f"seat {passing.seat + 1} holds {card_names(passing.hand)}.",
)

WIN = GAME.measure("win", scale=60, percent=True)  # any number of winners can share 60 parts
BY_SEAT = GAME.breakdown("by_seat", lambda rules: seat_names(rules.players), rows_are="Seat")
SPREAD = GAME.breakdown("spread", _bands, rows_are="Your penalty", of=WIN, how_often=True)
TAKERS = GAME.measure(
    "takers",
    "Your penalty",
    rows=_takers,
    rows_are="Who takes it",
    how_often=True,
    units="points",
    when=penalty_spades,
)
TAKES_QUEEN = GAME.measure("takes_queen", "Take Q♠", percent=True, when=lambda rules: rules.queen)
TAKES_KING = GAME.measure("takes_king", "Take K♠", percent=True, when=lambda rules: rules.king)
TAKES_ACE = GAME.measure("takes_ace", "Take A♠", percent=True, when=lambda rules: rules.ace)
MOON = GAME.measure("moon", "Shoot the moon", percent=True, when=lambda rules: rules.moon)
