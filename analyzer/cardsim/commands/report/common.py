"""The sections that every game's report has."""

from collections.abc import Iterator
from dataclasses import replace

from cardsim.commands.report.draft import Draft
from cardsim.engine.statistics.rows import headline
from cardsim.model.blocks import Block, Bullets, Heading, Lines, Series, Text
from cardsim.results.pictures import convergence
from cardsim.results.summary import written
from cardsim.results.wording import rules_in_words
from cardsim.version import __version__

PLOTTED_SPAN = 3000  # times: before that, the interval is so wide that it flattens the rest


def rules(draft: Draft) -> Iterator[Block]:
    """The rules in words."""
    yield Heading("The rules")
    yield Bullets(rules_in_words(draft.game, draft.scenario.rules))


def _convergence(draft: Draft) -> Lines:
    """The running mean of the main run, closing in on the exact value if there is one."""
    plot = convergence(draft.simulated)
    assert isinstance(plot, Lines)
    start = sum(x < plot.x[-1] / PLOTTED_SPAN for x in plot.x)
    (running,) = plot.series
    arms = (each and each[start:] for each in (running.margins, running.below))
    lines = [Series("simulated", running.values[start:], *arms)]
    if draft.exact:
        measure, value = headline(draft.scenario, draft.exact)
        lines.append(Series(f"calculated: {written(measure, value)}", [value.mean] * len(plot.x[start:])))
    return replace(plot, x=plot.x[start:], series=lines, note="")


def _how_it_was_found(draft: Draft) -> Iterator[str]:
    game = draft.game
    scenario = draft.scenario
    row = draft.simulated.rows[0]
    seats = " Each was played from every seat." if len(game.seatings(scenario)) > 1 else ""
    yield f"The main simulation played {row.n:,} {draft.scenario.unit}s.{seats}"
    if game.cut(scenario.rules):
        yield f"One {scenario.unit} depends on the last, so errors are estimated from {row.trials:,} shoes."
    elif (length := game.sittings.length(scenario.rules)) > 1:
        yield (
            f"One {draft.scenario.unit} depends on the last, so errors are estimated from"
            f" {row.trials:,} independent"
            f" sittings of {length:,}{' or more' if game.sittings.open_ended(scenario) else ''}."
        )
    yield "A figure with ± is simulated, and ± gives its 95% interval: 19 in 20 of those hold the truth."
    if draft.exact:
        yield "The calculation adds up every way that the cards can fall, and draws no random numbers."
    caveats = (record[field] for field in ("approximation", "warning") for record in draft.records)
    yield from dict.fromkeys(filter(None, caveats))


def method(draft: Draft) -> Iterator[Block]:
    """Convergence, method, version, seed and command."""
    yield Heading("How this was made")
    if draft.simulated.rows[0].result.margin or draft.game.banked:
        yield _convergence(draft)
    yield Bullets(list(_how_it_was_found(draft)))
    yield Text(f"Made by cardsim {__version__} with seed {draft.study.seed}. To make it again:")
    yield Text(draft.command, verbatim=True)
