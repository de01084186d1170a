"""Black Maria, and its American cousin Hearts. Every heart and the top spades cost whoever takes them.

All the cards are dealt, and everybody passes some on. Follow suit if you can; there are no trumps. The
fewest points win.
"""

from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from cardsim import Game, Measure, Rng, Rules, Table, key, narrator
from cardsim.cards import (
    ACE,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    KING,
    PACK,
    QUEEN,
    SPADES,
    Cards,
    card_name,
    count,
    holds,
    lowest,
    make_card,
    of_suit,
    only,
    pick,
)
from cardsim.games.tricks import (
    NO_CARD,
    History,
    Trick,
    first_trick,
    following,
    gather,
    new_history,
    play_card,
    play_decision,
    prefer,
    score_of,
    show_card,
    tell_trick,
)

QUEEN_OF_SPADES = make_card(QUEEN, SPADES)
KING_OF_SPADES = make_card(KING, SPADES)
ACE_OF_SPADES = make_card(ACE, SPADES)
JACK_OF_DIAMONDS = make_card(JACK, DIAMONDS)
ALL_HEARTS = of_suit(PACK, HEARTS)
BREAKS_HEARTS = ALL_HEARTS | only(QUEEN_OF_SPADES)
FIRST_REMOVED = [make_card(rank, suit) for rank in (2, 3) for suit in (CLUBS, DIAMONDS)]

MOST_PLAYERS = 6
MOST_DEALS = 2000  # of a match, which bonuses might keep from ending
NO_PASS = 0  # as the number of seats that the cards go to the left

Numbers = NDArray[np.int64]


class BlackMariaRules(Rules):
    """The rules of Black Maria, and of Hearts."""

    players: int = key(3, "3–6", "How many play.", ge=3, le=MOST_PLAYERS)
    pass_cards: int = key(3, "0–4", "How many cards each player passes before play.", ge=0, le=4)
    pass_to: Literal["right", "left", "across", "rotate"] = key(
        "right",
        "right, left, across, rotate",
        "Who is passed the cards. The player on the right plays just before you. To rotate is to go left,"
        " right, across if there is one, and then not at all.",
    )
    queen: int = key(13, "0–100", "The penalty for the Q♠.", ge=0, le=100)
    king: int = key(10, "0–100", "The penalty for the K♠.", ge=0, le=100)
    ace: int = key(7, "0–100", "The penalty for the A♠.", ge=0, le=100)
    opening: Literal["eldest", "lowest-club"] = key(
        "eldest",
        "eldest, lowest-club",
        "Who leads first: the dealer's left-hand player, or the holder of the lowest club, who must lead it.",
    )
    clean_first_trick: bool = key(
        False, "yes, no", "No penalty card may be played to the first trick, unless there is no choice."
    )
    break_hearts: bool = key(
        False,
        "yes, no",
        "Hearts may not be led until a heart or the Q♠ is played, unless there is no choice.",
    )
    moon: bool = key(
        False, "yes, no", "Whoever takes every penalty scores 0, and each other player scores them all."
    )
    jack: int = key(0, "−100 to 0", "The bonus for taking the J♦, such as -10.", ge=-100, le=0)
    no_tricks: int = key(0, "−100 to 0", "The bonus for taking no trick.", ge=-100, le=0)
    match_to: Annotated[int, Field(ge=1, le=1000)] | Literal["none"] = key(
        "none", "none, 1–1000", "Deals go on until somebody has this many points. The lowest wins."
    )

    @model_validator(mode="after")
    def _has_a_seat_across(self) -> Self:
        if self.pass_to == "across" and self.players % 2:
            raise ValueError(
                f"Nobody sits across from you when {self.players} play, so pass-to cannot be across."
            )
        return self

    @property
    def goal(self) -> int:
        """The score that ends a match, or 0 for a single deal."""
        return 0 if self.match_to == "none" else self.match_to

    @property
    def pass_steps(self) -> Numbers:
        """How many seats to the left the cards go, in each deal in turn."""
        steps = {"left": 1, "right": self.players - 1}
        if self.players % 2 == 0:
            steps["across"] = self.players // 2
        in_turn = [*steps.values(), NO_PASS] if self.pass_to == "rotate" else [steps[self.pass_to]]
        return np.array(in_turn, np.int64)

    @property
    def lowest_club_opens(self) -> bool:
        """Whether the holder of the lowest club must lead it to the first trick."""
        return self.opening == "lowest-club"

    @property
    def pack(self) -> int:
        """The cards in play: low clubs and diamonds are taken out until the rest share out."""
        return PACK - sum(map(only, FIRST_REMOVED[: 52 % self.players]))

    @property
    def penalty_spades(self) -> dict[int, int]:
        """The spades that cost something, and how much."""
        costs = {QUEEN_OF_SPADES: self.queen, KING_OF_SPADES: self.king, ACE_OF_SPADES: self.ace}
        return {spade: cost for spade, cost in costs.items() if cost}

    @property
    def penalties(self) -> int:
        """All the cards that cost something."""
        return ALL_HEARTS | sum(map(only, self.penalty_spades))

    @property
    def total(self) -> int:
        """All the penalty points of a deal."""
        return 13 + self.queen + self.king + self.ace

    @property
    def may_not_end(self) -> bool:
        """Whether the bonuses of a deal can undo all its penalties."""
        return self.total + self.jack + self.no_tricks * (self.players - 1) <= 0


PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "hearts": {
        "players": 4,
        "pass-to": "left",
        "king": 0,
        "ace": 0,
        "opening": "lowest-club",
        "clean-first-trick": True,
        "break-hearts": True,
        "moon": True,
    },
}
PRESETS["hearts-match"] = PRESETS["hearts"] | {"pass-to": "rotate", "match-to": 100}


# What a player knows


class Deal(NamedTuple):
    """The rules of this deal."""

    players: int
    pack: Cards  # the cards in play
    penalties: Cards  # those that cost something
    queen: int
    king: int
    ace: int
    pass_step: int  # how many seats to the left the passed cards go; 0 if none do
    lowest_club_opens: bool
    clean_first_trick: bool
    break_hearts: bool
    moon: bool
    jack: int = 0  # the bonus for the J♦, which is below 0
    no_tricks: int = 0
    match_to: int = 0  # 0 unless this is a deal of a match
    eldest: int = 0  # the seat on the dealer's left
    scores: tuple[int, int, int, int, int, int] = (0, 0, 0, 0, 0, 0)  # in the match, by seat


class Passing(NamedTuple):
    """Which cards do you pass? Answer with a list or a set of `number` of them."""

    hand: Cards
    number: int
    seat: int
    deal: Deal


class Turn(NamedTuple):
    """Which card do you play? Answer with one of `legal`."""

    hand: Cards
    legal: Cards
    trick: Trick
    passed: Cards
    received: Cards
    deal: Deal
    history: History


# What is asked, and what is measured

SHARES = 60  # any number of winners can share so many parts
BAND = 5  # points in a row of the spread
PENALTY_A_DEAL = Measure("penalty", "Penalty", units="points a deal")
MATCHES_WON = Measure("win", "Games won", SHARES, percent=True)
SAME_IN_EVERY_DEAL = [f"deal.{name}" for name in Deal._fields if name not in ("pass_step", "scores")]


def is_match(rules: BlackMariaRules) -> bool:
    """Whether deals go on until somebody reaches a score."""
    return rules.goal > 0


def is_one_deal(rules: BlackMariaRules) -> bool:
    """Whether each deal stands alone."""
    return rules.goal == 0


def par(rules: BlackMariaRules) -> float | None:
    """The average Result over the seats, where the rules fix it."""
    if is_match(rules):
        return 1 / rules.players
    return None if rules.moon or rules.no_tricks else (rules.total + rules.jack) / rules.players


def match_so_far(deal: Deal) -> str:
    """How a match stands, as the start of a sentence."""
    return f"the scores are {', '.join(map(str, deal.scores[: deal.players]))}; " if deal.match_to else ""


def is_legal_pass(passing: Passing, cards: int) -> bool:
    """Any cards of the hand may be passed."""
    return cards & ~passing.hand == 0 and count(cards) == passing.number


def any_pass(passing: Passing, rng: Rng) -> int:
    """One of the legal passes, which are too many to list."""
    cards = 0
    for _ in range(passing.number):
        cards |= only(pick(passing.hand & ~cards, rng))
    return cards


def bands(rules: BlackMariaRules) -> list[str]:
    """The rows of the spread of penalties."""
    ends = [(low, min(low + BAND - 1, rules.total)) for low in range(1, rules.total + 1, BAND)]
    return [
        "0 or less" if rules.jack or rules.no_tricks else "0",
        *(f"{low}–{high}" if low < high else str(low) for low, high in ends),
    ]


def takers(rules: BlackMariaRules) -> list[str]:
    """A row for each penalty spade, and each seat that may take it."""
    between = (f"{step} to your left" for step in range(2, rules.players - 1))
    seats = "you", "on your left", *between, "on your right"
    return [f"{card_name(spade)} {seat}" for spade in rules.penalty_spades for seat in seats]


