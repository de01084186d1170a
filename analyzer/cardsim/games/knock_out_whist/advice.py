"""What `solve --hand` and the coach need: the first moves, and positions in the middle of a hand."""

from collections.abc import Iterator, Sequence
from typing import Any

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.errors import CardsimError, unknown
from cardsim.games.knock_out_whist import game
from cardsim.games.knock_out_whist.game import (
    GAME,
    MOST_CARDS,
    PLAY,
    TRUMPS,
    Deal,
    Turn,
    WhistRules,
    tricks_taken,
)
from cardsim.games.tricks import NO_CARD, Trick, first_trick
from cardsim.games.tricks.advice import (
    cards_in_order,
    hands_of_sizes,
    law_of,
    named_cards,
    read_cards,
    require_lead,
)
from cardsim.games.tricks.reasons import trick_points
from cardsim.model.advice import OF_ROW, FirstMoves, Heard, Point, Position, Reason, Thumb
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import PACK, SUIT_NAMES, Card, cards_in, holds, of_suit, only, suit_of
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, League
from cardsim.model.scenario import Question, Scenario

KNOCK = NO_CARD
UNKNOWN_SEAT = -1


def _hand_in(rules: WhistRules, question: Question) -> tuple[int, bool]:
    """The hand that is asked about, and whether its holder names trumps."""
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    return hand, rules.leader_names_trumps and count(hand) < rules.cards


def first_moves(rules: WhistRules, question: Question) -> FirstMoves:
    require_lead(question)
    hand, names_trumps = _hand_in(rules, question)
    turned: tuple[int, ...] = ()
    if "turned" in question.options:
        if names_trumps:
            raise CardsimError(
                f"No card is turned up for a hand of {count(hand)}: you name trumps. Leave out --turned,"
                " or add --set trumps=turned."
            )
        turned = (lowest(read_cards(question.options["turned"], "--turned", PACK, range(1, 2), hand)),)
    suits = {f"Name {name}": suit for suit, name in enumerate(SUIT_NAMES)}
    decision, moves = (TRUMPS, suits) if names_trumps else (PLAY, named_cards("Lead", hand))
    return Position(0, known=turned, pinned=hand), decision.number, moves


def _about_mercy(rules: WhistRules, question: Question, size: int) -> list[str]:
    if not rules.dogs_life:
        return []
    if "dogs" in question.options:
        return ["Nobody else can get the dog's life."]
    if size == rules.cards:
        return ["This is the first hand, so the dog's life is still to be had."]
    return ["It is assumed that the dog's life is still to be had. If it is not, add --dogs gone."]


