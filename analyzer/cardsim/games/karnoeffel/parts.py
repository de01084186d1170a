"""Karnoeffel in words, and the opening leads that `solve --hand` ranks."""

from collections.abc import Mapping, Sequence

from cardsim.errors import CardsimError
from cardsim.games.karnoeffel.game import GAME, PLAY
from cardsim.games.karnoeffel.ranking import DEVIL
from cardsim.games.karnoeffel.rules import KarnoeffelRules
from cardsim.games.karnoeffel.views import ALL_CARDS, CARDS_EACH, SEATS
from cardsim.games.tricks.asking import named_cards, read_cards, require_lead
from cardsim.games.tricks.position import cards_in_order
from cardsim.games.tricks.turns import has_seen
from cardsim.model.advice import Heard, Reason, Thumb
from cardsim.model.blocks import Block, Text
from cardsim.model.cards import SUIT_NAMES, card_name, make_card, of_rank, only, rank_of, suit_of
from cardsim.model.estimate import Row
from cardsim.model.parts import Advice, Words, lazy
from cardsim.model.scenario import Opening, Question, Scenario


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


def _read_question(question: Question) -> tuple[int, list[int]]:
    """The hand that is asked about, and the face-up cards that are known, from seat 0."""
    hand = read_cards(question.hand or "", "--hand", ALL_CARDS, range(CARDS_EACH, CARDS_EACH + 1))
    others = question.options.get("shown")
    if others is not None:
        read_cards(others, "--shown", ALL_CARDS, range(SEATS - 1, SEATS), hand)
    return hand, cards_in_order(question.hand, "--hand")[:1] + cards_in_order(others, "--shown")


def _chosen(shown: Sequence[int]) -> int:
    return suit_of(min(shown, key=rank_of))


def openings(rules: KarnoeffelRules, question: Question) -> Mapping[str, Opening]:
    require_lead(question)
    hand, shown = _read_question(question)
    leads = hand
    if not rules.devil_opens and of_rank(hand, DEVIL):
        if len(shown) < SEATS:
            raise CardsimError("Your 7 may be the Devil, which may not open. Settle it with --shown.")
        leads &= ~only(make_card(DEVIL, _chosen(shown)))
    moves = named_cards("Lead", leads).items()
    return {label: Opening(hand, PLAY.number, card, tuple(shown), seat=0) for label, card in moves}


def remarks_on_hand(question: Question, found: Sequence[tuple[Scenario, Row]]) -> list[Block]:
    _, shown = _read_question(question)
    rest = "These average over the other face-up cards, and so over the chosen suit. Use --shown."
    if len(shown) == SEATS:
        rest = f"The chosen suit is {SUIT_NAMES[_chosen(shown)]}."
    return [Text(f"Your face-up card is the first one given, the {card_name(shown[0])}. {rest}")]


GAME.words = Words(heading, rules_in_words, lambda rules, value: "stakes a deal, for each partner")
GAME.advice = Advice(
    openings,
    remarks_on_hand,
    options={"shown": "The face-up cards, from your left. Put your own first here, or first in --hand."},
    position=lazy(__package__, "position:position"),
    heard={"play": Heard.PLAINLY},
    has_seen=has_seen,
    reasons={"win": Reason("takes the pot in {} of deals", True)},
    thumbs=lambda rules: [
        Thumb("Try for every trick, with the strongest card that wins it", "greedy", "random"),
        Thumb(
            "Leave a trick to your partner, lead the Devil, and watch the face-up cards", "partner", "greedy"
        ),
    ],
)
GAME.examples = (
    "cardsim karnoeffel --strategy partner --against greedy",
    "cardsim karnoeffel --set follow-suit=no,yes --seat 1",
)
