"""What each game of the family calls things. Every sentence that the games share is written from this.

The code itself uses Pontoon's names throughout.
"""

from typing import NamedTuple

from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, SURRENDER, TWIST


class Vocabulary(NamedTuple):
    """A game's words. A noun makes its plural, and a move its third person, by adding an s."""

    player: str
    bank: str  # whoever plays for it
    pack: str
    natural: str  # an ace and a ten-card
    trick: str  # a hand that wins by its number of cards
    stake: str  # a noun and a verb
    staked: str
    first_stake: str  # before any card is bought
    first_staked: str
    stick: str
    twist: str
    buy: str
    buys_card: str  # with places for the card and its price
    pushes: str

    def move(self, move: int) -> str:
        """A move's name. A plain buy costs one first stake."""
        names = {
            STICK: self.stick,
            TWIST: self.twist,
            BUY: self.buy,
            BUY_MAX: f"{self.buy} for 2",
            SPLIT: "split",
            SURRENDER: "surrender",
        }
        return names[move]


PONTOON_WORDS = Vocabulary(
    player="punter",
    bank="banker",
    pack="pack",
    natural="pontoon",
    trick="trick",
    stake="stake",
    staked="staked",
    first_stake="first stake",
    first_staked="first staked",
    stick="stick",
    twist="twist",
    buy="buy",
    buys_card="buys {card} for {price}",
    pushes="stands off",
)
CASINO_WORDS = Vocabulary(
    player="player",
    bank="dealer",
    pack="deck",
    natural="blackjack",
    trick="Charlie",
    stake="bet",
    staked="bet",
    first_stake="bet",
    first_staked="bet",
    stick="stand",
    twist="hit",
    buy="double",
    buys_card="doubles for {price} and draws {card}",
    pushes="pushes",
)


def vocabulary(is_casino: bool) -> Vocabulary:
    """For code that is given a flag, and not the rules."""
    return CASINO_WORDS if is_casino else PONTOON_WORDS
