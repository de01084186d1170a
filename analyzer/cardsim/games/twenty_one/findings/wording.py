"""The figures, names and tables that several findings have in common."""

from collections.abc import Mapping

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.charts.chart import PAIR
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.charting import HandKind, most_cards_of
from cardsim.games.twenty_one.standings import BUST, PONTOON, TRICK
from cardsim.games.twenty_one.vocabulary import Vocabulary
from cardsim.model.blocks import Listing

_NOISE = 1e-15  # what subtraction leaves of a chance of 0


def signed(value: float, places: int = 4) -> str:
    """With its sign, unless it rounds to 0."""
    text = f"{value:+.{places}f}"
    return text if round(value, places) else text[1:]


def percent(share: float, places: int = 4) -> str:
    """A share that is not negative. One too small to show is not called 0."""
    least = 10.0**-places
    if abs(share) < 1e-13:
        return "0%"
    return f"{100 * share:.{places}f}%" if 100 * share >= least / 2 else f"under {least:.{places}f}%"


def kind_name(rules: TwentyOneRules, kind: HandKind) -> str:
    """Such as 'pair 8' or 'hard 16, 4+ cards'."""
    name, most_cards = kind.row.label, most_cards_of(rules)
    if kind.row.kind != PAIR and most_cards > 2:
        stands_for_more = kind.cards == most_cards and most_cards + 1 != rules.hand.trick_cards
        name += f", {kind.cards}+ cards" if stands_for_more else f", {kind.cards} cards"
    return f"{name}, doubled" if kind.is_doubled else name


def _standing_name(words: Vocabulary, standing: int) -> str:
    names = {BUST: "bust", TRICK: words.trick, PONTOON: words.natural}
    return names.get(standing, str(standing)).capitalize()


def ends_table(
    words: Vocabulary, standings: Ints, chances: Mapping[str, Floats], title: str
) -> tuple[Listing, dict[str, dict[str, float]]]:
    """How the banker ends in each of some cases, to read and as data."""
    bust_last = *range(1, len(standings)), 0
    shown = [at for at in bust_last if any(each[at] > _NOISE for each in chances.values())]
    names = [_standing_name(words, standings[at]) for at in shown]
    data = {
        case: dict(zip(names, (each[shown] / each.sum()).tolist(), strict=True))
        for case, each in chances.items()
    }
    rows = [
        [case, *(f"{each:.1%}" if each > _NOISE else "" for each in ends.values())]
        for case, ends in data.items()
    ]
    if len(rows) == 1:  # one long row would not fit a phone
        chances_by_end = [list(each) for each in zip(names, rows[0][1:], strict=True)]
        return Listing(["Ends with", "Chance"], chances_by_end, title), data
    return Listing(["Showing", *names], rows, title), data
