"""What Black Maria asks, and what it measures."""

from cardsim.compiler.primitives.bits import count
from cardsim.games.black_maria.law import ALL_HEARTS
from cardsim.games.black_maria.rules import MOST_DEALS, PRESETS, BlackMariaRules
from cardsim.games.black_maria.views import (
    ACE_OF_SPADES,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    Turn,
    receiver,
)
from cardsim.games.tricks.turns import play_decision
from cardsim.model.cards import PACK, Cards, card_name, card_names, draw
from cardsim.model.game import Game
from cardsim.model.measure import Measure, seat_names

BAND = 5  # points in a row of the spread
SHARES = 60  # any number of winners can share so many parts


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
        pass_step=rules.pass_steps[0],
        lowest_club_opens=rules.opening == "lowest-club",
        clean_first_trick=rules.clean_first_trick,
        break_hearts=rules.break_hearts,
        moon=rules.moon,
        jack=rules.jack,
        no_tricks=rules.no_tricks,
        match_to=rules.goal,
    )


def _bands(rules: BlackMariaRules) -> list[str]:
    ends = [(low, min(low + BAND - 1, rules.total)) for low in range(1, rules.total + 1, BAND)]
    return [
        "0 or less" if rules.jack or rules.no_tricks else "0",
        *(f"{low}–{high}" if low < high else str(low) for low, high in ends),
    ]


def _takers(rules: BlackMariaRules) -> list[str]:
    between = (f"{step} to your left" for step in range(2, rules.players - 1))
    takers = "you", "on your left", *between, "on your right"
    return [f"{card_name(spade)} {taker}" for spade in penalty_spades(rules).values() for taker in takers]


def _is_match(rules: BlackMariaRules) -> bool:
    return rules.goal > 0


def _is_one_deal(rules: BlackMariaRules) -> bool:
    return rules.goal == 0


def _par(rules: BlackMariaRules) -> float | None:
    if rules.goal:
        return 1 / rules.players
    return None if rules.moon or rules.no_tricks else (rules.total + rules.jack) / rules.players


def _match_so_far(deal: Deal) -> str:
    return f"the scores are {', '.join(map(str, deal.scores[: deal.players]))}; " * (deal.match_to > 0)


def _picture_of_pass(passing: Passing) -> list[str]:
    deal, seat = passing.deal, passing.seat
    to = f"you pass {passing.number} to seat {receiver(deal, seat) + 1}."
    return [f"You are seat {seat + 1}; {_match_so_far(deal)}{to}", f"Your hand: {passing.hand}"]


_MATCHES_WON = Measure("win", "Games won", SHARES, percent=True)
_OF_THE_RULES = [f"deal.{name}" for name in Deal._fields if name not in ("pass_step", "scores")]
GAME = Game(
    "black-maria",
    BlackMariaRules,
    title="Black Maria",
    presets=PRESETS,
    pack=lambda rules: rules.pack,
    result=lambda rules: _MATCHES_WON if rules.goal else Measure("penalty", "Penalty", units="points a deal"),
    higher_is_better=_is_match,
    par=_par,
    default_n=100_000,
    default_strategy="danger+counter",
    checked=False,
)
GAME.unit_under = lambda rules: "game" if rules.goal else "deal"
PLAY = play_decision(GAME, Turn, _match_so_far, omit=_OF_THE_RULES)
PASS = GAME.decision(
    "pass",
    Passing,
    question="Which cards do you pass?",
    legal=lambda passing, cards: cards & ~passing.hand == 0 and count(cards) == passing.number,
    draw=lambda passing, rng: draw(passing.hand, passing.number, rng),
    when=lambda rules: rules.pass_cards,
    choices=lambda passing: f"any {passing.number} different cards of the hand",
    answer=Cards,
    picture=_picture_of_pass,
    omit=_OF_THE_RULES,
    spell=lambda cards: card_names(cards) if cards & ~PACK == 0 else f"{cards} (no set of cards)",
    describe=lambda passing: f"seat {passing.seat + 1} holds {card_names(passing.hand)}.",
)

WIN = GAME.measure("win", scale=SHARES, percent=True, when=_is_one_deal)
BY_SEAT = GAME.breakdown("by_seat", lambda rules: seat_names(rules.players), rows_are="Seat")
SPREAD = GAME.breakdown("spread", _bands, rows_are="Your penalty", of=WIN, how_often=True, when=_is_one_deal)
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
TAKES_JACK = GAME.measure("takes_jack", "Take J♦", percent=True, when=lambda rules: rules.jack)
NO_TRICK = GAME.measure("no_trick", "Take no trick", percent=True, when=lambda rules: rules.no_tricks)
PENALTY = GAME.measure("penalty", "Penalty a deal", units="points", when=_is_match)
DEALS = GAME.measure("deals", "Deals in a game", when=_is_match)
CUT_SHORT = GAME.measure(
    "cut_short",
    f"Stopped at {MOST_DEALS:,} deals",
    percent=True,
    when=lambda rules: rules.goal and rules.may_not_end,
)
MOON = GAME.measure("moon", "Shoot the moon", percent=True, when=lambda rules: rules.moon)
