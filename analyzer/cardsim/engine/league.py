"""Every strategy against every other, and a ranking by the average over all opponents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from cardsim.core import plugins
from cardsim.core.errors import CardsimError, ForbiddenError
from cardsim.core.estimate import Estimate, critical_value
from cardsim.core.game import Game
from cardsim.core.players import Player, assemble, check_player, read_player
from cardsim.core.sweep import check_size
from cardsim.core.tally import RESULT, VALUE, Tally
from cardsim.engine.options import Options
from cardsim.engine.statistics import mean_of, unit_of
from cardsim.engine.study import Study, plan, read_entrants, seated
from cardsim.engine.variants import one_variant


class Standing(NamedTuple):
    """A strategy's place in the league."""

    entrant: int
    average: Estimate
    lead: Estimate | None  # over the next in the ranking
    clear: bool  # whether that lead is real, allowing for every pair of strategies


def quick_players(game: Game[Any], rules: Any) -> list[Player]:
    """The default, and every quick strategy that the rules allow. Those that play alike count once."""
    installed = plugins.installed(game.name).items()
    quick = (name for name, strategies in installed if not any(each.slow for each in strategies))
    players: dict[tuple[Any, ...], Player] = {}
    for text in (game.default_strategy, *quick):
        with suppress(ForbiddenError):
            player = read_player(game, text)
            check_player(game, player, rules)
            answers = (player.answers[decision] for decision in game.asked(rules))
            players.setdefault(tuple((each.strategy, repr(each.arguments)) for each in answers), player)
    return list(players.values())


def plan_league(game: Game[Any], options: Options) -> Study:
    """One scenario for each strategy and opponent. Against a bank, or alone, opponents do not matter."""
    if options.against:
        raise CardsimError("In a league every strategy meets every other, so --against has no use.")
    rules = one_variant(game, options, "A league").rules
    named = (
        [assemble(game, entrant.parts) for entrant in read_entrants(game, options)]
        if options.strategy
        else []
    )
    players = list(dict.fromkeys(named if len(named) > 1 else named + quick_players(game, rules)))
    solitary = game.banked or game.seats(rules) == 1
    size = 1 if solitary else len(players)
    check_size(len(players) * size)
    scenarios = [
        replace(
            seated(game, rules, player, against, options.seat),
            label=player.text if solitary else f"{player.text} against {against.text}",
        )
        for player in players
        for against in ([player] if solitary else players)
    ]
    study = plan(scenarios, options)
    if not (options.n or options.precision or solitary):  # about the work of five single runs
        study = replace(study, n=min(study.n, max(int(float(f"{5 * study.n / size**2:.0e}")), 500)))
    pools = tuple(tuple(range(start, start + size)) for start in range(0, len(scenarios), size))
    return replace(study, pools=pools)


def standings(study: Study, tallies: Sequence[Tally]) -> list[Standing]:
    """The ranking, best first. Its gaps are measured deal by deal."""
    first, products, trials = study.scenarios[0], tallies[-1].sums, tallies[-1].trials
    unit = unit_of(first, tallies[0]) / len(study.pools[0])
    totals = [sum(tallies[index].sums[RESULT, VALUE] for index in pool) for pool in study.pools]
    sign = 1 if study.game.higher_is_better(first.rules) else -1
    order = sorted(range(len(totals)), key=lambda entrant: -sign * totals[entrant])
    reach = critical_value(trials, max(len(order) * (len(order) - 1) // 2, 1))
    ranking = []
    for one, other in zip(order, [*order[1:], None], strict=True):
        lead = None
        if other is not None:
            squares = products[one, one] - 2 * products[one, other] + products[other, other]
            lead = mean_of(sign * (totals[one] - totals[other]) * unit, squares * unit**2, trials)
        average = mean_of(totals[one] * unit, products[one, one] * unit**2, trials)
        ranking.append(Standing(one, average, lead, lead is not None and lead.mean > reach * lead.se))
    return ranking
