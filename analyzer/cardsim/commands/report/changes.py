"""Against a bank: what each rule is worth, and what each simple strategy costs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cardsim.algorithms.strategies import EQUILIBRIUM
from cardsim.commands.report.draft import Draft
from cardsim.commands.report.variations import variations
from cardsim.engine.planning.banks import best_against, is_best_play
from cardsim.engine.planning.players import assemble, expand, read_parts, read_player, with_bank
from cardsim.engine.planning.plugins import installed
from cardsim.engine.planning.study import seated
from cardsim.engine.statistics.rows import headline
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.model.blocks import Bars, Block, Heading, Listing, Text
from cardsim.model.estimate import Estimate, Row
from cardsim.model.measure import Measure
from cardsim.model.player import Player
from cardsim.model.rules import Rules
from cardsim.model.scenario import Scenario
from cardsim.results.labels import rule_in_words, what_they_do
from cardsim.results.pictures import series
from cardsim.results.summary import written
from cardsim.results.wording import against_whom

NOTHING = 1e-11  # what is left of an exact 0 after rounding
PLACES = 3  # of an exact percentage


class Change(NamedTuple):
    """A scenario, its house edge, and how much lower that is than the first scenario's."""

    scenario: Scenario
    edge: Estimate
    gain: Estimate
    matters: bool


def _text(measure: Measure, value: Estimate, signed: bool = False) -> str:
    return value.text(measure.percent, signed, places=None if value.margin else PLACES)


def _changes(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Change]:
    """Each against the first, the best for the player first.

    Trial-by-trial differences are kept only of the Result. They serve where the edge is just its negative,
    and elsewhere the two runs are treated as independent, which overstates the error.
    """
    edges = [headline(scenario, row)[1] for scenario, row in zip(scenarios, rows, strict=True)]
    mirrored = [abs(edge.mean + row.result.mean) < NOTHING for edge, row in zip(edges, rows, strict=True)]
    base, found = edges[0], []
    for scenario, row, edge, mirror in list(zip(scenarios, rows, edges, mirrored, strict=True))[1:]:
        gain = base.minus(edge)
        matters = abs(gain.mean) > NOTHING
        if row.delta and row.differing is not None and mirror and mirrored[0]:
            gain, matters = row.delta, row.differing > 0
        found.append(Change(scenario, edge, gain.times(-1) if scenario.for_banker else gain, matters))
    return sorted(found, key=lambda change: -change.gain.mean)


def _is_solved(draft: Draft) -> bool:
    """Whether the report's banker would take too long to work out again for every change of rule."""
    return bool(draft.game.house and draft.scenario.player.bank in draft.game.house.solved)


def _best(draft: Draft, label: str, rules: Rules | None = None) -> Scenario:
    """Best play under the report's rules, or under `rules`, where a quick bank stands in for a solved one."""
    game, own = draft.game, draft.scenario
    player = with_bank(game, read_player(game, draft.best_under(rules or own.rules)), own.player)
    if game.house and rules and _is_solved(draft):
        player = best_against(game, game.house.quick)
    elif is_best_play(own) and not rules:
        player = own.player
    return replace(
        seated(game, rules or own.rules, player, None, draft.options.seat, own.for_banker), label=label
    )


def _variants(draft: Draft) -> Iterator[Scenario]:
    house = draft.game.house
    idle = house.rule_keys if house and draft.bank_chooses else ()
    for label, rules in variations(draft.game, draft.scenario.rules):
        with suppress(ForbiddenError):
            if label.partition("=")[0] not in idle and draft.can_play(variant := _best(draft, label, rules)):
                yield variant


def _rule(scenario: Scenario, rules: Rules | None = None) -> str:
    """The key that a variant changes, in words: as it has it, or as other rules do."""
    return rule_in_words(scenario.game, rules or scenario.rules, scenario.label.partition("=")[0])


def _rules_finding(changes: Sequence[Change]) -> str:
    best, worst = changes[0], changes[-1]
    parts = [f"“{_rule(best.scenario)}” helps you most"] if best.gain.low > 0 else []
    if worst.gain.high < 0:
        rival = worst.scenario.game.words.player if worst.scenario.for_banker else "bank"
        parts.append(f"“{_rule(worst.scenario)}” helps the {rival} most")
    return ", and ".join(parts) or "No change of rule makes a clear difference"


