"""Reading a question about the middle of a deal."""

from cardsim.errors import CardsimError
from cardsim.games.karnoeffel import law
from cardsim.games.karnoeffel.views import ALL_CARDS, CARDS_EACH, SEATS, Deal, show
from cardsim.games.tricks.asking import read_cards
from cardsim.games.tricks.position import cards_in_order, hands_that_fit, law_of, tricks_before
from cardsim.games.tricks.trick import first_trick
from cardsim.model.advice import Position
from cardsim.model.cards import only, rank_of, suit_of
from cardsim.model.scenario import Question, Scenario


def _face_up(question: Question) -> list[int]:
    """Your own, and then the others' from your left."""
    shown = cards_in_order(question.options.get("shown"), "--shown")
    shown = cards_in_order(question.hand, "--hand")[:1] + shown if len(shown) == SEATS - 1 else shown
    if len(set(shown)) != SEATS or len(shown) != SEATS or sum(map(only, shown)) & ~ALL_CARDS:
        raise CardsimError("Give the four face-up cards with --shown: your own, and then from your left.")
    return shown


def _from_seat(scenario: Scenario, question: Question, you: int) -> Position | None:
    """The position, if those cards make it this seat's turn."""
    hand = read_cards(question.hand or "", "--hand", ALL_CARDS, range(1, CARDS_EACH + 1))
    cards, from_you, rules = cards_in_order(question.so_far), _face_up(question), scenario.rules
    shown = [from_you[(seat - you) % SEATS] for seat in range(SEATS)]
    chosen, packed = suit_of(min(shown, key=rank_of)), sum(map(show, range(SEATS), shown))
    play = law_of(law, Deal(chosen, packed, rules.follow_suit, rules.devil_opens))
    tricks = tricks_before(play, first_trick(only(SEATS) - 1, 0), cards)
    if tricks[-1].seat != you:
        return None
    if any(hand & only(card) for card in from_you[1:]):
        raise CardsimError("--shown gives another seat a card that is in your hand.")
    hands = hands_that_fit(
        play, tricks, cards, hand, ALL_CARDS, CARDS_EACH, dict(enumerate(map(only, shown)))
    )
    return Position(
        you,
        shown + [c for each in hands for c in each if c not in shown],
        cards,
        pinned=sum(map(only, shown)),
    )


def position(scenario: Scenario, question: Question) -> Position:
    """Seat 1 led first. Equal face-up cards choose the suit by seat, so yours may have to be named."""
    seats = range(SEATS) if question.seat is None else [question.seat]
    found = [each for you in seats if (each := _from_seat(scenario, question, you))]
    if len(found) != 1:
        raise CardsimError(
            "Say where you sit with --seat." if found else "After those cards it is not your turn."
        )
    return found[0]
