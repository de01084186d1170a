"""Every strategy against every other, and a ranking by the average over all opponents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardsim.engine.planning import plugins
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, check_player, read_player, with_bank
from cardsim.engine.planning.study import Study, plan, read_entrants, seated
from cardsim.engine.planning.variants import one_variant
from cardsim.engine.statistics.rows import Ratio, estimate, reach_for_pairs, unpaired
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.inputs.sweep import check_size
from cardsim.model.estimate import Estimate, Row
from cardsim.model.game import Game
from cardsim.model.measure import RESULT
from cardsim.model.player import Player
from cardsim.model.tally import VALUE, WEIGHT, Tally


class Standing(NamedTuple):
    """A strategy's place in the league."""

    entrant: int
    average: Estimate
    lead: Estimate | None  # over the next in the ranking
    clear: bool  # whether that lead is real, allowing for every pair of strategies


def quick_players(game: Game[Any], rules: Any, members: Sequence[str] = ()) -> list[Player]:
    """The default, and every quick strategy that the rules allow. Those that play alike count once."""
    installed = plugins.installed(game).items()
    bank = game.house and game.house.decision.view
    quick = (
        name
        for name, strategies in installed
        if not any(each.slow or each.is_solved for each in strategies)
        and any(each.view is not bank for each in strategies)
        and not (game.house and name in game.house.solved)
    )
    players: dict[tuple[Any, ...], Player] = {}
    for text in members or (
        game.default_strategy,
        *(name for name in quick if name not in game.league.twins(rules)),
    ):
        with suppress(ForbiddenError):
            player = read_player(game, text)
            check_player(game, player, rules)
            answers = (player.answers[decision] for decision in game.asked(rules))
            players.setdefault(tuple((each.strategy, repr(each.arguments)) for each in answers), player)
    return list(players.values())


def _saved_members(game: Game[Any], options: Options) -> Sequence[str]:
    """A league goes on with the members that it began with, whatever has been installed since."""
    if options.checkpoint is None:
        return ()
    from cardsim.engine.checkpoint.resume import league_members

    known = {game.default_strategy, *plugins.installed(game)}
    return [text for text in league_members(options.checkpoint, game) if text in known]


def plan_league(game: Game[Any], options: Options) -> Study:
    """One scenario for each strategy and opponent. Against a bank, or alone, opponents do not matter."""
    if options.against:
        raise CardsimError("In a league every strategy meets every other, so --against has no use.")
    if not game.decisions:
        raise CardsimError(f"{game.title} has no decisions, so it has no strategies to rank.")
    rules = one_variant(game, options, "A league").rules
    named = (
        [assemble(game, entrant.parts) for entrant in read_entrants(game, replace(options, bank=()))]
        if options.strategy
        else []
    )
    if len(named) > 1:
        players = list(dict.fromkeys(named))
    else:
        members = [
            text for text in _saved_members(game, options) if text not in (each.text for each in named)
        ]
        players = list(dict.fromkeys(named + quick_players(game, rules, members)))
    if options.for_banker or len(options.bank) > 1:
        raise CardsimError(
            "A league ranks punters against one banker. To rank bankers, repeat --bank without it."
        )
    if options.bank:
        banker = read_player(game, game.default_strategy, options.bank[0])
        players = [with_bank(game, player, banker) for player in players]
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
    first = study.scenarios[0]
    products = tallies[-1].sums
    trials = tallies[-1].trials
    totals = [sum(tallies[index].sums[RESULT] for index in pool) for pool in study.pools]
    ratios = [Ratio(total[VALUE], total[WEIGHT], first.scale) for total in np.array(totals)]
    count = len(ratios)

    def scatter(one: int, other: int) -> Fraction:
        if len(products) > count:  # the products of the lengths follow those of the results
            return ratios[one].scatter(ratios[other], products[one::count, other::count])
        even = ratios[one].even_products(ratios[other], products[one, other], trials)
        return ratios[one].scatter(ratios[other], even)

    order = sorted(range(count), key=lambda entrant: -first.merit(float(ratios[entrant].mean)))
    reach = reach_for_pairs(trials, count)
    ranking = []
    for one, other in zip(order, [*order[1:], None], strict=True):
        lead = None
        if other is not None:
            apart = scatter(one, one) - 2 * scatter(one, other) + scatter(other, other)
            lead = estimate(abs(ratios[one].mean - ratios[other].mean), apart, trials)
        average = estimate(ratios[one].mean, scatter(one, one), trials)
        ranking.append(Standing(one, average, lead, lead is not None and lead.mean > reach * lead.se))
    return ranking


def standings_of_rows(rows: Sequence[Row]) -> list[Standing]:
    """The ranking where higher is better, and the rows can only be compared as if independent."""
    order = sorted(range(len(rows)), key=lambda entrant: -rows[entrant].result.mean)
    reach, ranking = reach_for_pairs(rows[0].trials, len(rows)), []
    for one, other in zip(order, [*order[1:], None], strict=True):
        lead = None if other is None else unpaired(rows[one], rows[other])
        ranking.append(
            Standing(one, rows[one].result, lead, lead is not None and lead.mean > reach * lead.se)
        )
    return ranking
