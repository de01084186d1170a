"""A casino table's rules: in a heading, and as a player would say them."""

from collections.abc import Iterator
from typing import Any

from cardsim.games.twenty_one.casino.rules import BlackjackRules
from cardsim.games.twenty_one.casino.shorthand import SHORTHAND
from cardsim.games.twenty_one.phrases import CASINO_KEYS, odds_in_words
from cardsim.inputs.values import counted
from cardsim.model.phrases import said

_ALWAYS_SAID = "h17", "das"


def _short(key: str, value: Any) -> str:
    spelt = (word for word, (setting, _) in SHORTHAND.items() if setting == (key, value))
    own = {
        "max-hands": f"SP{value}",
        "charlie": f"{value}CC",
        "blackjack-pays": f"{value}:1" if isinstance(value, int) else value,
    }
    return str(own.get(key) or next(spelt, ""))


def describe(rules: BlackjackRules) -> str:
    """The table in shorthand, and then whatever that cannot say."""
    settings, usual = rules.settings(), type(rules).of({}).settings()
    plain = BlackjackRules.of({}).settings()
    shown = [
        key
        for key in settings
        if key in _ALWAYS_SAID
        or settings[key] != usual[key]
        or (key == "surrender" and usual[key] != plain[key])
    ]
    shown = sorted(
        (key for key in shown if key != "decks"), key=["h17", "double", "das", "surrender", *settings].index
    )
    short = [
        f"{rules.packs}D" if rules.packs else "∞D",
        *filter(None, (_short(key, settings[key]) for key in shown)),
    ]
    depth = f"{rules.penetration} cards" if isinstance(rules.penetration, int) else rules.penetration
    dealt = f"{depth} dealt" if rules.cut else "shuffled every round"
    others = [
        said(CASINO_KEYS[key], key, settings[key])
        for key in shown
        if not _short(key, settings[key]) and key != "penetration"
    ]
    return " · ".join([" ".join(short), dealt, *others])


def _dealing(rules: BlackjackRules) -> Iterator[str]:
    decks = counted(rules.packs, "deck") if rules.packs else "an infinite number of decks"
    tens = "" if rules.PACK[9] else " Each has 48 cards: the tens are out, and the court cards stay."
    when = (
        f"after the round in which {rules.cut} cards have been dealt" if rules.cut else "before every round"
    )
    removed = f" These cards are out of it: {rules.removed}." if rules.removed != "none" else ""
    yield f"The shoe has {decks}, and is shuffled {when}.{tens}{removed}"
    seats = f" {rules.players} seats are played, {rules.spots} by you." if rules.players > 1 else ""
    bet = f"The bet, of up to {rules.max_bet} units, comes before any card."
    yield f"{bet} The player gets two cards, and the dealer shows one.{seats}"
    yield {
        "peek": "The dealer checks for a blackjack before anybody plays.",
        "none": "The dealer takes no hole card, and a blackjack then takes doubles and splits too.",
        "original-bets": "The dealer takes no hole card, but a blackjack takes only the first bet. Doubles"
        " and splits are given back, even if they are bust.",
        "obbo": "The dealer takes no hole card. A blackjack takes the bets that are already bust, and one"
        " first bet from each hand that is left.",
        "bb+1": "The dealer takes no hole card. A blackjack takes the bets that are already bust, and one"
        " first bet in all from the hands that are left.",
    }[rules.hole_card]
    yield f"The dealer hits 16, and {'hits' if rules.h17 else 'stands on'} a soft 17."
    odds = odds_in_words(rules.blackjack_pays)
    pays = f"A blackjack wins {odds}, and any other winning hand even money. Ties push."
    if "Your 21" in rules.payouts():
        pays += " The player's 21 always wins, and so does the player's blackjack."
    yield pays


def _moves(rules: BlackjackRules) -> Iterator[str]:
    hand = rules.hand
    cards = "any number of cards" if hand.buy_after_twist else "two cards"
    totals = "" if rules.double == "any" else f" that make a hard {rules.double.replace('-', ' to ')}"
    after = f"{'also' if rules.das else 'but not'} after a split"
    yield (
        f"A hand may double on {cards}{totals}, {after}, and gets one card."
        if hand.buys
        else "No hand may double."
    )
    if hand.buys and hand.buying_hardens:
        yield "An ace that is in a hand when it doubles counts 1."
    if hand.buys > 1:
        yield "A doubled hand may double its whole bet again, three times in all."
    if hand.rescue and hand.buys:
        yield "A doubled hand may be rescued: it gives up, and takes back its last double."
    aces = (
        "may hit and double"
        if hand.split_aces_buy
        else "may hit, but not double"
        if hand.split_aces_twist
        else "get one card"
    )
    again = f"{'may' if rules.resplit_aces else 'may not'} be split again"
    yield (
        f"Two cards of one value may be split, into at most {rules.max_hands} hands. Split aces {aces},"
        f" and {again}."
        if rules.max_hands > 1
        else "No pair may be split."
    )
    yield {
        "none": "There is no surrender.",
        "late": "Two cards may be surrendered for half the bet, unless the dealer has a blackjack.",
        "early": "Two cards may be surrendered for half the bet, even if the dealer has a blackjack.",
        "early-ten": "Two cards may be surrendered for half the bet, even to a blackjack, but not to an ace.",
    }[rules.surrender]


def _extras(rules: BlackjackRules) -> Iterator[str]:
    if rules.charlie != "none":
        yield f"A player's {rules.charlie} cards that do not bust win even money at once."
    if rules.hand.bonuses:
        yield (
            "Unless it has doubled, a 21 of five, six or more cards wins 3 to 2, 2 to 1 or 3 to 1. So"
            " does a 6-7-8 or a 7-7-7 of mixed suits, one suit or spades."
        )
    if odds := rules.payouts().get("Super bonus"):
        yield f"A 7-7-7 of one suit, not split, wins {odds_in_words(odds)} against the dealer's 7."
    if rules.insurance:
        yield "Against an ace, half the bet may be put on a dealer's blackjack, at 2 to 1."


def rules_in_words(rules: BlackjackRules) -> list[str]:
    """How a round goes."""
    return [*_dealing(rules), *_moves(rules), *_extras(rules)]
