"""Reading what `solve --hand` asks about.

The cards of `--so-far` lead to hands that fit them, or else to the first card that cannot have been played.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from cardsim.compiler.primitives.bits import count
from cardsim.errors import CardsimError
from cardsim.games.tricks.trick import NO_CARD, Trick, void_suits
from cardsim.inputs.cards import card_words
from cardsim.model.cards import (
    SUIT_NAMES,
    Card,
    Cards,
    card_name,
    card_names,
    cards_in,
    holds,
    only,
    parse_cards,
    suit_of,
)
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
        noun = "cards" if sizes[-1] > 1 else "card"
        raise CardsimError(f"{option} takes {wanted} {noun} here, not {count(cards)}.")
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


class Law(NamedTuple):
    """A game's rules of play, for one deal."""

    legal: Callable[[Trick, int], int]
    after: Callable[[Trick, int], Trick]
    take: Callable[[Trick], Trick]


def law_of(module: Any, deal: Any) -> Law:
    """From a game's module, which has `legal_cards`, `after` and `take`."""
    return Law(*(partial(each, deal) for each in (module.legal_cards, module.after, module.take)))


def cards_in_order(text: str | None, option: str = "--so-far", no_card: str = "") -> list[int]:
    """The cards that an option lists. `no_card` is any word for a turn at which none is played."""
    cards = []
    for number, name in enumerate(card_words(text or ""), 1):
        try:
            cards.append(NO_CARD if name == no_card.upper() else int(Card(name)))
        except CardsimError as error:
            raise CardsimError(f"Card {number} of {option}: {error}") from None
    return cards


def tricks_before(law: Law, first: Trick, cards: Sequence[int]) -> list[Trick]:
    """The trick as it stood before each card, and then as it stands now."""
    tricks = [first]
    for card in cards:
        trick = law.after(tricks[-1], card)
        tricks.append(trick if trick.waiting else law.take(trick))
    return tricks


def _shared_out(needs: Mapping[int, int], allowed: Mapping[int, int]) -> dict[int, int] | None:
    """Who holds each card, if every seat can have as many as it needs of those that it is allowed."""
    holders, lists = dict[int, int](), {seat: cards_in(cards) for seat, cards in allowed.items()}

    def take_one(seat: int, tried: set[int]) -> bool:
        """A free card, or one whose holder can take another in its place."""
        for card in sorted(lists[seat], key=holders.__contains__):
            if card not in tried and holders.get(card) != seat:
                tried.add(card)
                if card not in holders or take_one(holders[card], tried):
                    holders[card] = seat
                    return True
        return False

    fits = all(need >= 0 and all(take_one(seat, set()) for _ in range(need)) for seat, need in needs.items())
    return holders if fits else None


class _Hands:
    """What is known of each hand, as the cards are played."""

    def __init__(
        self, law: Law, pack: int, sizes: Mapping[int, int], held: Mapping[int, int], you: int
    ) -> None:
        self.law, self.pack, self.sizes, self.held, self.you = law, pack, sizes, dict(held), you
        self.barred = dict.fromkeys(held, 0)  # the cards that a seat has shown it lacks

    def shared_out(self) -> dict[int, int] | None:
        unknown = self.pack & ~sum(self.held.values())
        needs = {seat: self.sizes[seat] - count(cards) for seat, cards in self.held.items()}
        return _shared_out(needs, {seat: unknown & ~barred for seat, barred in self.barred.items()})

    def objection(self, trick: Trick, card: int) -> str:
        """Why this card cannot have been played, if it cannot. Otherwise it is noted."""
        seat, who = trick.seat, "you" if trick.seat == self.you else f"seat {trick.seat + 1}"
        holder = next((each for each, cards in self.held.items() if holds(cards, card)), seat)
        if holds(trick.played, card) or not holds(self.pack, card):
            return "it has been played already" if holds(trick.played, card) else "it is not in play"
        if holder != seat:
            return f"it is the turn of {who}, and it is in {'your' if holder == self.you else 'another'} hand"
        if holds(self.barred[seat], card):
            is_void = void_suits(trick, seat) >> suit_of(card) & 1
            shown = f"no {SUIT_NAMES[suit_of(card)]}" if is_void else "no such card, by playing a barred one"
            return f"{who} has shown earlier that it holds {shown}"
        self.held[seat] |= only(card)
        if not holds(legal := self.law.legal(trick, self.held[seat] & ~trick.played), card):
            return f"{who} had to play one of {Cards(legal)}" if legal else "it may not be played then"
        unplayed = cards_in(self.pack & ~trick.played)
        self.barred[seat] |= sum(
            only(c) for c in unplayed if not holds(self.law.legal(trick, only(c) | only(card)), card)
        )
        if self.shared_out() is None:
            return "the cards that are left could not then make up the hands"
        return ""


def hands_that_fit(
    law: Law,
    tricks: Sequence[Trick],
    cards: Sequence[int],
    hand: int,
    pack: int,
    size: int,
    held: Mapping[int, int],
) -> list[list[int]]:
    """Each seat's cards as dealt. `hand` is yours now, and `held` has any whose holder is known."""
    you, players = tricks[-1].seat, count(tricks[0].seats)
    if count(hand) != (left := size - len(cards) // players):
        raise CardsimError(
            f"After those {len(cards)} cards you hold {max(left, 0)}, and --hand has {count(hand)}."
        )
    return hands_of_sizes(law, tricks, cards, hand, pack, dict.fromkeys(range(players), size), held, you)


def hands_of_sizes(
    law: Law,
    tricks: Sequence[Trick],
    cards: Sequence[int],
    hand: int,
    pack: int,
    sizes: Mapping[int, int],
    held: Mapping[int, int],
    you: int,
) -> list[list[int]]:
    """As `hands_that_fit`, where each seat is dealt its own number of cards, and a move may be NO_CARD."""
    hands = _Hands(law, pack, sizes, dict.fromkeys(sizes, 0) | dict(held), you)
    taken = hand | sum(own for seat, own in held.items() if seat != you)
    plays = [(place + 1, tricks[place], card) for place, card in enumerate(cards) if card != NO_CARD]
    for _, trick, card in plays:
        if trick.seat == you and not holds(taken | trick.played, card):
            hands.held[you] |= only(card)
    hands.held[you] |= hand
    for number, trick, card in plays:
        if why := "it is still in your hand" if holds(hand, card) else hands.objection(trick, card):
            raise CardsimError(f"Move {number} of --so-far, the {card_name(card)}, is impossible: {why}.")
    if (holders := hands.shared_out()) is None:
        raise CardsimError("Some seat would have too many cards. Check what you have said of the hands.")
    return [cards_in(own) + [c for c in holders if holders[c] == seat] for seat, own in hands.held.items()]
