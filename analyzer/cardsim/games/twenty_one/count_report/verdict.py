"""The sentences that a counter's report leads with. Each claims only what its interval shows."""

from collections.abc import Sequence

from cardsim.games.twenty_one.count_report.pricing import paired
from cardsim.games.twenty_one.count_report.study import Priced


def _result(row: Priced) -> str:
    mean = row.price.mean
    if not mean.is_clear:
        return f"makes {mean.times(100).text(signed=True)} units in 100 rounds"
    if mean.mean > 0:
        return f"wins {mean.times(100).text()} units in 100 rounds"
    return f"loses {mean.times(-100).text()} units in 100 rounds"


def _named(row: Priced) -> str:
    system = row.system
    name = system.name if system.in_words == system.name else f"counting by {system.in_words}"
    return f"{name} with {row.bets}"


def of_the_game(rows: Sequence[Priced]) -> str:
    """Whether it can be beaten, by the first row that shows it."""
    first = rows[0]
    if winner := next((each for each in rows if each.price.mean.low > 0), None):
        said = f"This game can be beaten: {_named(winner)} {_result(winner)}"
        said += f", for a SCORE of {winner.price.score.mean:,.1f}."
        if winner is first:
            return said
        other = f"With {first.bets} it" if first.system is winner.system else f"Beside it, {_named(first)}"
        unsure = "" if first.price.mean.is_clear else ", which is too close to call"
        return f"{said} {other} {_result(first)}{unsure}."
    if unclear := next((each for each in rows if not each.price.mean.is_clear), None):
        return f"It is too close to call: {_named(unclear)} {_result(unclear)}. Raise -n."
    return f"This game is not beaten: {_named(first)} {_result(first)}."


def of_the_systems(rows: Sequence[Priced]) -> str:
    """Which is best, from a row of each, the best first."""
    best, *others = rows
    if not best.price.score.mean:
        return f"With {best.bets}, no system has a SCORE above 0."
    close = [each.system.name for each in others if not paired(best.price.scores, each.price.scores).is_clear]
    if not close:
        return f"{best.system.name} has the highest SCORE, by a clear margin."
    rivals = " and ".join(close)
    return f"{best.system.name} has the highest SCORE, but its lead over {rivals} is too close to call."
