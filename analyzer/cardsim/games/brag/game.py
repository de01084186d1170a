"""Brag: three cards each, and every turn costs a fresh stake. `hands.py` ranks the hands.

A set of seats is an integer with a bit for each.
"""

from math import lcm
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import field_validator, model_validator

from cardsim import CardsimError, Game, Measure, Rules, Table, key, narrator
from cardsim.cards import RANK_NAMES, Cards, cards_in, count, holds, nth, only, parse_cards, rank_of, suit_of
from cardsim.games.brag.hands import (
    BRAGGER_CLASSES,
    MODERN_CLASSES,
    UNSEEN_STRENGTH,
    HandClass,
    Ranking,
    class_name,
    class_of,
    hand_number,
    percentile_of,
    ranking,
)

Ints = NDArray[np.int64]

USUAL_BRAGGERS = "AD JC 9D"
MOST_BRAGGERS = 4
FIRST_STAKE = 1  # unless the rules have another opening stake

# Any other answer is the stake that the player pays: the present one to match, a higher one to raise.
RETIRE = 0
SEE = -1
# These are only names, for stakes that depend on the turn.
_MATCH = -10
_RAISE = -11


class BragRules(Rules):
    """The rules in force. A strategy's `prepare` and `check` receive them."""

    players: int = key(4, "2–8", "How many play.", ge=2, le=8)
    ranking: Literal["braggers", "modern"] = key(
        "braggers", "braggers, modern", "Pairs and threes with wild cards, or runs and flushes with none."
    )
    braggers: str = key(
        USUAL_BRAGGERS, "up to four cards, or none", "The wild cards. The modern ranking does not use them."
    )
    ante: int = key(0, "0–100", "What everybody puts in the pool before the deal.", ge=0, le=100)
    max_stake: int = key(5, "1–100", "The highest stake that a raise may name.", ge=1, le=100)
    see_cost: Literal["plus-one", "double"] = key(
        "plus-one", "plus-one, double", "What it costs to see: the stake and one more, or twice the stake."
    )
    circuits: int = key(
        4, "1–20", "How often the betting goes round before the hands are shown.", ge=1, le=20
    )
    opening_stake: int = key(
        1, "1 to max-stake", "What the dealer puts down, which is the first stake.", ge=1, le=100
    )
    dealer_chooses: bool = key(
        False, "yes, no", "Before the deal, the dealer chooses any opening stake from `opening-stake` up."
    )
    blind: bool = key(False, "yes, no", "Everybody starts without looking. One who has looked pays double.")
    see_with: Literal["any", "two"] = key("any", "any, two", "How many may be in when somebody sees.")
    tied_see: Literal["share", "asker-loses"] = key(
        "share", "share, asker-loses", "What happens when the one who sees has an equal hand."
    )
    best_prial: Literal["three", "ace"] = key(
        "three", "three, ace", "The best prial of the modern ranking. With ace, they go by rank."
    )

    @field_validator("braggers", mode="before")
    @classmethod
    def _in_one_spelling(cls, value: Any) -> str:
        text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        cards = 0 if text == "none" else parse_cards(text)
        if count(cards) > MOST_BRAGGERS:
            raise CardsimError(f"it takes up to four cards, and these are {count(cards)}.")
        held = reversed(cards_in(cards))
        return " ".join(RANK_NAMES[rank_of(card)] + "CDHS"[suit_of(card)] for card in held) or "none"

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.ranking == "modern" and self.braggers not in (USUAL_BRAGGERS, "none"):
            raise ValueError(
                f"The modern ranking has no wild cards, so braggers cannot be {self.braggers}."
                " Use ranking=braggers."
            )
        if self.opening_stake > self.max_stake:
            raise ValueError(f"opening-stake cannot be {self.opening_stake}: max-stake is {self.max_stake}.")
        return self

    @property
    def classes(self) -> tuple[HandClass, ...]:
        """The classes of this ranking, from worst to best."""
        return MODERN_CLASSES if self.ranking == "modern" else BRAGGER_CLASSES