def remarks_on_hand(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    rules, remarks = found[0][0].rules, []
    hand, names_trumps = _hand_in(rules, question)
    if not names_trumps and "turned" not in question.options:
        remarks.append(
            "These average over every card that could be turned up for trumps. Name it with --turned."
        )
    return [Text(remark) for remark in remarks + _about_mercy(rules, question, count(hand))]


def _trumps(question: Question, turned: int) -> int | None:
    if (text := question.options.get("trumps")) is None:
        return suit_of(lowest(turned)) if turned else None
    if (suit := TRUMPS.spellings.get(text.lower())) is None:
        raise unknown("suit for --trumps:", text, SUIT_NAMES)
    if turned and suit != suit_of(lowest(turned)):
        raise CardsimError("--turned makes another suit trumps than --trumps. Give just one of them.")
    return suit


def _dogs(rules: WhistRules, text: str | None) -> int:
    """The seats of --dogs, as a set."""
    if text is not None and not rules.dogs_life:
        raise CardsimError("These rules have no dogs. Leave out --dogs, or add --set dogs-life=yes.")
    if text is None or text.lower() == "gone":
        return 0
    seats = {str(seat + 1): seat for seat in range(1, rules.players)}
    words = text.replace(",", " ").split()
    if not words or not seats.keys() >= set(words) or len(set(words)) < len(words):
        raise CardsimError(
            f"--dogs takes different seats from 2 to {rules.players}, or 'gone', and not '{text}'."
            " Seat 1 led to the first trick, so is no dog."
        )
    if rules.players - len(words) < 2:
        raise CardsimError("A hand needs two players who are not dogs. --players counts the dogs too.")
    return sum(only(seats[word]) for word in words)


def _tricks_before(deal: Deal, players: int, moves: Sequence[int]) -> list[Trick]:
    """The trick as its player found it at each move, and then now. It stops if a full player knocks."""
    trick, tricks = first_trick((only(players) - 1) ^ deal.dogs, 0), []
    seat, to_come, holders = 0, deal.dogs, deal.dogs
    for move in [*moves, KNOCK]:
        seat = game.next_to_act(trick, to_come, seat)
        to_come &= ~only(seat)
        tricks.append(game.dogs_turn(trick, seat) if holds(deal.dogs, seat) else trick)
        if move != KNOCK:
            trick, holders = game.after(deal, tricks[-1], move), holders & ~only(seat)
        elif not holds(deal.dogs, seat):
            break
        if not (trick.waiting or to_come):
            trick = game.take(deal, trick)
            seat, to_come = trick.winner, holders
    return tricks


def _size(rules: WhistRules, question: Question, hand: int, dogs: int, now: Trick) -> int:
    """How many cards each full player was dealt. A dog's one card does not tell."""
    text, size, is_dog = (
        question.options.get("hand-size"),
        count(hand) + tricks_taken(now),
        holds(dogs, now.seat),
    )
    turn = f"It is the turn of seat {now.seat + 1}"
    if is_dog and count(hand) > 1:
        raise CardsimError(f"{turn}, a dog, so --hand takes 1 card, not {count(hand)}. Is a knock missing?")
    if is_dog and text is None:
        raise CardsimError(f"{turn}, a dog. Say with --hand-size how many cards each full player was dealt.")
    if text is not None:
        if text not in map(str, range(1, rules.cards + 1)):
            raise CardsimError(f"--hand-size takes a number from 1 to {rules.cards}, not '{text}'.")
        if not is_dog and int(text) != size:
            raise CardsimError(
                f"{turn}, which is no dog, so --hand makes a hand of {size} and not of {text}."
            )
        size = int(text)
    if size > rules.cards:
        raise CardsimError(
            f"That makes a hand of {size}, and the first has only {rules.cards}. Check --players."
        )
    if size == rules.cards and "dogs" in question.options:
        raise CardsimError(f"That makes a hand of {size}, which is the first, so nobody has been a dog yet.")
    return size


def _hands(
    deal: Deal, tricks: Sequence[Trick], moves: Sequence[int], hand: int, pack: int, you: int
) -> list[list[int]]:
    """Hands that fit the moves, or else an error for the first that is impossible."""
    law, seats = law_of(game, deal), cards_in(tricks[0].seats | deal.dogs)
    sizes = {seat: 1 if holds(deal.dogs, seat) else deal.size for seat in seats}
    sizes.setdefault(you, count(hand))
    for place, (trick, move) in enumerate(zip(tricks, moves, strict=False)):
        is_dog = holds(deal.dogs, trick.seat)
        if move == KNOCK and (not is_dog or tricks_taken(trick) == deal.size - 1):
            hands_of_sizes(law, tricks, moves[:place], hand, pack, sizes, {}, you)  # for any earlier fault
            why = "must play to the last trick" if is_dog else "is not a dog"
            raise CardsimError(
                f"Move {place + 1} of --so-far, a knock, is impossible: seat {trick.seat + 1} {why}."
            )
    return hands_of_sizes(law, tricks, moves, hand, pack, sizes, {}, you)


def _who_is_in(rules: WhistRules, dogs: int) -> str:
    seats = " and ".join(f"seat {seat + 1}" for seat in cards_in(dogs))
    who = f"{seats} as {'dogs' if count(dogs) > 1 else 'a dog'}" if dogs else "no dog"
    return f"All {rules.players} players are taken to be still in, with {who}."


def position(scenario: Scenario, question: Question) -> Position:
    """`--players` are those who are still in, dogs included, and seat 1 led to the first trick."""
    rules, moves, facts = scenario.rules, cards_in_order(question.so_far, no_card="knock"), question.options
    hand = read_cards(question.hand or "", "--hand", PACK, range(1, rules.cards + 1))
    turned = read_cards(facts["turned"], "--turned", PACK, range(1, 2), hand) if "turned" in facts else 0
    dogs, trumps = _dogs(rules, facts.get("dogs")), _trumps(question, turned)
    if trumps is None and (moves or not _hand_in(rules, question)[1]):
        raise CardsimError("Say what trumps are, as in --trumps hearts or --turned 4H.")
    deal = Deal(rules.cards, trumps or 0, Card(NO_CARD), dogs)
    tricks = _tricks_before(deal, rules.players, moves)
    if len(tricks) <= len(moves):  # a full player knocked, so your seat and the size cannot be told
        smallest = deal._replace(size=min(tricks_taken(tricks[-1]) + 2, rules.cards))
        _hands(smallest, tricks, moves, hand, PACK ^ turned, UNKNOWN_SEAT)
    you, size = tricks[-1].seat, _size(rules, question, hand, dogs, tricks[-1])
    known = [size, not turned, dogs, "dogs" not in facts]
    remarks = [_who_is_in(rules, dogs), *_about_mercy(rules, question, size)]
    if trumps is None:
        return Position(0, [*cards_in(hand), *cards_in(PACK ^ hand)], known=known, remarks=remarks)
    if turned and rules.leader_names_trumps and size < rules.cards:
        raise CardsimError(
            f"No card is turned up for a hand of {size}. Use --trumps, or --set trumps=turned."
        )
    if not turned and not TRUMPS.when(rules):
        raise CardsimError("Under these rules a card is always turned up for trumps. Name it with --turned.")
    hands = _hands(deal._replace(size=size), tricks, moves, hand, PACK ^ turned, you)
    if holds(dogs, you) and tricks_taken(tricks[-1]) == size - 1:
        raise CardsimError("You have no choice: a dog must play to the last trick.")
    answers = [] if turned else [trumps]
    for trick, move in zip(tricks, moves, strict=False):
        if not holds(dogs, trick.seat):
            answers.append(move)
        elif tricks_taken(trick) < size - 1:
            answers.append(move != KNOCK)
    stack = [card for each in hands for card in each] + cards_in(turned)
    return Position(you, stack, answers, known, turned, remarks=remarks)


def _points(rules: Any, view: Any, best: int, other: int) -> Iterator[Point]:
    if isinstance(view, Turn):
        yield from trick_points(view, best, other, True, of_suit(PACK, view.deal.trumps))


def _thumbs(rules: WhistRules) -> list[Thumb]:
    naming = Thumb("Name your longest suit as trumps", "longest-suit", "random@trumps")
    dog = Thumb("As a dog, knock until your card would be winning", "eager-dog", "random@dog")
    return [
        *([naming] if TRUMPS.when(rules) else []),
        Thumb("Lead your highest plain card; win as cheaply as you can", "win-cheaply", "lowest"),
        Thumb("With the lead, play trumps from the top", "draw-trumps", "win-cheaply"),
        Thumb(
            "Make sure of one trick first: lead a good trump, or follow high", "trick-first", "win-cheaply"
        ),
        *([dog] if rules.dogs_life else []),
    ]


GAME.advice = Advice(
    first_moves,
    remarks_on_hand,
    options={"turned": "With --hand: the card turned up for trumps."},
    position=position,
    facts={
        "trumps": "With --so-far: the suit that is trumps. --players are those who are still in.",
        "dogs": "With dogs-life=yes: the seats that are dogs, seat 1 having led first; or 'gone' if"
        " the dog's life is over. Type a knock in --so-far as 'knock'.",
        "hand-size": "If you are a dog: how many cards each full player was dealt.",
    },
    heard=dict.fromkeys(["play", "trumps", "dog"], Heard.PLAINLY),
    points=_points,
    reasons={
        f"ending{OF_ROW}Out in hand {hand}": Reason(f"goes out in hand {hand} in {{}} of games", False)
        for hand in range(1, MOST_CARDS + 1)
    },
    thumbs=_thumbs,
)
GAME.league = League(twins=lambda rules: () if rules.dogs_life else ("eager-dog",))
