"""The tables of the strategy `count`, from its parameters."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.games.twenty_one.counting.plays import ALWAYS, INSURE, IndexPlay, wanted_by, with_indices
from cardsim.games.twenty_one.counting.systems import counter_for, tags_named
from cardsim.games.twenty_one.counting.tags import read_tags
from cardsim.games.twenty_one.counting.well_known import SETS, calculated_plays
from cardsim.games.twenty_one.round.counts import COUNTS, MOST
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.inputs.files import read_bytes
from cardsim.inputs.workspace import located


def read_ramp(text: str) -> tuple[int, ...]:
    """The bets in text such as 1/3/5/8 or 1-2-4-8."""
    bets = re.split(r"\s*[-–/,;:]\s*|\s+", text.strip())
    if len(bets) > COUNTS or not all(re.fullmatch(r"[0-9]{1,4}", each) for each in bets):
        raise CardsimError(
            f"ramp cannot be '{text[:40]}': it takes up to {COUNTS} whole bets joined by /, as in 1/3/5/8."
        )
    if len(bets) == 2 and re.search("[-–:]", text) and int(bets[1]) > int(bets[0]) + 1:
        raise CardsimError(
            f"ramp {text.strip()} could be two bets, or a spread. For two bets write {'/'.join(bets)}."
            f" For the best ramp up to {bets[1]}, use cardsim count with --spread {bets[1]}."
        )
    return tuple(map(int, bets))


def bets_of(ramp: tuple[int, ...], start: int = 1, leave: int | None = None) -> Floats:
    """By count from the lowest.

    The ramp's first bet is for `start` or less, and at `leave` or below there is none.
    """
    counts = np.arange(-MOST, MOST + 1)
    bets: Floats = np.array(ramp, np.float64)[(counts - start).clip(0, len(ramp) - 1)]
    return bets if leave is None else bets * (counts > leave)


def check_count(rules: TwentyOneRules, system: str, ramp: str, leave: int | None) -> None:
    """Refuse a counter's parameters that these rules cannot play. Give it to a strategy as its `check`."""
    if not read_tags(system):  # their order is checked in play, so that an old checkpoint can still be shown
        tags_named(rules, system)
    key, bets = f"max-{rules.WORDS.stake}", read_ramp(ramp)
    if not rules.carries_cards_over:
        shoe = "penetration=75%" if rules.IS_CASINO else "shuffle=75%"
        raise ForbiddenError(
            f"There is nothing to count, since every round has a fresh shoe. Add --set {shoe}, with a"
            " number of decks."
        )
    if max(bets) > rules.max_stake:
        raise ForbiddenError(
            f"The ramp goes up to {max(bets)}, and {key} is {rules.max_stake}. Add --set {key}={max(bets)}."
        )
    if 0 < min(bets) < rules.min_stake:
        raise ForbiddenError(f"The ramp goes down to {min(bets)}, and min-stake is {rules.min_stake}.")
    if (leave is not None or not all(bets)) and not rules.allows_sitting_out:
        raise ForbiddenError(
            "A punter cannot sit out with a kitty, a bank that passes, a min-stake above 1, or max-stake=1."
        )


def count_bets(rules: TwentyOneRules, ramp: str, start: int, leave: int | None) -> Floats:
    """The bet at each count. A count of 0 is in the middle."""
    return bets_of(read_ramp(ramp), start, leave)


@lru_cache(maxsize=16)
def _typed(rules: TwentyOneRules, path: Path, system: str, content: bytes) -> list[IndexPlay]:
    from cardsim.games.twenty_one.counting.files import read_indices

    return read_indices(rules, path, system)


def index_plays(rules: TwentyOneRules, system: str, rounding: str, indices: str) -> list[IndexPlay]:
    """None, some that are calculated for this system and table, or those in a file."""
    if indices.lower() == "none":
        return []
    if name := calculated_plays(indices):
        from cardsim.games.twenty_one.counting.indices import best_plays

        counter = counter_for(rules, tags_named(rules, system), rounding)
        return [each.play for each in best_plays(rules, counter, name)]
    if not (path := located(indices)).is_file():
        raise CardsimError(
            f"indices cannot be '{indices[:200]}': it takes none, best, top-N, {', '.join(SETS)}, or the"
            " name of a file that exists."
        )
    return _typed(rules, path, system, read_bytes(path))  # an edited file is read again


def count_plays(rules: TwentyOneRules, system: str, rounding: str, indices: str) -> Floats:
    """The table for `count_move`: the best chart by totals, with its index plays."""
    from cardsim.games.twenty_one.solved.tables import basic_chart

    return with_indices(wanted_by(basic_chart(rules)), index_plays(rules, system, rounding, indices))


def count_insurance(rules: TwentyOneRules, system: str, rounding: str, indices: str) -> Floats:
    """The count from which to insure, and that at which to stop."""
    counts = (play.counts for play in index_plays(rules, system, rounding, indices) if play.move == INSURE)
    return np.array(next(counts, (ALWAYS, ALWAYS)), np.float64)