GAME = Game(
    "black-maria",
    BlackMariaRules,
    title="Black Maria",
    presets=PRESETS,
    pack=lambda rules: rules.pack,
    result=lambda rules: MATCHES_WON if is_match(rules) else PENALTY_A_DEAL,
    higher_is_better=is_match,
    par=par,
    default_n=100_000,
    default_strategy="danger+counter",
    most_decisions=MOST_DEALS * (52 + MOST_PLAYERS),
)
PLAY = play_decision(GAME, Turn, match_so_far, omit=SAME_IN_EVERY_DEAL)
PASS = GAME.decision(
    "pass",
    Passing,
    question="Which cards do you pass?",
    legal=is_legal_pass,
    draw=any_pass,
    when=lambda rules: rules.pass_cards,
    answer=Cards,
    omit=SAME_IN_EVERY_DEAL,
)

WIN = GAME.measure("win", scale=SHARES, percent=True, when=is_one_deal)
BY_SEAT = GAME.breakdown("by_seat", lambda rules: range(1, rules.players + 1), rows_are="Seat")
SPREAD = GAME.breakdown("spread", bands, rows_are="Your penalty", of=WIN, how_often=True, when=is_one_deal)
TAKERS = GAME.measure(
    "takers",
    "Your penalty",
    rows=takers,
    rows_are="Who takes it",
    how_often=True,
    units="points",
    when=lambda rules: rules.penalty_spades,
)
TAKES_QUEEN = GAME.measure("takes_queen", "Take Q♠", percent=True, when=lambda rules: rules.queen)
TAKES_KING = GAME.measure("takes_king", "Take K♠", percent=True, when=lambda rules: rules.king)
TAKES_ACE = GAME.measure("takes_ace", "Take A♠", percent=True, when=lambda rules: rules.ace)
TAKES_JACK = GAME.measure("takes_jack", "Take J♦", percent=True, when=lambda rules: rules.jack)
NO_TRICK = GAME.measure("no_trick", "Take no trick", percent=True, when=lambda rules: rules.no_tricks)
PENALTY = GAME.measure("penalty", "Penalty a deal", units="points", when=is_match)
DEALS = GAME.measure("deals", "Deals in a game", when=is_match)
CUT_SHORT = GAME.measure(
    "cut_short",
    f"Stopped at {MOST_DEALS:,} deals",
    percent=True,
    when=lambda rules: rules.goal and rules.may_not_end,
)
MOON = GAME.measure("moon", "Shoot the moon", percent=True, when=lambda rules: rules.moon)


# The rules of play. The deals that `search` imagines obey these too


class Hands(NamedTuple):
    """Sets of cards, by seat."""

    held: Numbers  # cards stay here when they are played
    passed: Numbers
    received: Numbers


def receiver(deal: Deal, seat: int) -> int:
    """The seat that this one passes to."""
    ahead = seat + deal.pass_step
    return ahead if ahead < deal.players else ahead - deal.players


def exchange(deal: Deal, hands: Hands) -> None:
    """Hand over the cards that every seat has chosen to pass."""
    for seat in range(deal.players):
        cards = hands.passed[seat]
        hands.held[seat] &= ~cards
        hands.held[receiver(deal, seat)] |= cards
        hands.received[receiver(deal, seat)] = cards


def lowest_club(deal: Deal) -> int:
    """The lowest club in play."""
    return lowest(of_suit(deal.pack, CLUBS))


def opening(deal: Deal, hands: Hands) -> Trick:
    """The first trick, before its lead."""
    leader = deal.eldest
    if deal.lowest_club_opens:
        for seat in range(deal.players):
            if holds(hands.held[seat], lowest_club(deal)):
                leader = seat
    return first_trick(only(deal.players) - 1, leader)


def legal_cards(deal: Deal, trick: Trick, hand: int) -> int:
    """The cards of a hand that may be played. Each limit gives way where it would leave no card."""
    cards = following(hand, trick)
    if not trick.earlier:
        if deal.lowest_club_opens:
            cards = prefer(cards, only(lowest_club(deal)))
        if deal.clean_first_trick:
            cards = prefer(cards, ~deal.penalties)
    if deal.break_hearts and trick.led == NO_CARD and not trick.earlier & BREAKS_HEARTS:
        cards = prefer(cards, ~ALL_HEARTS)
    return cards


def turn_of(deal: Deal, trick: Trick, hands: Hands, history: History) -> Turn:
    """What the seat that is to play knows."""
    hand = Cards(hands.held[trick.seat] & ~trick.earlier)
    legal = Cards(legal_cards(deal, trick, hand))
    passed, received = Cards(hands.passed[trick.seat]), Cards(hands.received[trick.seat])
    return Turn(hand, legal, trick, passed, received, deal, history)


