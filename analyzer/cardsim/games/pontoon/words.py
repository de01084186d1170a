"""Pontoon's rules, as a player would say them."""

from fractions import Fraction
from functools import cache, lru_cache

from cardsim.games.pontoon.rules import PRESETS, PontoonRules
from cardsim.games.twenty_one.phrases import PONTOON_KEYS, odds_in_words
from cardsim.inputs.values import counted, spell
from cardsim.model.phrases import said

_NAMES = {
    "british": "British Pontoon",
    "family": "Family Pontoon",
    "simple": "Simple Pontoon",
    "casino": "Casino Pontoon",
    "blackjack": "Pontoon as blackjack",
    "british-table": "British Pontoon at the table",
    "shoot": "Shoot Pontoon",
}


def _shoe(rules: PontoonRules) -> str:
    if not rules.packs:
        return "an infinite shoe"
    when = {"every-round": "every round", "after-pontoon": "only after a pontoon"}
    shuffled = when.get(rules.shuffle, f"after {rules.shuffle} is dealt")
    return f"{counted(rules.packs, 'pack')}, shuffled {shuffled}"


@cache
def _settings_of(preset: str) -> dict[str, object]:
    return PontoonRules.of(PRESETS[preset]).settings()


def bankers_rule(rules: PontoonRules) -> str:
    """What the fixed banker does, such as 'sticks on 17'."""
    total = rules.banker_sticks
    if rules.banker_twists_soft and total < 21:
        return f"sticks on hard {total} and twists soft {total}"
    return f"sticks on {total}"


def _changes(settings: dict[str, object], preset: str) -> dict[str, object]:
    theirs = _settings_of(preset)
    return {key: value for key, value in settings.items() if value != theirs[key]}


@lru_cache(maxsize=256)
def nearest_preset(rules: PontoonRules) -> str:
    """The preset from which these rules differ in the fewest keys."""
    settings = rules.settings()
    return min(PRESETS, key=lambda name: len(_changes(settings, name)))


def describe(rules: PontoonRules) -> str:
    """The nearest preset's name, the main rules, and any other key that differs from that preset."""
    preset = nearest_preset(rules)
    parts = [_NAMES[preset], _shoe(rules), f"banker {bankers_rule(rules)}"]
    shown = {"decks", "shuffle", "banker-sticks", "banker-twists-soft"}
    if rules.players > 1:
        parts.append(f"{rules.players} punters")
        shown.add("players")
    changed = _changes(rules.settings(), preset).items()
    return " · ".join(
        parts + [said(PONTOON_KEYS[key], key, value) for key, value in changed if key not in shown]
    )


def _takes(odds: Fraction) -> str:
    return "the stake" if odds == 1 else f"{spell(odds)} times the stake"


def _dealing(rules: PontoonRules) -> list[str]:
    stake = counted(rules.max_stake, "unit")
    stake = stake if rules.min_stake == rules.max_stake else f"from {rules.min_stake} to {stake}"
    punters = "One punter plays" if rules.players == 1 else f"{rules.players} punters play"
    least = f"{rules.min_stick} or more" if rules.min_stick else "any total"
    trick = (
        ""
        if rules.trick_cards == "none"
        else f" then a trick ({rules.trick_cards} cards without passing 21),"
    )
    return [
        f"{punters} against a banker, with {_shoe(rules)}.",
        "Court cards count 10, and an ace 11 or 1. The best hand is a pontoon (an ace and a ten-card as the"
        f" first two cards),{trick} then the highest total up to 21.",
        (
            f"A punter stakes {stake}, and is then dealt two cards. "
            if rules.stake_first
            else f"A punter sees one card, stakes {stake}, and is dealt a second. "
        )
        + (
            "The banker's first card is then face up."
            if rules.banker_shows
            else "Both the banker's cards are hidden."
        ),
        "A banker's pontoon is shown at once, and ends the round on first stakes."
        if rules.banker_checks
        else "The banker does not look for a pontoon until the punters have played.",
        f"A punter may twist a card for nothing, or stick on {least}."
        " A hand over 21 is bust, and loses at once.",
    ]