PRESETS: dict[str, dict[str, Any]] = {"braggers": {}, "modern": {"ranking": "modern", "see-cost": "double"}}
PRESETS["pub"] = PRESETS["modern"] | {"ante": 1, "blind": True, "see-with": "two", "tied-see": "asker-loses"}
PRESETS["teen-patti"] = PRESETS["pub"] | {"best-prial": "ace"}


def wild_cards(rules: BragRules) -> int:
    """The set of cards that are wild."""
    return 0 if rules.ranking == "modern" or rules.braggers == "none" else parse_cards(rules.braggers)


def ranking_of(rules: BragRules) -> Ranking:
    """Every hand, ranked as these rules rank it."""
    return ranking(rules.ranking == "modern", wild_cards(rules), rules.best_prial == "three")


def classes_dealt(rules: BragRules) -> list[HandClass]:
    """The classes that some hand falls into, best first."""
    wild = (HandClass.WILD_PAIR, HandClass.WILD_THREE)
    return [each for each in reversed(rules.classes) if rules.braggers != "none" or each not in wild]


class Turn(NamedTuple):
    """A player's turn to bet. Answer `RETIRE`, `SEE`, or the stake to pay, from `stake` to `max_stake`."""

    cards: Cards  # the player's three cards, as a set
    hand_class: HandClass
    percentile: float  # 0 to 100: the share of all hands that are worse, counting half of the equal ones
    seat: int  # 0 is on the dealer's left, and `players - 1` is the dealer
    players: int
    still_in: int  # how many have not retired, this player included
    pool: int
    paid: int  # this player's part of the pool
    stake: int  # what it costs to match
    max_stake: int
    may_see: bool
    see_cost: int
    circuit: int  # 0 is the first
    circuits: int
    bets: Ints  # every turn so far, at `circuit * players + seat`: the stake paid, or `RETIRE` if out
    blind: bool = False  # you have not looked, so `cards` is empty, the class high card and the percentile 50
    blind_seats: int = 0  # those still in who have not looked, as a set
    price: int = 1  # what you pay for each unit of stake: 2 once you have looked in a blind game


class Blind(NamedTuple):
    """Before each turn of a player who has not looked. Answer True to look, or False to stay blind."""

    seat: int
    players: int
    still_in: int
    pool: int
    paid: int
    stake: int
    max_stake: int
    circuit: int
    circuits: int
    blind_seats: int
    bets: Ints


class Opening(NamedTuple):
    """The dealer, before the deal. Answer with the opening stake, from `least` to `max_stake`."""

    least: int
    max_stake: int
    players: int
    ante: int


def is_legal(turn: Turn, move: int) -> bool:
    """Whether the rules allow this answer."""
    is_stake = (turn.stake <= move) & (move <= turn.max_stake)
    return (move == RETIRE) | ((move == SEE) & turn.may_see) | is_stake


def meant(turn: Turn, move: int) -> int:
    """To "match" is to pay the stake. To "raise" is to pay 1 more, if the limit allows."""
    if move == _MATCH:
        return turn.stake
    return min(turn.stake + 1, turn.max_stake) if move == _RAISE else move


def fitted(turn: Turn, move: int) -> int:
    """A first move that is named as if the stake were still 1, fitted to the betting so far."""
    if move == SEE:
        return SEE if turn.may_see else turn.stake
    return RETIRE if move == RETIRE else min(turn.stake + move - FIRST_STAKE, turn.max_stake)


def profit_measure(rules: BragRules) -> Measure:
    """Profit is kept in parts of a unit such that any number of winners can share a pool."""
    return Measure("profit", "Profit", lcm(*range(1, rules.players + 1)), signed=True, units="units a deal")


GAME = Game("brag", BragRules, presets=PRESETS, result=profit_measure, par=0.0, default_strategy="pot-odds")
BET = GAME.decision(
    "bet",
    Turn,
    question="Retire, match, raise or see?",
    moves=lambda turn: [move for move in range(SEE, turn.max_stake + 1) if is_legal(turn, move)],
    legal=is_legal,
    names={"retire": RETIRE, "fold": RETIRE, "pack": RETIRE, "see": SEE, "show": SEE}
    | {"match": _MATCH, "call": _MATCH, "chaal": _MATCH, "raise": _RAISE},
    meant=meant,
    fit=fitted,
)
LOOK = GAME.decision(
    "look",
    Blind,
    question="Look at your cards, or stay blind?",
    moves=lambda blind: (False, True),
    names={"blind": False, "stay": False, "stay-blind": False, "look": True},
    when=lambda rules: rules.blind,
)
OPEN = GAME.decision(
    "open",
    Opening,
    question="What stake do you open with?",
    moves=lambda opening: range(opening.least, opening.max_stake + 1),
    when=lambda rules: rules.dealer_chooses,
)