def after(deal: Deal, trick: Trick, card: int) -> Trick:
    """The trick with one more card. The highest card of the suit led wins."""
    return play_card(trick, card)


def penalty(deal: Deal, cards: int) -> int:
    """The points for taking these cards."""
    points = count(cards & ALL_HEARTS)
    if holds(cards, QUEEN_OF_SPADES):
        points += deal.queen
    if holds(cards, KING_OF_SPADES):
        points += deal.king
    if holds(cards, ACE_OF_SPADES):
        points += deal.ace
    return points


def take(deal: Deal, trick: Trick) -> Trick:
    """The winner of a full trick takes its penalties, and leads to the next."""
    return gather(trick, penalty(deal, trick.cards), holds(trick.cards, JACK_OF_DIAMONDS))


def has_shot_the_moon(deal: Deal, trick: Trick, seat: int) -> bool:
    """Whether a seat has taken every penalty."""
    return score_of(trick, seat) == penalty(deal, deal.pack)


def final_penalty(deal: Deal, trick: Trick, seat: int) -> int:
    """A seat's score at the end of a deal."""
    points = score_of(trick, seat)
    if deal.moon:
        for shooter in range(deal.players):
            if has_shot_the_moon(deal, trick, shooter):
                points = 0 if seat == shooter else penalty(deal, deal.pack)
    if holds(trick.prized, seat):
        points += deal.jack
    if not holds(trick.takers, seat):
        points += deal.no_tricks
    return points


# One deal, or a match of them

# The facts that `solve --so-far` may fix, by their places.
GIVEN_NUMBER = 0  # how many deals came before
GIVEN_HAS_PASSED = 1  # whether the pass is over
GIVEN_PASSED = 2
GIVEN_RECEIVED = 3
GIVEN_SCORES = 4  # the first seat's. The others' follow


@GAME.play
def play(rules: BlackMariaRules, table: Table) -> None:
    """One deal, or deal after deal until somebody reaches the score that ends a match."""
    # Single deals are numbered by their trials, so that a pass that rotates goes each way in turn.
    first = table.given(GIVEN_NUMBER, 0 if is_match(rules) else table.trial)
    scores = [table.given(GIVEN_SCORES + seat, 0) for seat in range(table.seats)]
    deals = 0
    while True:
        deal = deal_of(rules, first + deals, scores)
        hands = deal_hands(table, deal)
        if deals == 0 and table.given(GIVEN_HAS_PASSED, 0):
            hands.passed[table.you] = table.given(GIVEN_PASSED, 0)
            hands.received[table.you] = table.given(GIVEN_RECEIVED, 0)
        elif rules.pass_cards and deal.pass_step != NO_PASS:
            pass_cards(table, deal, hands, rules.pass_cards)
        trick, taken = play_tricks(table, deal, hands)
        add_scores(table, deal, trick, scores)
        record_deal(table, deal, trick, taken)
        deals += 1
        if is_one_deal(rules) or max(scores) >= rules.goal or deals == MOST_DEALS:
            break
        table.shuffle()
    if is_match(rules):
        settle_match(rules, table, scores, deals)
    else:
        settle_deal(table, scores)


def deal_of(rules: BlackMariaRules, number: int, scores: list[int]) -> Deal:
    """The rules of the deal that has so many before it. In a match the deal passes to the left."""
    eldest = number % rules.players if is_match(rules) else 0
    return Deal(
        players=rules.players,
        pack=Cards(rules.pack),
        penalties=Cards(rules.penalties),
        queen=rules.queen,
        king=rules.king,
        ace=rules.ace,
        pass_step=int(rules.pass_steps[number % len(rules.pass_steps)]),
        lowest_club_opens=rules.lowest_club_opens,
        clean_first_trick=rules.clean_first_trick,
        break_hearts=rules.break_hearts,
        moon=rules.moon,
        jack=rules.jack,
        no_tricks=rules.no_tricks,
        match_to=rules.goal,
        eldest=eldest,
        scores=for_six_seats(scores),
    )


def for_six_seats(scores: list[int]) -> tuple[int, int, int, int, int, int]:
    """The scores as a view has them, with 0 for each empty seat."""

    def of(seat: int) -> int:
        return scores[seat] if seat < len(scores) else 0

    return of(0), of(1), of(2), of(3), of(4), of(5)