def rule_values(draft: Draft) -> Iterator[Block]:
    """Every key changed singly, with best play worked out afresh."""
    scenarios = [_best(draft, "these rules", draft.scenario.rules), *_variants(draft)]
    if len(scenarios) == 1:
        return
    rows = draft.evaluate("rules", scenarios)
    changes, (measure, base) = _changes(scenarios, rows), headline(scenarios[0], rows[0])
    felt = [each for each in changes if each.matters]
    how = f"simulated for {rows[0].n:,} {draft.scenario.unit}s" if rows[0].trials else "calculated"
    names = " or ".join(dict.fromkeys(draft.best_under(each.rules) for each in scenarios))
    is_fitted = draft.has_solver or names == EQUILIBRIUM
    play = f"{names} play is worked out afresh" if is_fitted else f"you play {names}"
    play = f"{play}, " if draft.game.decisions else ""
    whom = against_whom(scenarios[0]) if draft.bank_chooses else ""
    yield Heading("What each rule is worth")
    yield Text(
        f"Each rule is changed on its own, {play}and the"
        f" result is {how}. With no change, the {measure.title.lower()}{whom} is {written(measure, base)}."
    )
    if _is_solved(draft):
        yield Text(
            f"Solving the banker again for every rule would take many minutes, so in this section he plays"
            f" {scenarios[0].player.bank}. He too watches the hands, but by rules of thumb, so he takes less."
            f" “cardsim compare {draft.game.typed_as}” prices a few rules against the best banker."
        )
    if felt:
        labels = [_rule(each.scenario) for each in felt]
        texts = [_text(measure, each.gain, True) for each in felt]
        gains = series("Gain", [each.gain for each in felt])
        axis = f"Your gain, as a share of your {draft.game.words.stake}" if measure.percent else "Your gain"
        yield Bars(_rules_finding(felt), axis, "", labels, gains, texts, percent=measure.percent)
        lines = [
            [label, _rule(each.scenario, draft.scenario.rules), _text(measure, each.edge), text]
            for each, label, text in zip(felt, labels, texts, strict=True)
        ]
        yield Listing(["Change", "Instead of", measure.title, "Your gain"], lines)
    if idle := [_rule(each.scenario) for each in changes if not each.matters]:
        yield Text(f"These made no difference: {'; '.join(idle)}.")
    if rows[0].trials:
        yield Text(
            "Where two intervals overlap, their order may be chance. Raise -n to part them.", aside=True
        )
    yield Text(
        f"The command “cardsim rules {draft.game.typed_as}” lists the keys that set these.", aside=True
    )


def _simple_players(draft: Draft) -> Iterator[Player]:
    game = draft.game
    quick = (name for name, group in installed(game).items() if not any(e.slow or e.is_solved for e in group))
    for text in game.bank.simple_strategies or quick:
        for parts, _, _ in expand(read_parts(game, text)):
            yield assemble(game, parts)


def simple_strategies(draft: Draft) -> Iterator[Block]:
    """The game's simple strategies, and the report's own, against best play."""
    game, own = draft.game, draft.scenario
    if own.for_banker:
        return
    best = own.player.text if is_best_play(own) else draft.best_under(own.rules)
    scenarios = [_best(draft, best)]
    for player in dict.fromkeys([own.player, *_simple_players(draft)]):
        with suppress(CardsimError):
            scenario = seated(
                game, own.rules, with_bank(game, player, own.player), scenarios[0].player, draft.options.seat
            )
            for answer in scenario.player.answers.values() if _is_solved(draft) else ():
                answer.table(own.rules)  # a banker cannot reply to every punter
            scenarios += [scenario] if scenario.player != scenarios[0].player else []
    if len(scenarios) == 1:
        return
    rows = draft.evaluate("strategies", scenarios)
    changes, (measure, base) = _changes(scenarios, rows), headline(scenarios[0], rows[0])
    ranked = [scenarios[0], *(each.scenario for each in changes)]
    labels = [each.player.name(each.rules) for each in ranked]
    edges = [base, *(each.edge for each in changes)]
    costs = [_text(measure, each.gain.times(-1)) for each in changes]
    ends = dict.fromkeys(f"{labels[1:][end]} costs {costs[end]}" for end in (0, -1))
    title = f"Against {labels[0]} play, {' and '.join(ends)}"
    texts = [_text(measure, edge) for edge in edges]
    yield Heading("Simple strategies")
    yield Bars(
        title,
        measure.title,
        "",
        labels,
        series(measure.title, edges),
        texts,
        percent=measure.percent,
        higher_is_better=False,
    )
    lines = [list(line) for line in zip(labels, texts, ["", *costs], strict=True)]
    yield Listing(["Strategy", measure.title, f"Cost against {labels[0]}"], lines)
    yield from what_they_do(ranked)


def simple_banks(draft: Draft) -> Iterator[Block]:
    """From the banker's side: other ways to bank against the same punter."""
    game, own = draft.game, draft.scenario
    if not (game.house and own.for_banker):
        return
    scenarios = [replace(own, label=own.player.bank)]
    for bank in (each for each in game.house.simple if each != own.player.bank):
        player = with_bank(game, own.player, read_player(game, game.default_strategy, bank))
        with suppress(ForbiddenError):
            scenarios.append(
                replace(seated(game, own.rules, player, None, draft.options.seat, True), label=bank)
            )
    rows = draft.evaluate("banks", scenarios)
    measure, base = headline(scenarios[0], rows[0])
    lines = [
        [each.scenario.label, _text(measure, each.edge), _text(measure, each.gain, True)]
        for each in _changes(scenarios, rows)
    ]
    yield Heading("Other ways to bank")
    yield Listing(
        ["Banker", measure.title, "Your gain"], [[own.player.bank, _text(measure, base), ""], *lines]
    )
    yield from what_they_do(scenarios, of_banks=True)
