"""Karnoeffel in words."""

from cardsim.games.karnoeffel.game import (
    CARDS_EACH,
    GAME,
    NAMES,
    PLAY,
    SEATS,
    KarnoeffelRules,
    Turn,
    face_up,
    named_cards,
)
from cardsim.games.tricks.turns import about_the_lead, seats_at
from cardsim.model.blocks import Listing
from cardsim.model.cards import SUIT_NAMES, card_name, cards_in, holds, make_card, rank_of, suit_of
from cardsim.model.parts import Words
from cardsim.model.phrases import Phrase, either
from cardsim.model.scene import Scene


def heading(rules: KarnoeffelRules) -> str:
    following = "follow suit" if rules.follow_suit else "no need to follow suit"
    return f"two pairs · {following} · the Devil may{'' if rules.devil_opens else ' not'} open"


def rules_in_words(rules: KarnoeffelRules) -> list[str]:
    return [
        "Two pairs play, with partners facing, and each player stakes 1. The aces are taken out, and"
        " everybody gets five cards, one of them face up.",
        "The suit of the lowest face-up card is the chosen suit; between equals, the one dealt first.",
        "The first lead comes from the dealer's left"
        + (". " if rules.devil_opens else ", and may not be the Devil. ")
        + ("You must follow suit when you can." if rules.follow_suit else "You need never follow suit.")
        + " Win a trick, and you lead next.",
        "Four cards of the chosen suit beat everything else, in this order: its jack (the Karnoeffel),"
        " its 7 but only when led (the Devil), its 6 (the Pope) and its 2 (the Emperor).",
        "Three more beat part of the suit led: its 3 (the Over-taker) all but the king, its 4 (the"
        " Under-taker) the jack and below, and its 5 (the Suit-taker) the 10 and below. Otherwise the top"
        " card of the suit led wins.",
        "Three tricks win the pot for a pair: 1 to each of them, and 1 from each of the others.",
    ]


def picture(turn: Turn) -> Scene:
    """The table, with the cards that have powers by name."""
    chosen = turn.deal.chosen

    def name(card: int) -> str:
        return (
            f"{card_name(card)} {NAMES[rank_of(card)]}"
            if holds(named_cards(chosen), card)
            else card_name(card)
        )

    seats = seats_at(GAME, turn, name)
    shown = [face_up(turn.deal, seat) for seat in range(SEATS)]
    held = ["" if holds(turn.trick.played, card) else name(card) for card in shown]
    rows = [[*row, card] for row, card in zip(seats.rows, held, strict=True)]
    best, devil, pope, emperor, over, under, suit = (name(make_card(rank, chosen)) for rank in NAMES)
    hand = sorted(cards_in(turn.hand), key=lambda card: (suit_of(card), card), reverse=True)
    return [
        Listing([*seats.columns, "Face up"], rows),
        about_the_lead(turn.trick, f"{SUIT_NAMES[chosen]} are chosen; "),
        f"Above all, in order: {best}, {devil} (if led), {pope}, {emperor}.",
        f"Of the suit led, {over} beats a queen, {under} a jack, {suit} a 10.",
        f"Your hand: {', '.join(map(name, hand))}",
    ]


PLAY.picture = picture
KEYS: dict[str, Phrase] = {
    "follow-suit": either("follow suit", "no need to follow suit"),
    "devil-opens": either("the Devil may open", "the Devil may not open"),
}
GAME.words = Words(heading, rules_in_words, lambda rules, value: "stakes a deal, for each partner", keys=KEYS)
GAME.fewest_cards = lambda rules: SEATS * CARDS_EACH
GAME.examples = (
    "cardsim karnoeffel --strategy partner --against greedy",
    "cardsim karnoeffel --set follow-suit=no,yes --seat 1",
)