WIN = GAME.measure("win", "You take or share the pool", percent=True)
WON_UNSEEN = GAME.measure("won_unseen", "You take it unseen", percent=True)
UNSEEN = GAME.measure("unseen", "Anybody takes it unseen", percent=True)
BEST_HAND = GAME.measure("best_hand", "You are dealt the best hand, or an equal", percent=True, detail=True)
LOOKED = GAME.measure("looked", "You look at your cards", percent=True, when=lambda rules: rules.blind)
BY_CLASS = GAME.breakdown(
    "by_class",
    lambda rules: [class_name(each).capitalize() for each in classes_dealt(rules)],
    rows_are="Your hand",
    how_often=True,
)
BY_SEAT = GAME.breakdown(
    "by_seat", lambda rules: [*range(1, rules.players), f"{rules.players} (dealer)"], rows_are="Seat"
)


class Terms(NamedTuple):
    """The rules of the betting, in a form that compiles."""

    players: int
    ante: int
    opening_stake: int
    dealer_chooses: bool
    max_stake: int
    circuits: int
    blind: bool
    see_costs_double: bool
    only_two_may_see: bool
    asker_loses_a_tie: bool

    @classmethod
    def of(cls, rules: BragRules) -> "Terms":
        """The terms of these rules."""
        return cls(
            players=rules.players,
            ante=rules.ante,
            opening_stake=rules.opening_stake,
            dealer_chooses=rules.dealer_chooses,
            max_stake=rules.max_stake,
            circuits=rules.circuits,
            blind=rules.blind,
            see_costs_double=rules.see_cost == "double",
            only_two_may_see=rules.see_with == "two",
            asker_loses_a_tie=rules.tied_see == "asker-loses",
        )


class Deal(NamedTuple):
    """The terms, two tables to look things up in, and room for one deal."""

    terms: Terms
    strength_of: Ints  # by hand number. The stronger hand wins
    class_rows: Ints  # by hand class: its row in `BY_CLASS`
    cards: Ints  # by seat
    strengths: Ints  # by seat
    paid: Ints  # by seat
    bets: Ints  # by turn, as in `Turn`


class Betting(NamedTuple):
    """How the betting stands."""

    still_in: int  # a set of seats
    blind: int  # those who have not looked, whether or not they are still in
    asker: int  # the one who has paid to see, as a set
    pool: int
    stake: int


@GAME.prepare
def prepare(rules: BragRules) -> Deal:
    """What `play` is given in place of the rules."""
    classes, class_rows = classes_dealt(rules), np.zeros(len(HandClass), np.int64)
    class_rows[classes] = range(len(classes))
    cards, strengths, paid = np.zeros((3, rules.players), np.int64)
    bets = np.zeros(rules.players * rules.circuits, np.int64)
    return Deal(Terms.of(rules), ranking_of(rules).strengths, class_rows, cards, strengths, paid, bets)


@GAME.play
def play(deal: Deal, table: Table) -> None:
    """Deal, bet and settle."""
    stake = opening_stake(deal.terms, table)
    for seat in range(deal.terms.players):
        deal.cards[seat] = table.deal_set(seat, 3)
        deal.strengths[seat] = deal.strength_of[hand_number(deal.cards[seat])]
        tell_hand(deal, table, seat)

    end = bet(deal, table, stake)
    if count(end.still_in) > 1:  # one who is left alone shows nothing
        show_hands(deal, table, end.still_in)
    winners = best_hands(deal, end.still_in)
    if deal.terms.asker_loses_a_tie and winners != end.asker:
        winners &= ~end.asker
    for seat in range(deal.terms.players):
        table.score(seat, profit_of(deal, end, winners, seat))
    tell_winners(deal, table, end, winners)
    record_deal(deal, table, end, winners)


