"""The verdict of `--observed`, in words."""

from cardsim.engine.statistics.observed import POWER, RUNS, Verdict
from cardsim.inputs.values import counted
from cardsim.model.blocks import Block, Text
from cardsim.model.estimate import Estimate, number
from cardsim.model.scenario import Scenario


def verdict_blocks(scenario: Scenario, verdict: Verdict) -> list[Block]:
    """Whether it could be noise, why, and what would settle it."""
    metric, unit = scenario.game.result(scenario.rules), scenario.unit
    places = Estimate(0, margin=(verdict.high - verdict.low) / 10).places(metric.percent)
    own, expected, low, high = (
        number(each, places, metric.percent, metric.signed)
        for each in (verdict.value, verdict.expected, verdict.low, verdict.high)
    )
    length = counted(verdict.over, unit)
    often = f"{verdict.p_value:.0%}" if verdict.p_value >= 0.01 else f"{verdict.p_value:.2%}"
    often = often if verdict.p_value > 20 / RUNS else f"under {20 / RUNS:.2%}"
    answer = "could well be noise" if verdict.is_noise else "is unlikely to be noise"
    why = (
        f"This strategy averages {expected}. Over {length}, 95% of its runs fall between {low} and {high},"
        f" and {often} are as far out as yours."
    )
    if verdict.trials_needed:
        rounded = int(float(f"{verdict.trials_needed:.2g}"))
        why += f" It takes about {counted(rounded, unit)} to have an {POWER:.0%} chance"
        why += " of showing a real gap of this size."
    assumed = f"That takes your figure as the average {metric.name} of one {unit}, with {unit}s independent."
    return [
        Text(f"Your {own} over {length} {answer}.", strong=True),
        Text(why),
        Text(assumed, aside=True),
    ]
