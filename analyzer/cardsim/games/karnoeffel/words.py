"""Karnoeffel in words."""

from cardsim.games.karnoeffel.game import GAME, KarnoeffelRules
from cardsim.model.parts import Words
from cardsim.model.phrases import Phrase, either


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


KEYS: dict[str, Phrase] = {
    "follow-suit": either("follow suit", "no need to follow suit"),
    "devil-opens": either("the Devil may open", "the Devil may not open"),
}
GAME.words = Words(heading, rules_in_words, lambda rules, value: "stakes a deal, for each partner", keys=KEYS)
GAME.examples = (
    "cardsim karnoeffel --strategy partner --against greedy",
    "cardsim karnoeffel --set follow-suit=no,yes --seat 1",
)
