"""What to stake on the first card."""

from typing import Annotated

from cardsim import Between, ForbiddenError, Rng, Says, strategy
from cardsim.games.pontoon import HI_LO, PontoonRules, Stake, true_count


def _check_units(rules: PontoonRules, units: int) -> None:
    if units > rules.max_stake:
        raise ForbiddenError(
            f"units cannot be {units}: these rules allow a first stake of at most {rules.max_stake}."
            f" Add --set max-stake={units}."
        )


@strategy(check=_check_units)
def flat(view: Stake, units: Annotated[int, Between(1, 100), Says("stake {}")] = 1) -> int:
    """Stake `units` on every card, or the table's least stake if that is more."""
    return max(units, view.min_stake)


@strategy
def hi_lo(
    view: Stake,
    start: Annotated[int, Between(-10, 10)] = 2,
    ramp: Annotated[int, Between(0, 100)] = 2,
    tags: tuple[float, ...] = HI_LO,
) -> int:
    """Count cards. Stake the least, and `ramp` more for each point of true count from `start` up.
    `tags` are what each card adds to the count, in the order A/2/3/4/5/6/7/8/9/10.

    The first card itself is ignored.
    """
    points = int(true_count(view.seen, view.packs, tags)) - start + 1
    return min(max(view.min_stake, 1) + ramp * max(points, 0), view.max_stake)


@strategy(name="random")
def random_stake(view: Stake, rng: Rng) -> int:
    """Pick evenly among the stakes allowed."""
    least = max(view.min_stake, 1)
    return least + rng.integers(view.max_stake - least + 1)
