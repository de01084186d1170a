"""Reading the hand that `solve --hand` asks about."""

from cardsim.compiler.primitives.bits import count
from cardsim.errors import CardsimError
from cardsim.model.cards import card_name, card_names, holds, parse_cards
from cardsim.model.scenario import Question


def read_cards(text: str, option: str, pack: int, sizes: range, taken: int = 0) -> int:
    """The cards given with an option: as many as it takes, all in play, and none of them already taken."""
    cards = parse_cards(text)
    if cards & ~pack:
        raise CardsimError(f"{option} has {card_names(cards & ~pack)}, which this game plays without.")
    if cards & taken:
        raise CardsimError(f"{option} has {card_names(cards & taken)}, which is in your hand.")
    if count(cards) not in sizes:
        wanted = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])
        raise CardsimError(f"{option} takes {wanted} card{'s' * (sizes[-1] > 1)} here, not {count(cards)}.")
    return cards


def require_lead(question: Question) -> None:
    """Refuse a seat whose first move would depend on cards that the question does not give."""
    if question.seat:
        raise CardsimError(
            f"Seat {question.seat + 1}'s first card depends on what is led. --hand ranks the opening leads,"
            " so leave out --seat."
        )


def named_cards(verb: str, cards: int) -> dict[str, int]:
    """Each of the cards, highest first, under a label such as 'Lead Q♠'."""
    return {f"{verb} {card_name(card)}": card for card in reversed(range(60)) if holds(cards, card)}
