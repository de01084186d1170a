"""Spanish 21's keys: blackjack's, with a 48-card deck and much in return."""

from fractions import Fraction
from typing import Any, ClassVar, Literal

from cardsim.games.twenty_one import standings
from cardsim.games.twenty_one.casino.rules import BlackjackRules, Surrender, surrender_key
from cardsim.games.twenty_one.casino.words import describe
from cardsim.games.twenty_one.rules import ODDS, YES_NO, HandRules, Odds
from cardsim.model.rules import key

_BONUSES = {
    standings.FIVE_CARD_21: ("Five-card 21", Fraction(3, 2)),
    standings.SIX_CARD_21: ("Six-card 21", Fraction(2)),
    standings.SEVEN_CARD_21: ("21 in seven or more", Fraction(3)),
    standings.MIXED_SUITS: ("6-7-8 or 7-7-7, mixed", Fraction(3, 2)),
    standings.ONE_SUIT: ("6-7-8 or 7-7-7, suited", Fraction(2)),
    standings.SPADES: ("6-7-8 or 7-7-7, spades", Fraction(3)),
}
PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "h17": {"h17": True},
    "redouble": {"h17": True, "redouble": True},
    "australian-pontoon": {
        "decks": 8,
        "h17": True,
        "max-hands": 3,
        "hit-split-aces": False,
        "hole-card": "obbo",
        "doubled-ace": "one",
        "super-bonus": 100,
    },
}


class Spanish21Rules(BlackjackRules):
    """A Spanish 21 table."""

    PACK: ClassVar[tuple[int, ...]] = (*[4] * 9, 0, 4, 4, 4)
    PAYING: ClassVar[tuple[str, ...]] = *BlackjackRules.PAYING, "super_bonus"

    resplit_aces: bool = key(True, YES_NO, "A split ace that gets an ace may be split again.")
    hit_split_aces: bool = key(True, YES_NO, "A split ace may hit and double.")
    surrender: Surrender = surrender_key("late")
    rescue: bool = key(True, YES_NO, "A doubled hand may give up, and take back its last double.")
    redouble: bool = key(False, YES_NO, "A doubled hand may double its whole bet again, three times in all.")
    doubled_ace: Literal["either", "one"] = key(
        "either",
        "either, one",
        "What an ace counts if it is in a hand when that doubles: 1 or 11, or only 1.",
    )
    bonuses: bool = key(
        True, YES_NO, "A 21 of five or more cards, a 6-7-8 and a 7-7-7 pay extra, unless doubled."
    )
    super_bonus: Odds = key(
        0, ODDS, "With the bonuses: what 7-7-7 of one suit wins against a 7, if not split. 0 is none."
    )

    @property
    def hand(self) -> HandRules:
        plain = super().hand
        return plain._replace(
            buys=plain.buys * (3 if self.redouble else 1),
            ends_on="any",
            buy_after_twist=True,
            split_aces_buy=self.hit_split_aces,
            buying_hardens=self.doubled_ace == "one",
            rescue=self.rescue,
            bonuses=self.bonuses,
        )

    def _bonuses(self) -> dict[int, tuple[str, Fraction]]:
        best = {standings.SUPER: ("Super bonus", self.super_bonus)} if self.super_bonus else {}
        return best | _BONUSES if self.bonuses else {}

    @property
    def _most_won(self) -> Fraction:
        """No bonus is paid on a double, and the super bonus on no split."""
        return self.max_bet * max(Fraction(self.most_hands * max(self.most_staked, 3) + 1), *self._odds)

    def payouts(self) -> dict[str, Fraction]:
        (blackjack, odds), *others = super().payouts().items()
        rescue = {"Rescue": Fraction(-1, 2)} if self.rescue and self.double != "none" else {}
        return {
            blackjack: odds,
            **dict(self._bonuses().values()),
            "Your 21": Fraction(1),
            **dict(others),
            **rescue,
        }

    def outcome(self, punter: int, banker: int) -> str:
        """The player's 21 and his blackjack always win."""
        if punter > standings.RESCUED:
            unknown = "Super bonus" if punter == standings.SUPER else _BONUSES[standings.MIXED_SUITS][0]
            return _BONUSES[punter][0] if punter in _BONUSES else unknown
        return {21: "Your 21", standings.PONTOON: "Your blackjack"}.get(punter) or super().outcome(
            punter, banker
        )

    def hand_names(self) -> dict[int, str]:
        rescue = {standings.RESCUED: "Rescue"} if "Rescue" in self.payouts() else {}
        return super().hand_names() | dict.fromkeys(self._bonuses(), "Bonus 21") | rescue


def heading(rules: Spanish21Rules) -> str:
    """The table in a line, under the name that its players know."""
    is_australian = rules.doubled_ace == "one" and rules.hole_card in ("obbo", "bb+1")
    return ("Australian Pontoon (Spanish 21) · " if is_australian else "") + describe(rules)
