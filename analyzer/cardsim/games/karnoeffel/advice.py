"""What `solve --hand` and the coach need: the opening leads, and positions in the middle of a deal."""

from collections.abc import Sequence

from cardsim.errors import CardsimError
from cardsim.games.karnoeffel import game
from cardsim.games.karnoeffel.game import (
    ALL_CARDS,
    CARDS_EACH,
    DEVIL,
    EVERYBODY,
    GAME,
    PLAY,
    SEATS,
    KarnoeffelRules,
    choosing_card,
    settle_deal,
    trumps,
)
from cardsim.games.tricks import first_trick
from cardsim.games.tricks.advice import (
    cards_in_order,
    hands_that_fit,
    law_of,
    named_cards,
    read_cards,
    require_lead,
    tricks_before,
)
from cardsim.games.tricks.reasons import trick_points
from cardsim.model.advice import FirstMoves, Heard, Position, Reason, Thumb
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import SUIT_NAMES, card_name, make_card, of_rank, only, suit_of
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice
from cardsim.model.scenario import Question, Scenario


def _read_question(question: Question) -> tuple[int, list[int]]:
    """The hand that is asked about, and the face-up cards that are known, from seat 0."""
    hand = read_cards(question.hand or "", "--hand", ALL_CARDS, range(CARDS_EACH, CARDS_EACH + 1))
    others = question.options.get("shown")
    if others is not None:
        read_cards(others, "--shown", ALL_CARDS, range(SEATS - 1, SEATS), hand)
    return hand, cards_in_order(question.hand, "--hand")[:1] + cards_in_order(others, "--shown")


def first_moves(rules: KarnoeffelRules, question: Question) -> FirstMoves:
    require_lead(question)
    hand, shown = _read_question(question)
    leads = hand
    if not rules.devil_opens and of_rank(hand, DEVIL):
        if len(shown) < SEATS:
            raise CardsimError("Your 7 may be the Devil, which may not open. Settle it with --shown.")
        leads &= ~only(make_card(DEVIL, suit_of(choosing_card(shown))))
    return Position(0, known=tuple(shown), pinned=hand), PLAY.number, named_cards("Lead", leads)


def remarks_on_hand(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    _, shown = _read_question(question)
    rest = "These average over the other face-up cards, and so over the chosen suit. Use --shown."
    if len(shown) == SEATS:
        rest = f"The chosen suit is {SUIT_NAMES[suit_of(choosing_card(shown))]}."
    return [Text(f"Your face-up card is the first one given, the {card_name(shown[0])}. {rest}")]


def _face_up(question: Question) -> list[int]:
    """Your own, and then the others' from your left."""
    shown = cards_in_order(question.options.get("shown"), "--shown")
    if len(shown) == SEATS - 1:
        shown = cards_in_order(question.hand, "--hand")[:1] + shown
    if len(set(shown)) != SEATS or len(shown) != SEATS or sum(map(only, shown)) & ~ALL_CARDS:
        raise CardsimError("Give the four face-up cards with --shown: your own, and then from your left.")
    return shown


def _from_seat(scenario: Scenario, question: Question, you: int) -> Position | None:
    """The position, if those cards make it this seat's turn."""
    hand = read_cards(question.hand or "", "--hand", ALL_CARDS, range(1, CARDS_EACH + 1))
    cards, from_you = cards_in_order(question.so_far), _face_up(question)
    shown = [from_you[(seat - you) % SEATS] for seat in range(SEATS)]
    play = law_of(game, settle_deal(scenario.rules, shown))
    tricks = tricks_before(play, first_trick(EVERYBODY, 0), cards)
    if tricks[-1].seat != you:
        return None
    if any(hand & only(card) for card in from_you[1:]):
        raise CardsimError("--shown gives another seat a card that is in your hand.")
    held = {seat: only(card) for seat, card in enumerate(shown)}
    hands = hands_that_fit(play, tricks, cards, hand, ALL_CARDS, CARDS_EACH, held)
    face_down = [card for each in hands for card in each if card not in shown]
    return Position(you, shown + face_down, cards, pinned=sum(held.values()))


def position(scenario: Scenario, question: Question) -> Position:
    """Seat 1 led first. Equal face-up cards choose the suit by seat, so yours may have to be named."""
    seats = range(SEATS) if question.seat is None else [question.seat]
    found = [each for you in seats if (each := _from_seat(scenario, question, you))]
    if len(found) != 1:
        raise CardsimError(
            "Say where you sit with --seat." if found else "After those cards it is not your turn."
        )
    return found[0]


GAME.advice = Advice(
    first_moves,
    remarks_on_hand,
    options={"shown": "The face-up cards, from your left. Put your own first here, or first in --hand."},
    position=position,
    heard={"play": Heard.PLAINLY},
    points=lambda rules, turn, best, other: trick_points(turn, best, other, True, trumps(turn.deal.chosen)),
    reasons={"win": Reason("takes the pot in {} of deals", True)},
    thumbs=lambda rules: [
        Thumb("Try for every trick, with the strongest card that wins it", "greedy", "random"),
        Thumb(
            "Leave a trick to your partner, lead the Devil, and watch the face-up cards", "partner", "greedy"
        ),
    ],
)
