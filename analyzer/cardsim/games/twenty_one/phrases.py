"""Each key of the twenty-one games, as a player would say it."""

from fractions import Fraction

from cardsim.model.phrases import Phrase, Wording, either, so_many


def odds_in_words(odds: Fraction) -> str:
    """Such as '3 to 2'."""
    return "even money" if odds == 1 else f"{odds.numerator} to {odds.denominator}"


def _at_odds(words: str) -> Wording:
    return lambda text: f"{words} {odds_in_words(Fraction(text.replace(':', '/')))}"


def _tie(words: str) -> Phrase:
    return {"push": f"{words} stand off", "": f"{words} go to the {{}}"}


_SHARED: dict[str, Phrase] = {
    "removed": {"none": "no card removed", "": "{} removed"},
    "max-hands": {"1": "no splitting", "": "split to {} hands"},
    "sitting": {"none": "no sittings", "": so_many("round", "sittings of {}")},
}
PONTOON_KEYS: dict[str, Phrase] = _SHARED | {
    "decks": {"infinite": "an infinite shoe", "": so_many("pack")},
    "players": so_many("punter"),
    "min-stake": "first stakes from {}",
    "max-stake": {"1": "a fixed first stake", "": "first stakes up to {}"},
    "stake-first": either("stake before any card", "stake after one card"),
    "min-stick": {"0": "stick on anything", "": "stick only from {}"},
    "trick-cards": {"none": "no tricks", "": "a trick is {} cards"},
    "ties": _tie("ties"),
    "pontoon-ties": _tie("two pontoons"),
    "pontoon-pays": _at_odds("a pontoon pays"),
    "trick-pays": _at_odds("a trick pays"),
    "twenty-one-pays": _at_odds("a 21 pays"),
    "banker-pontoon-takes": _at_odds("banker's pontoon takes"),
    "banker-trick-takes": _at_odds("banker's trick takes"),
    "banker-sticks": "banker sticks on {}",
    "banker-twists-soft": either("banker twists his limit if soft", "banker sticks on a soft limit"),
    "banker-bust-pays": {
        "whole-stake": "a bust banker pays the whole stake",
        "first-stake": "a bust banker pays the first stake",
    },
    "banker-shows": either("banker shows a card", "banker shows no card"),
    "banker-checks": either("banker shows a pontoon at once", "banker shows a pontoon last"),
    "buys": {"0": "no buying", "": so_many("card", "buy up to {}")},
    "buy-max": {"1": "a card costs one stake", "2": "a card costs one or two stakes"},
    "buy-shrinks": either("no buy dearer than the last", "a buy may be dearer than the last"),
    "buy-after-twist": either("buy after twisting", "no buy after twisting"),
    "twist-after-buy": either("play on after a buy", "a buy ends the hand"),
    "buy-after-split": either("buy after a split", "no buy after a split"),
    "split": {
        "none": "no pair may be split",
        "aces": "split only aces",
        "rank": "split any pair",
        "value": "split any two of a value",
    },
    "split-pontoon": either("pontoons count after a split", "no pontoon after a split"),
    "split-aces-play": either("split aces play on", "split aces get one card"),
    "shuffle": {
        "every-round": "shuffled every round",
        "after-pontoon": "shuffled after a pontoon",
        "": "shuffled after {} is dealt",
    },
    "bank-passes": either("the bank passes", "one banker throughout"),
    "kitty": {"0": "no kitty", "": "a kitty of {}"},
    "max-kitty": {"none": "a fixed kitty", "": "the banker chooses a kitty up to {}"},
}
CASINO_KEYS: dict[str, Phrase] = _SHARED | {
    "decks": {"infinite": "an infinite shoe", "": so_many("deck")},
    "h17": either("dealer hits soft 17", "dealer stands on soft 17"),
    "blackjack-pays": _at_odds("blackjack pays"),
    "double": {
        "any": "double on any total",
        "9-11": "double on 9 to 11",
        "10-11": "double on 10 or 11",
        "none": "no doubling",
    },
    "das": either("double after a split", "no double after a split"),
    "resplit-aces": either("resplit aces", "no resplitting of aces"),
    "hit-split-aces": either("hit split aces", "split aces get one card"),
    "surrender": {
        "none": "no surrender",
        "early-ten": "early surrender, but not to an ace",
        "": "{} surrender",
    },
    "hole-card": {
        "peek": "dealer peeks",
        "none": "no hole card",
        "original-bets": "no hole card, and only the first bet is lost",
        "obbo": "no hole card, and bust bets and each hand's first bet are lost",
        "bb+1": "no hole card, and bust bets and one more are lost",
    },
    "charlie": {"none": "no Charlie", "": "{} cards win"},
    "insurance": either("insurance is offered", "no insurance"),
    "penetration": lambda text: (
        "shuffled every round" if text == "none" else f"{text}{' cards' * text.isdigit()} dealt"
    ),
    "players": so_many("player"),
    "spots": so_many("spot", "you play {}"),
    "max-bet": "bets up to {}",
    "rescue": either("a double may be rescued", "no rescue"),
    "redouble": either("redoubling", "no redoubling"),
    "doubled-ace": {"either": "a doubled ace counts 1 or 11", "one": "a doubled ace counts 1"},
    "bonuses": either("bonuses for 21s", "no bonuses for 21s"),
    "super-bonus": {"0": "no super bonus", "": _at_odds("the super bonus pays")},
}
