"""Set a scenario up for the general kernel, with its strategies as tables wherever they can be."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.core.game import Scenario
from cardsim.core.players import Player
from cardsim.core.rng import Ints
from cardsim.core.runner import Match
from cardsim.core.table import Table
from cardsim.core.tally import Tally, exact_dot
from cardsim.games.pontoon.bags import HI_LO
from cardsim.games.pontoon.play import play_round
from cardsim.games.pontoon.setup import Plan, Tables, new_setup, new_sitting, new_tables
from cardsim.games.pontoon.sitting import play_sitting
from cardsim.games.pontoon.tabulate import tabulate_play, tabulate_stake
from cardsim.games.pontoon.views import DECISIONS, PLAY, STAKE

Playing = tuple[Callable[[Any, Table], None], Any]


def _tags(player: Player) -> tuple[float, ...]:
    """The tags that a player counts with: those of any parameter named `tags`, or else Hi-Lo's."""
    for decision in (STAKE, PLAY):
        tags = player.answers[DECISIONS[decision]].arguments.get("tags")
        if isinstance(tags, tuple) and len(tags) == len(HI_LO):
            return tuple(map(float, tags))
    return HI_LO


def kernel(
    scenario: Scenario,
    tables: Tables | None = None,
    scores_everyone: bool = False,
    history: Ints | None = None,
) -> Playing:
    """The kernel and a new setup. Without tables, every decision is put to its strategy."""
    rules = scenario.rules
    tables = tables or new_tables(rules, Plan(), Plan())
    if rules.in_sittings:
        return play_sitting, new_sitting(rules, tables, _tags(scenario.player), scores_everyone, history)
    return play_round, new_setup(rules, tables)


def _plays_alike(one: Player, other: Player) -> bool:
    return all(
        (ours.strategy.function, ours.arguments) == (theirs.strategy.function, theirs.arguments)
        for ours, theirs in zip(one.answers.values(), other.answers.values(), strict=True)
    )


@dataclass
class Planned:
    """A scenario, with as much of each side's play as could be tabulated."""

    scenario: Scenario
    ours: Plan
    theirs: Plan
    alike: bool

    @classmethod
    def of(cls, scenario: Scenario) -> "Planned":
        """Tabulate a scenario's players."""
        rules = scenario.rules

        def plan(player: Player) -> Plan:
            play, stake = (player.answers[DECISIONS[decision]] for decision in (PLAY, STAKE))
            return Plan(tabulate_play(play, rules), tabulate_stake(stake, rules))

        alike = rules.seats == 1 or _plays_alike(scenario.player, scenario.against)
        ours = plan(scenario.player)
        return cls(scenario, ours, ours if alike else plan(scenario.against), alike)

    @cached_property
    def divisor(self) -> int:
        """What divides a trial's integer result to give its average profit."""
        game, rules = self.scenario.game, self.scenario.rules
        return int(rules.scale * len(game.seatings(self.scenario)) * game.trial_length(rules))

    @cached_property
    def match(self) -> Match:
        """The general kernel's way to play it."""
        return self.recording_match(None)

    def recording_match(self, history: Ints | None) -> Match:
        """A match that writes each round's result to `history`. It compiles no answer that is in a table."""
        scenario, players = self.scenario, [self.scenario.player, self.scenario.against]
        asked = list(scenario.game.asked(scenario.rules))
        for decision, ours, theirs in zip(DECISIONS, self.ours, self.theirs, strict=False):
            if ours is not None and theirs is not None:
                asked = [each for each in asked if each != decision]
            elif ours is not None or theirs is not None:
                # The tabulated side is never asked, so it borrows the answer that has to be compiled anyway.
                answer = players[ours is not None].answers[decision]
                players = [replace(each, answers={**each.answers, decision: answer}) for each in players]
        # Where all play alike, each seating of a sitting is the same game, so one is played and all scored.
        everyone = self.alike and scenario.seat is None and scenario.rules.in_sittings
        game: Any = copy(scenario.game)
        game.asked = lambda rules: asked
        game.kernel = lambda _: kernel(scenario, self._tables, everyone, history)
        seat = 0 if everyone else scenario.seat
        return Match(replace(scenario, game=game, player=players[0], against=players[1], seat=seat))

    @cached_property
    def _tables(self) -> Tables:
        return new_tables(self.scenario.rules, self.ours, self.theirs)


def differ(member: Planned, results: Ints, first: Planned, firsts: Ints) -> NDArray[np.bool_]:
    """Where two scenarios' trials have different average profits."""
    if member.divisor != first.divisor:
        results, firsts = results * first.divisor, firsts * member.divisor
    return np.not_equal(results, firsts)


def pair(member: Planned, tally: Tally, first: Planned, firsts: Tally) -> None:
    """Pair a tally with the first scenario's. Both hold their results."""
    assert tally.results is not None and firsts.results is not None
    tally.cross = exact_dot(tally.results, firsts.results)
    tally.differing = int(np.count_nonzero(differ(member, tally.results, first, firsts.results)))