def opening_stake(terms: Terms, table: Table) -> int:
    """What the dealer puts down."""
    if terms.dealer_chooses:
        opening = Opening(terms.opening_stake, terms.max_stake, terms.players, terms.ante)
        return OPEN.ask(table, terms.players - 1, opening)
    return terms.opening_stake


def bet(deal: Deal, table: Table, stake: int) -> Betting:
    """Go round from the dealer's left until the betting ends, or the circuits are used up."""
    terms, now = deal.terms, open_betting(deal, stake)
    table.announce("The pool starts at {}. {:Seat} deals.", now.pool, terms.players - 1)
    for circuit in range(terms.circuits):
        for seat in range(terms.players):
            if not holds(now.still_in, seat):
                deal.bets[circuit * terms.players + seat] = RETIRE
                continue
            if holds(now.blind, seat) and LOOK.ask(table, seat, blind_view(deal, now, seat, circuit)):
                table.announce("{:Seat} looks.", seat)
                now = Betting(now.still_in, now.blind ^ only(seat), now.asker, now.pool, now.stake)
            turn = turn_of(deal, now, seat, circuit)
            move = BET.ask(table, seat, turn)
            tell_move(table, turn, move)
            now = after_move(deal, now, turn, move)
            if is_over(now):
                return now
    return now


def open_betting(deal: Deal, stake: int) -> Betting:
    """Everybody pays the ante, and the dealer the opening stake too."""
    terms = deal.terms
    for seat in range(terms.players):
        deal.paid[seat] = terms.ante
    deal.paid[terms.players - 1] += stake
    everybody = only(terms.players) - 1
    return Betting(
        still_in=everybody,
        blind=everybody if terms.blind else 0,
        asker=0,
        pool=stake + terms.ante * terms.players,
        stake=stake,
    )


def blind_view(deal: Deal, now: Betting, seat: int, circuit: int) -> Blind:
    """What a seat knows when it is offered a look."""
    terms = deal.terms
    return Blind(
        seat=seat,
        players=terms.players,
        still_in=count(now.still_in),
        pool=now.pool,
        paid=deal.paid[seat],
        stake=now.stake,
        max_stake=terms.max_stake,
        circuit=circuit,
        circuits=terms.circuits,
        blind_seats=now.blind & now.still_in,
        bets=deal.bets[: circuit * terms.players + seat],
    )


def turn_of(deal: Deal, now: Betting, seat: int, circuit: int) -> Turn:
    """What a seat knows when it is to bet."""
    terms = deal.terms
    turns_taken = circuit * terms.players + seat
    blind_seats, is_blind = now.blind & now.still_in, holds(now.blind, seat)
    cards = 0 if is_blind else deal.cards[seat]
    strength = UNSEEN_STRENGTH if is_blind else deal.strengths[seat]
    price = 2 if terms.blind and not is_blind else 1
    too_many_to_see = terms.only_two_may_see and count(now.still_in) > 2
    would_see_the_blind = blind_seats != 0 and not is_blind
    can_see = may_see(terms, turns_taken) and not (too_many_to_see or would_see_the_blind)
    return Turn(
        cards=Cards(cards),
        hand_class=class_of(strength),  # type: ignore[arg-type]
        percentile=percentile_of(strength),
        seat=seat,
        players=terms.players,
        still_in=count(now.still_in),
        pool=now.pool,
        paid=deal.paid[seat],
        stake=now.stake,
        max_stake=terms.max_stake,
        may_see=can_see,
        see_cost=price * see_cost(terms, now.stake),
        circuit=circuit,
        circuits=terms.circuits,
        bets=deal.bets[:turns_taken],
        blind=is_blind,
        blind_seats=blind_seats,
        price=price,
    )


def may_see(terms: Terms, turns_taken: int) -> bool:
    """Nobody may see before the dealer's first turn."""
    return turns_taken >= terms.players - 1


def see_cost(terms: Terms, stake: int) -> int:
    """What it costs to see at this stake."""
    return 2 * stake if terms.see_costs_double else stake + 1


