"""`cardsim GAME` and `cardsim compare`: one strategy and set of rules, or several on the same deals."""

import re
from collections.abc import Callable
from typing import Any

from cardsim.commands.running import carry_out, keeping_cautions
from cardsim.engine.planning.options import SPECIAL, Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import Study, plan, read_scenarios
from cardsim.errors import CardsimError
from cardsim.model.game import GameLike
from cardsim.results.pictures import check_plot
from cardsim.results.simulation import Results


def _with_verdict(study: Study, given: Options, own: dict[str, Any]) -> Callable[[], Results]:
    from cardsim.engine.statistics.observed import judge, read_claim

    claim, first = read_claim(own), study.scenarios[0]
    if given.exact or (len(study.scenarios) > 1 and not first.others):
        raise CardsimError("--observed is set against one simulated strategy, under one set of rules.")
    assert claim
    if study.game.result(first.rules).is_chance and not 0 <= claim.value <= 1:
        raise CardsimError(
            f"--observed cannot be {claim.value:g}: it is a share of games, as in 31% or 0.31."
        )

    def work() -> Results:
        results = carry_out(study, given, Results)
        results.observed = judge(claim, first, results.seed, results.outcome.rows[0])
        return results

    return work


@keeping_cautions
def simulation(game: GameLike, plot: str | None = None, **options: Any) -> Callable[[], Results]:
    """`cardsim GAME`."""
    played = find_game(game)
    own = {name: options.pop(name, None) for name in ("observed", "over")}
    given = Options.read(played, options, SPECIAL)
    study = plan(read_scenarios(played, given), given)
    check_plot(study, plot, given.exact)
    if any(value is not None for value in own.values()):
        return _with_verdict(study, given, own)
    return lambda: carry_out(study, given, Results)


def comparison(game: GameLike, *variants: Any, **options: Any) -> Callable[[], Results]:
    """`cardsim compare`."""
    if not variants:
        raise CardsimError("Name the variants to compare: presets, rules files or key=value.")
    first = options.pop("rules", None)
    if first is None and len(variants) == 1 and not re.search(r"\d\.\.\d|,[^=]*$", str(variants[0])):
        first = next(iter(find_game(game).presets))
    return simulation(game, rules=[*([] if first is None else [first]), *variants], **options)
