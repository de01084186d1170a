"""The sections that every game's report has."""

from collections.abc import Iterator
from dataclasses import replace

from cardsim.core.blocks import Block, Bullets, Heading, Lines, Series, Text
from cardsim.core.version import __version__
from cardsim.engine.statistics import headline
from cardsim.present.pictures import convergence
from cardsim.present.report.inquiry import Inquiry
from cardsim.present.summary import written

PLOTTED_SPAN = 3000  # times: before that, the interval is so wide that it flattens the rest


def rules(inquiry: Inquiry) -> Iterator[Block]:
    """The rules in words."""
    yield Heading("The rules")
    yield Bullets(inquiry.game.rules_in_words(inquiry.scenario.rules))


def _convergence(inquiry: Inquiry) -> Lines:
    """The running mean of the main run, closing in on the exact value if there is one."""
    plot = convergence(inquiry.simulated)
    assert isinstance(plot, Lines)
    start = sum(x < plot.x[-1] / PLOTTED_SPAN for x in plot.x)
    (running,) = plot.series
    arms = (each and each[start:] for each in (running.margins, running.below))
    lines = [Series("simulated", running.values[start:], *arms)]
    if inquiry.exact:
        measure, value = headline(inquiry.scenario, inquiry.exact)
        lines.append(Series(f"calculated: {written(measure, value)}", [value.mean] * len(plot.x[start:])))
    return replace(plot, x=plot.x[start:], series=lines, note="")


def _how_it_was_found(inquiry: Inquiry) -> Iterator[str]:
    game, scenario, row = inquiry.game, inquiry.scenario, inquiry.simulated.rows[0]
    seats = " Each was played from every seat." if len(game.seatings(scenario)) > 1 else ""
    yield f"The main simulation played {row.n:,} {game.unit}s.{seats}"
    if (length := game.trial_length(scenario.rules)) > 1:
        yield (
            f"One {game.unit} depends on the last, so errors are estimated from {row.trials:,} independent"
            f" sittings of {length:,}{' or more' if game.open_ended(scenario) else ''}."
        )
    yield "A figure with ± is simulated, and ± gives its 95% interval: 19 in 20 of those hold the truth."
    if inquiry.exact:
        yield "The calculation adds up every way that the cards can fall, and draws no random numbers."
    caveats = (record[field] for field in ("approximation", "warning") for record in inquiry.records)
    yield from dict.fromkeys(filter(None, caveats))


def method(inquiry: Inquiry) -> Iterator[Block]:
    """Convergence, method, version, seed and command."""
    yield Heading("How this was made")
    if inquiry.simulated.rows[0].result.margin or inquiry.game.banked:
        yield _convergence(inquiry)
    yield Bullets(list(_how_it_was_found(inquiry)))
    yield Text(f"Made by cardsim {__version__} with seed {inquiry.study.seed}. To make it again:")
    yield Text(inquiry.command, verbatim=True)