def deal_hands(table: Table, deal: Deal) -> Hands:
    """Share out the whole pack."""
    held, passed, received = np.zeros((3, deal.players), np.int64)
    for seat in range(deal.players):
        held[seat] = table.deal_set(seat, count(deal.pack) // deal.players)
        table.whisper(seat, "{:Seat} is dealt {:cards}.", seat, held[seat])
    return Hands(held, passed, received)


def pass_cards(table: Table, deal: Deal, hands: Hands, number: int) -> None:
    """Everybody chooses before anybody receives."""
    for seat in range(deal.players):
        hands.passed[seat] = PASS.ask(table, seat, Passing(Cards(hands.held[seat]), number, seat, deal))
        table.tell("{:Seat} passes {:cards} to {:seat}.", seat, hands.passed[seat], receiver(deal, seat))
    exchange(deal, hands)
    table.announce_in_play("You are passed {:cards}.", hands.received[table.you])


def play_tricks(table: Table, deal: Deal, hands: Hands) -> tuple[Trick, Numbers]:
    """Play every card. Gives the end of play, and the cards that each seat took."""
    history = new_history()
    taken = np.zeros(deal.players, np.int64)
    trick = opening(deal, hands)
    for _ in range(count(deal.pack) // deal.players):
        trick = take_turn(table, deal, hands, history, trick)  # the lead
        for _ in range(trick.waiting):
            trick = take_turn(table, deal, hands, history, trick)
        tell_trick(trick, history, penalty(deal, trick.cards))
        taken[trick.winner] |= trick.cards
        trick = take(deal, trick)
    return trick, taken


def take_turn(table: Table, deal: Deal, hands: Hands, history: History, trick: Trick) -> Trick:
    """The seat whose turn it is plays a card."""
    card = PLAY.ask(table, trick.seat, turn_of(deal, trick, hands, history[: count(trick.played)]))
    show_card(table, trick.seat, card, trick, history)
    return after(deal, trick, card)


def add_scores(table: Table, deal: Deal, trick: Trick, scores: list[int]) -> None:
    """Add the points of a deal that is over to each seat's score."""
    for seat in range(deal.players):
        points = final_penalty(deal, trick, seat)
        scores[seat] += points
        table.announce("{:Seat} takes {} in penalties and scores {}.", seat, score_of(trick, seat), points)
    if deal.match_to:
        tell_scores(table, scores)


@narrator
def tell_scores(table: Table, scores: list[int]) -> None:
    """How a match stands."""
    table.announce("The scores, by seat: {}.", ", ".join(map(str, scores)))


def share_of_win(scores: list[int], seat: int) -> float:
    """The fewest points win, and those who tie share the win."""
    fewest = min(scores)
    return int(scores[seat] == fewest) / scores.count(fewest)


def settle_deal(table: Table, scores: list[int]) -> None:
    """The Result of a single deal is your penalty."""
    for seat in range(table.seats):
        table.score(seat, scores[seat])
    yours, share = scores[table.you], share_of_win(scores, table.you)
    WIN.record(table, share)
    BY_SEAT.record(table, yours, table.you)
    SPREAD.record(table, share, (max(yours, 0) + BAND - 1) // BAND)


def settle_match(rules: BlackMariaRules, table: Table, scores: list[int], deals: int) -> None:
    """The Result of a match is your share of the win."""
    for seat in range(table.seats):
        table.score(seat, share_of_win(scores, seat))
    BY_SEAT.record(table, share_of_win(scores, table.you), table.you)
    DEALS.record(table, deals)
    CUT_SHORT.record(table, max(scores) < rules.goal)


def record_deal(table: Table, deal: Deal, trick: Trick, taken: Numbers) -> None:
    """Record how a deal went for the player under study, and who took each spade that has a penalty."""
    you = table.you
    points = final_penalty(deal, trick, you)
    PENALTY.record(table, points)
    MOON.record(table, has_shot_the_moon(deal, trick, you))
    TAKES_JACK.record(table, holds(taken[you], JACK_OF_DIAMONDS))
    NO_TRICK.record(table, taken[you] == 0)
    TAKES_QUEEN.record(table, holds(taken[you], QUEEN_OF_SPADES))
    TAKES_KING.record(table, holds(taken[you], KING_OF_SPADES))
    TAKES_ACE.record(table, holds(taken[you], ACE_OF_SPADES))
    for place, spade in enumerate(Cards(of_suit(deal.penalties, SPADES))):
        to_the_left = 0
        for step in range(deal.players):
            if holds(taken[(you + step) % deal.players], spade):
                to_the_left = step
        TAKERS.record(table, points, place * deal.players + to_the_left)
