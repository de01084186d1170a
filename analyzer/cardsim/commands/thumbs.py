"""A crib sheet for a game that has no chart: its rules of thumb, and what each is worth."""

from dataclasses import replace
from typing import Any

from cardsim.commands.running import carry_out
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.study import plan, seated
from cardsim.errors import CardsimError
from cardsim.inputs.values import counted
from cardsim.model.blocks import Listing, Text
from cardsim.model.estimate import Estimate
from cardsim.model.game import Game
from cardsim.model.scenario import Exact, Solution
from cardsim.results import summary
from cardsim.results.comparison import column
from cardsim.results.pictures import bars
from cardsim.results.simulation import Results

DEALS = 20_000


def crib_sheet(game: Game[Any], rules: Any, given: Options) -> Solution:
    """Each rule is played with and without, on the same deals."""
    assert game.advice.thumbs
    if given.strategy:
        raise CardsimError(
            f"{game.title} has no best play to judge a strategy by. Try: cardsim league {game.name}"
        )
    against = read_player(game, given.against or game.advice.strategy(rules) or game.default_strategy)
    gains: dict[str, Estimate] = {}
    for thumb in game.advice.thumbs(rules):
        pair = [
            seated(game, rules, read_player(game, s), against, given.seat)
            for s in (thumb.without, thumb.strategy)
        ]
        row = carry_out(plan(pair, given, DEALS), given, Results).outcome.rows[1]
        assert row.delta
        gain = row.delta.times(pair[0].merit(1))
        label = f"{thumb.words} (not against these players)" if gain.high < 0 else thumb.words
        gains[label] = gain
    metric, unit = game.result(rules), pair[0].unit
    title = f"{metric.title} {'gained' if game.higher_is_better(rules) else 'saved'}"
    texts = column(list(gains.values()), metric.percent, signed=True)
    others = against.name(rules)
    note = f"Against {others}, in {counted(row.n, unit)} for each rule, with seed {given.seed}."
    plot = bars(
        f"{game.title}: rules of thumb", replace(metric, title=title, signed=True), list(gains.items()), ()
    )
    blocks = [
        Text(
            f"The rule of thumb that is worth most: {max(gains, key=lambda words: gains[words].mean)}.",
            strong=True,
        ),
        Listing(["Rule of thumb", title], list(zip(gains, texts, strict=True)), plotted=True),
        replace(plot, note=f"{summary.rules_line(game, [rules])}\n{note}"),
        Text(f"Each is set against play without it, and they need not add up. {note}", aside=True),
    ]
    values = {
        words: Exact(gain.mean, se=gain.se, caveat=f"A simulated gain. {note}")
        for words, gain in gains.items()
    }
    fields = {words: {"n": row.n} for words in gains}
    return Solution(blocks, values, {"seed": given.seed}, by_strategy=True, fields=fields)  # type: ignore[arg-type]
