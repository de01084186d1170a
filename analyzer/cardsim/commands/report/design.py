"""A designer's questions: how long a game lasts, how much of it is skill, and what each rule changes."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from cardsim.commands.reply import doubt, playing
from cardsim.commands.report.draft import Draft
from cardsim.commands.report.strongest import NOT_JUDGED, is_careless
from cardsim.commands.report.variations import variations
from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.study import seated
from cardsim.engine.playing.match import Match
from cardsim.errors import CardsimError, caution
from cardsim.inputs.values import counted
from cardsim.model.blocks import Block, Heading, Listing, Text
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Scenario
from cardsim.results.crib import crib
from cardsim.results.labels import rules_label, what_they_do
from cardsim.results.summary import written

TIMED_DEALS = 2000
SURE = NormalDist().inv_cdf(0.95)


def _lengths(draft: Draft, scenario: Scenario) -> Floats:
    """How many decisions each of some deals had, from all its players."""
    rules = draft.game.afresh(scenario.rules)
    match = Match(replace(scenario, rules=rules, player=scenario.against, seat=0))
    deals = np.arange(max(min(TIMED_DEALS, draft.n), 2), dtype=np.int64)[:, None]
    return np.array([match.play(draft.study.seed, deal, draft.game.checked).asked for deal in deals], float)


def length(draft: Draft) -> Iterator[Block]:
    """The number of decisions in a deal."""
    if not draft.game.decisions:
        return
    lengths, unit = _lengths(draft, draft.scenario), draft.scenario.unit
    mean = Estimate.of_samples(lengths)
    low, middle, high = np.quantile(lengths, [0.05, 0.5, 0.95], method="nearest")
    draft.details["length"] = {"mean": mean.mean, "se": mean.se, "median": middle, "longest": lengths.max()}
    yield Heading("How long it lasts")
    yield Text(f"A {unit} has {mean.text()} decisions, from all its players together.", strong=True)
    spread = f"The median is {middle:g}, 9 in 10 have {low:g} to {high:g}, and the most was {lengths.max():g}"
    yield Text(
        f"{spread if mean.se else 'That never varied'}, in {len(lengths):,} {unit}s in which everybody"
        f" plays {draft.scenario.against.name(draft.scenario.rules)}."
    )


def _careless(scenario: Scenario) -> Scenario:
    return replace(scenario, player=read_player(scenario.game, "random"), label="random")


def _is_careless(scenario: Scenario) -> bool:
    """Whether the player answers every decision at random."""
    answers, asked = scenario.player.answers, scenario.game.asked(scenario.rules)
    return all(answers[each].strategy.name == "random" for each in asked)


def skill(draft: Draft) -> Iterator[Block]:
    """The gap between good and random play, against the swing of one deal."""
    game, own = draft.game, draft.scenario
    yield Heading("Skill and luck")
    if not game.decisions:
        yield Text("Nobody has a choice to make, so it is all luck.", strong=True)
        return
    scenarios = [_careless(own)]
    if not _is_careless(own):
        scenarios.append(own)
    if draft.learnt:
        scenarios.append(playing(draft.learnt, own))
    if len(scenarios) == 1:
        yield Text("Skill was not measured: there is no strategy to set against random play.", strong=True)
        yield Text("No chart could be learnt for this game. Write a strategy, and name it with --strategy.")
        return
    rows = draft.on_the_side(scenarios).rows
    if draft.learnt and (said := doubt(draft.learnt, own)):
        rows = [*rows[:-1], replace(rows[-1], warnings=[*rows[-1].warnings, said])]
    draft.keep("skill", scenarios, rows)
    ahead = max(range(1, len(rows)), key=lambda place: own.merit(rows[place].result.mean))
    careless, good = rows[0], rows[ahead]
    name = scenarios[ahead].player.name(own.rules)
    measure = game.result(own.rules)
    gap = good.delta or Estimate(0)
    luck = ((careless.sd or 0) ** 2 + (good.sd or 0) ** 2) / 2
    if gap.is_clear and own.merit(gap.mean) > 0:
        share = gap.mean**2 / (gap.mean**2 + 4 * luck)
        deals = max(2 * luck * (SURE / gap.mean) ** 2, 1)
        draft.details["skill"] = {"gap": gap.mean, "gap_se": gap.se, "share": share, "deals_to_tell": deals}
        yield Text(
            f"One {draft.scenario.unit} is about {share:.1%} skill, and the rest is luck.", strong=True
        )
        yield Text(f"After about {counted(round(deals), own.unit)}, {name} leads random play 19 times in 20.")
    else:
        yield Text(f"{name} is not clearly better than random play. Another strategy may be.", strong=True)
    lines = [
        [each.player.name(own.rules), written(measure, row.result), f"{row.sd or 0:.3g}"]
        for each, row in zip(scenarios, rows, strict=True)
    ]
    yield Listing(["Strategy", measure.title, "Swing"], lines[::-1])
    yield from what_they_do(scenarios[::-1])
    rivals = f", against {own.against.name(own.rules)}" if game.seats(own.rules) > 1 else ""
    yield Text(
        f"Take {name} or random play by the toss of a coin{rivals}. Skill is the share of the variance of one"
        f" {draft.scenario.unit}'s result that the toss explains."
        " Swing is its standard deviation. Better play, or"
        " other opponents, would change the share.",
        aside=True,
    )


def best_reply(draft: Draft) -> Iterator[Block]:
    """The chart that `solve` would learn."""
    if draft.learnt:
        yield Heading("How to play")
        yield from crib(draft.learnt, draft.scenario)
        if said := doubt(draft.learnt, draft.scenario):
            yield Text(said, aside=True)


def _profile(draft: Draft, scenario: Scenario) -> list[str]:
    game, measure = draft.game, draft.game.result(scenario.rules)
    ends = [replace(scenario, seat=seat) for seat in (0, game.seats(scenario.rules) - 1)]
    (first, last), pair = draft.on_the_side(ends).rows, [_careless(scenario), scenario]
    careless, usual = draft.on_the_side(pair).rows
    draft.keep(
        "rules", [*ends, replace(pair[0], label=scenario.label), scenario], [first, last, careless, usual]
    )
    gap = (usual.delta or Estimate(0)).text(measure.percent, signed=True)
    if _is_careless(scenario):
        gap = "not measured"
    lasts = Estimate.of_samples(_lengths(draft, scenario)).text()
    return [
        rules_label(game, scenario.rules, scenario.label),
        scenario.against.name(scenario.rules),
        written(measure, first.result),
        written(measure, last.result),
        lasts,
        gap,
        f"{usual.sd or 0:.3g}",
    ]


def _variants(draft: Draft) -> Iterator[Scenario]:
    """Each change of rule, played as well as can be afforded unless the opponents were named."""
    game, own = draft.game, draft.scenario.against
    is_strongest = own.text == draft.best_under(draft.scenario.rules)
    for label, rules in variations(game, draft.scenario.rules):
        try:
            player = read_player(game, draft.best_under(rules)) if is_strongest else own
            yield replace(seated(game, rules, player, player, None), label=label)
        except CardsimError as error:  # the game's author may never have meant this value
            caution(f"The report leaves out {label}. {error}")


def rule_changes(draft: Draft) -> Iterator[Block]:
    """Each key changed singly: the first and last seats, the length, the worth of skill, and the swing."""
    player, lines = draft.scenario.against, []
    if is_careless(draft.scenario, player) and not draft.options.against:
        if any(variations(draft.game, draft.scenario.rules)):
            yield from (Heading("What each rule changes"), Text(NOT_JUDGED, strong=True))
        return
    for scenario in _variants(draft):
        try:
            lines.append(_profile(draft, scenario))
        except CardsimError as error:
            caution(f"The report leaves out {scenario.label}. {error}")
    if lines:
        own = _profile(draft, replace(draft.scenario, player=player, seat=None, label="these rules"))
        columns = [
            "Rules",
            "Everybody plays",
            "First seat",
            "Last seat",
            "Decisions",
            "Lead over random",
            "Swing",
        ]
        yield Heading("What each rule changes")
        yield Listing(columns, [own, *lines])
        yield Text(
            "Each rule is changed on its own. An equilibrium or a search suits itself to the new rules, and"
            " any other strategy may suit them less well. The seats' figures are their average results.",
            aside=True,
        )