def _buying(rules: PontoonRules) -> str:
    if not rules.buys:
        return "Cards cannot be bought."
    price = "the first stake" if rules.buy_max == 1 else "once or twice the first stake"
    buys = rules.buys if rules.twist_after_buy else 1
    sentences = [
        f"A hand may buy {'one card' if buys == 1 else f'up to {buys} cards, each'} by adding {price}."
    ]
    if rules.buy_shrinks and min(buys, rules.buy_max) > 1:
        sentences.append("No buy may cost more than the last.")
    sentences.append(f"It may {'still' if rules.buy_after_twist else 'not'} buy once it has twisted.")
    if not rules.twist_after_buy:
        sentences.append("A bought card ends the hand.")
    return " ".join(sentences)


def _splitting(rules: PontoonRules) -> str:
    if rules.most_hands == 1:
        return "Pairs cannot be split."
    pairs = {"aces": "Two aces", "rank": "Two cards of one rank", "value": "Two cards of one value"}
    sentences = [
        f"{pairs[rules.split]} may be split, into at most {rules.max_hands} hands.",
        f"An ace and a ten-card made so are {'a pontoon' if rules.split_pontoon else 'only 21'}.",
    ]
    if not rules.split_aces_play:
        sentences.append("A split ace gets one card and ends.")
    if rules.buys and not rules.buy_after_split:
        sentences.append("A split hand cannot buy.")
    return " ".join(sentences)


def _settling(rules: PontoonRules) -> list[str]:
    winners = {"banker": "the banker wins", "push": "nobody pays", "punter": "the punter wins"}
    twists = f"below {rules.banker_sticks}"
    if rules.banker_twists_soft and rules.banker_sticks < 21:
        twists += f", and on soft {rules.banker_sticks}"
    odds = [f"A punter's pontoon wins {odds_in_words(rules.pontoon_pays)}"]
    takes = f"The banker's pontoon takes {_takes(rules.banker_pontoon_takes)}."
    if rules.trick_cards != "none":
        odds.append(f"a trick {odds_in_words(rules.trick_pays)}")
        takes += f" His trick beats all but a pontoon, and takes {_takes(rules.banker_trick_takes)}."
    if rules.twenty_one_pays != 1:
        odds.append(f"a winning 21 {odds_in_words(rules.twenty_one_pays)}")
    pays = f"{', '.join(odds)}, and any other winning hand even money, on the whole stake."
    if rules.banker_bust_pays == "first-stake":
        pays += " A banker who is bust pays only on the first stake."
    return [
        f"The fixed banker twists {twists}. Any other sticks when he likes, having seen each stake, each"
        " twisted card and the price of each buy.",
        pays,
        takes,
        f"On equal totals {winners[rules.ties]}. If both have a pontoon, {winners[rules.pontoon_ties]}.",
    ]


def _at_the_table(rules: PontoonRules) -> list[str]:
    rounds = "1 round" if rules.sitting == 1 else f"{rules.sitting} rounds"
    kitty = f"{rules.kitty}" + f" to {rules.most_kitty}, as he chooses" * (rules.most_kitty > rules.kitty)
    sentences = {
        "Used cards go under the pack in order: bust hands at once, then the others, the banker's last.": (
            rules.carries_cards_over and rules.shuffle == "after-pontoon"
        ),
        "A punter who wins with a pontoon, not from a split, takes the bank.": rules.bank_passes,
        f"The banker puts up a kitty of {kitty}. Punters may shoot against it at even money: "
        "on the first card, on a later hand of a split, and before a fourth card.": rules.kitty > 0,
        f"A sitting is at least {rounds}, from a fresh shuffle.": rules.in_sittings,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def rules_in_words(rules: PontoonRules) -> list[str]:
    """How a round goes."""
    return [*_dealing(rules), _buying(rules), _splitting(rules), *_settling(rules), *_at_the_table(rules)]