def after_move(deal: Deal, now: Betting, turn: Turn, move: int) -> Betting:
    """Pay for a move, and note it."""
    cost = turn.see_cost if move == SEE else move * turn.price
    deal.paid[turn.seat] += cost
    deal.bets[len(turn.bets)] = move
    return Betting(
        still_in=now.still_in ^ only(turn.seat) if move == RETIRE else now.still_in,
        blind=now.blind,
        asker=only(turn.seat) if move == SEE else 0,
        pool=now.pool + cost,
        stake=max(now.stake, move),
    )


def is_over(now: Betting) -> bool:
    """Whether somebody has paid to see, or is left alone."""
    return (now.asker != 0) | (count(now.still_in) == 1)


def show_hands(deal: Deal, table: Table, seats: int) -> None:
    """These seats turn their cards face up."""
    for seat in range(deal.terms.players):
        if holds(seats, seat):
            for index in range(3):
                table.show(nth(deal.cards[seat], index))
            tell_shown(deal, table, seat)


def best_hands(deal: Deal, seats: int) -> int:
    """Those of these seats that hold the best hand among them."""
    best = holders = 0
    for seat in range(deal.terms.players):
        strength = deal.strengths[seat]
        best = max(best, strength if holds(seats, seat) else 0)
    for seat in range(deal.terms.players):
        if deal.strengths[seat] == best:
            holders |= only(seat)
    return holders & seats


def profit_of(deal: Deal, end: Betting, winners: int, seat: int) -> float:
    """A seat's share of the pool, less what it put in."""
    pool_won = end.pool if holds(winners, seat) else 0
    return pool_won / count(winners) - int(deal.paid[seat])


def record_deal(deal: Deal, table: Table, end: Betting, winners: int) -> None:
    """Measure a deal, for the strategy under study."""
    you = table.you
    won, unseen, profit = holds(winners, you), count(end.still_in) == 1, profit_of(deal, end, winners, you)
    WIN.record(table, won)
    WON_UNSEEN.record(table, won & unseen)
    UNSEEN.record(table, unseen)
    BEST_HAND.record(table, deal.strengths[you] == max(deal.strengths))
    LOOKED.record(table, not holds(end.blind, you))
    BY_CLASS.record(table, profit, deal.class_rows[class_of(deal.strengths[you])])
    BY_SEAT.record(table, profit, you)


# What `--show` and `cardsim play` say. None of it is compiled.


@narrator
def tell_hand(deal: Deal, table: Table, seat: int) -> None:
    """What a seat is dealt."""
    name = class_name(class_of(deal.strengths[seat]))
    table.tell("{:Seat} is dealt {:cards}: {}.", seat, deal.cards[seat], name)


@narrator
def tell_move(table: Table, turn: Turn, move: int) -> None:
    """What a seat does on its turn."""
    if move == RETIRE:
        table.announce("{:Seat} retires.", turn.seat)
    elif move == SEE:
        table.announce("{:Seat} pays {} to see.", turn.seat, turn.see_cost)
    else:
        deed = "matches" if move == turn.stake else "raises to"
        paying = f", paying {move * turn.price}" if turn.price > 1 else ""
        table.announce("{:Seat} {} {}{}.", turn.seat, deed, move, ", blind" if turn.blind else paying)


@narrator
def tell_shown(deal: Deal, table: Table, seat: int) -> None:
    """What a seat turns face up."""
    name = class_name(class_of(deal.strengths[seat]))
    table.announce_in_play("{:Seat} shows {:cards}: {}.", seat, deal.cards[seat], name)


@narrator
def tell_winners(deal: Deal, table: Table, end: Betting, winners: int) -> None:
    """Who takes the pool."""
    first, *others = [seat for seat in range(deal.terms.players) if holds(winners, seat)]
    who = "{:Seat}" + " and {:seat}" * len(others)
    how = "unseen" if count(end.still_in) == 1 else "when the hands are shown"
    table.announce(f"{who} {'share' if others else 'takes'} the pool of {end.pool} {how}.", first, *others)
    table.tell("Your profit is {:+g}.", profit_of(deal, end, winners, table.you))
