"""Set a scenario up for the plain round, with its strategies as tables wherever they can be."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Ints, stream_key
from cardsim.engine.playing.lanes import LANES
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.pairing import pair
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.counting.systems import counter_of, rounding_of, tags_of
from cardsim.games.twenty_one.decisions import BANK, INSURE, PLAY, STAKE, keeps_to_rule, playing, staking
from cardsim.games.twenty_one.fast.by_count import play_ahead, shoes_of
from cardsim.games.twenty_one.fast.lanes import deal_lanes, new_work
from cardsim.games.twenty_one.fast.ledger import settle, sums_of
from cardsim.games.twenty_one.fast.shoes import Played, Shoes, record_sitting
from cardsim.games.twenty_one.fast.single_round import (
    STANDING_BITS,
    STANDING_MASK,
    SingleRound,
    play_single_round,
)
from cardsim.games.twenty_one.round.counts import IS_TRUE
from cardsim.games.twenty_one.round.measures import places
from cardsim.games.twenty_one.round.play import play_round
from cardsim.games.twenty_one.round.settlement import surrenders_early
from cardsim.games.twenty_one.round.setup import (
    Plan,
    Sitting,
    StandIn,
    Tables,
    new_setup,
    new_sitting,
    new_tables,
)
from cardsim.games.twenty_one.round.sitting import play_sitting
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.sitting_out import stand_in_for
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, STAKES
from cardsim.games.twenty_one.tabulate import tabulate_insurance, tabulate_play, tabulate_stake
from cardsim.model.measure import RESULT
from cardsim.model.parts import Form, Program, Trials
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

_COUNTED_STAKES = 5  # a round on a higher one is recorded at once, so that the counts stay small


def _sitting(scenario: Scenario, tables: Tables, scores_everyone: bool = False, kept: int = 0) -> Sitting:
    has_own_rows = bool(rounding_of(scenario.player) and tables.counters[1, IS_TRUE])
    return new_sitting(
        scenario, tables, tags_of(scenario.player, scenario.rules), has_own_rows, scores_everyone, kept
    )


def _stand_ins(scenario: Scenario, against: Player) -> list[StandIn]:
    """For each seat, from that of the strategy under study."""
    rules = scenario.rules
    own_spots = [scenario.player] * (rules.spots - 1)
    others = scenario.others or own_spots + [against] * (rules.seats - rules.spots)
    return [stand_in_for(each, rules) for each in (scenario.player, *others)]


def program(scenario: Scenario) -> Program:
    """The round in its plainest form, which puts every choice to its strategy, and a new setup."""
    rules = scenario.rules
    counting = [each for each in scenario.others if rounding_of(each)]
    if len({tuple(counter_of(each, rules)) for each in counting}) > 1:
        raise CardsimError("At a mixed table, all who count cards must use one system.")
    ours, theirs = (
        Plan(keeps_to_rule=keeps_to_rule(each), counter=counter_of(each, rules))
        for each in (scenario.player, counting[0] if counting else scenario.against)
    )
    tables = new_tables(rules, ours, theirs, _stand_ins(scenario, scenario.against))
    return (
        (play_sitting, _sitting(scenario, tables))
        if rules.in_sittings
        else (play_round, new_setup(rules, tables))
    )


def _plays_alike(one: Player, other: Player) -> bool:
    return all(
        (ours.strategy.function, ours.arguments, ours.rival)
        == (theirs.strategy.function, theirs.arguments, theirs.rival)
        for ours, theirs in zip(one.answers.values(), other.answers.values(), strict=True)
    )


def _asking(plan: Plan, decision: int) -> Plan:
    """The same plan, but for one decision, whose views somebody wants to see."""
    return plan._replace(
        play=None if decision == PLAY.number else plan.play,
        stakes=None if decision == STAKE.number else plan.stakes,
        insures=None if decision == INSURE.number else plan.insures,
    )


class Planner:
    """Makes each table once for a study's rows. It serves no other study: a user's globals may change."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}

    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def plan(self, player: Player, rules: TwentyOneRules) -> Plan:
        """As much of a player as can be tabulated."""

        def table(answer: Answer, tabulate: Callable[[Answer, Any], Any]) -> Any:
            key = answer.decision, answer.strategy, repr(answer.arguments), answer.rival, rules
            return self._once(key, partial(tabulate, answer, rules))

        insures = table(player.answers[INSURE], tabulate_insurance) if rules.insurance else None
        return Plan(
            table(playing(player), tabulate_play),
            table(staking(player), tabulate_stake),
            keeps_to_rule(player),
            insures,
            counter_of(player, rules),
        )

    def tables(self, rules: TwentyOneRules, ours: Plan, theirs: Plan, stand_ins: list[StandIn]) -> Tables:
        """The kernel's tables for two of this planner's plans."""
        key = (
            rules,
            *(id(each) for plan in (ours, theirs) for each in plan[:-1]),
            *(id(each) if each.may_sit_out else None for each in stand_ins),
            repr([ours.counter, theirs.counter]),
        )
        # The stand-ins are kept with the tables, so that no others can take their ids.
        tables: Tables = self._once(key, lambda: (new_tables(rules, ours, theirs, stand_ins), stand_ins))[0]
        return tables


class Planned:
    """A scenario, with as much of each side's play as could be tabulated."""

    def __init__(self, scenario: Scenario, planner: Planner | None = None) -> None:
        self.scenario, self._planner = scenario, planner or Planner()
        game, rules = scenario.game, scenario.rules
        self._is_alike = alike = rules.seats == rules.spots or _plays_alike(scenario.player, scenario.against)
        self.ours = self._planner.plan(scenario.player, rules)
        self.theirs = self.ours if alike else self._planner.plan(scenario.against, rules)
        if scenario.by:
            self.ours = _asking(self.ours, scenario.by.decision)
        self.seatings = len(game.seatings(scenario))
        # What divides a trial's integer result to give its average profit.
        self.divisor: int = rules.scale * self.seatings * game.sittings.length(rules)
        # Where all play alike, every seating of a sitting is the same game: play one, and score every seat.
        is_one_game = alike and scenario.seat is None and not scenario.by
        self._scores_everyone = is_one_game and rules.in_sittings and rules.spots == 1
        self.may_insure = rules.insurance and (self.ours.insures is None or bool(self.ours.insures.any()))
        asks_early = self.ours.play is None and surrenders_early(rules)
        is_plain = self.ours.keeps_to_rule and not (self.may_insure or asks_early or rules.hand.bonuses)
        self._is_single = rules.players == 1 and is_plain

    @cached_property
    def _tables(self) -> Tables:
        scenario = self.scenario
        stand_ins = _stand_ins(scenario, scenario.player if self._is_alike else scenario.against)
        return self._planner.tables(scenario.rules, self.ours, self.theirs, stand_ins)

    def _form_of(self, play: Callable[..., None], setup: Callable[[int, Trials], Any]) -> Form:
        """One form of the round. It asks for no answer that is in a table."""
        unasked = []
        for side, plan in enumerate([self.theirs, self.ours]):
            tabulated = {
                PLAY.number: plan.play,
                STAKE.number: plan.stakes,
                INSURE.number: plan.insures,
                BANK.number: plan.keeps_to_rule or None,
            }
            unasked += [
                (side, number)
                for number, table in tabulated.items()
                if table is not None or play is record_sitting
            ]
        return Form(play, setup, [0] if self._scores_everyone else [], unasked)

    def _new_sitting(self, counts: int = 0) -> Sitting:
        sitting = _sitting(self.scenario, self._tables, self._scores_everyone)
        return sitting._replace(by_count=np.zeros((counts, 3), np.int64))

    def _new_single(self, seed: int, trials: Trials) -> SingleRound:
        """Trials in a row are dealt ahead. Every round is recorded as it ends."""
        rules, start = self.scenario.rules, int(trials[0]) if len(trials) else 0
        in_a_row = len(trials) >= LANES and trials[-1] - start == len(trials) - 1 and rules.removed == "none"
        dealt = np.empty(len(trials) if in_a_row else 0, np.int64)
        if in_a_row:
            deal_lanes(rules.packs, sum(rules.shoe), stream_key(seed, "deal"), start, new_work(), dealt)
        setup, counts = new_setup(rules, self._tables), np.zeros((0, 0, 0), np.int64)
        return SingleRound(setup.law, setup.tables, setup.shoe, start, dealt, counts, setup.profits[0])

    def form(self, counts: int = 0) -> Form:
        """The quickest form that plays one trial at a time. A sitting's `by_count` gets so many rows."""
        if self.scenario.rules.in_sittings:
            return self._form_of(play_sitting, lambda *_: self._new_sitting(counts))
        if self._is_single:
            return self._form_of(play_single_round, self._new_single)
        return self._form_of(play_round, lambda *_: new_setup(self.scenario.rules, self._tables))

    @cached_property
    def _match(self) -> Match:
        return Match(self.scenario, self.form())

    @cached_property
    def shoes(self) -> tuple[Match, Shoes] | None:
        """What plays whole shoes from tables, if that can be done."""
        scenario = self.scenario
        made = shoes_of(scenario.rules, scenario.player, self.ours, _sitting(scenario, self._tables))
        return (Match(scenario, self._form_of(record_sitting, lambda *_: None)), made) if made else None

    def play_sittings(self, seed: int, trials: Ints, by_count: Ints) -> Tally:
        """The tally of some sittings. Their rounds are added to `by_count` too, unless it is empty."""
        if self.shoes:
            match, made = self.shoes
            played = Played(
                play_ahead(made, seed, trials, by_count), trials, places(self.scenario.rules).true_count
            )
            return match.play(seed, trials, setup=played)
        return self._match.play(seed, trials, setup=self._new_sitting()._replace(by_count=by_count))

    def play(self, seed: int, trials: Ints) -> Tally:
        """The tally of some trials, given in order, without the vector kernel. It holds their results."""
        rules = self.scenario.rules
        if rules.in_sittings:
            return self.play_sittings(seed, trials, np.zeros((0, 3), np.int64))
        if not self._is_single:
            return self._match.play(seed, trials)
        most = rules.max_stake if self.ours.stakes is None else int(self.ours.stakes.max())
        counts = np.zeros((min(most, _COUNTED_STAKES), STAKES << STANDING_BITS, BANKERS_STANDINGS), np.int64)
        single = self._new_single(seed, trials)._replace(counts=counts)
        tally = self._match.play(seed, trials, setup=single)
        stakes, endings, banker = met = np.nonzero(counts)
        rounds = settle(rules, stakes + 1, endings >> STANDING_BITS, endings & STANDING_MASK, banker)
        tally.sums[RESULT + 1 :] += sums_of(rules, rounds, counts[met])[RESULT + 1 :]
        return tally

    def history(self, seed: int, sittings: Ints) -> Ints:
        """[sitting, round]: the profits of one seat, in sittings that end on time, as an evening does."""
        sitting = _sitting(self.scenario, self._tables, kept=len(sittings) * self.scenario.rules.rounds)
        self._match.play(seed, sittings, setup=sitting._replace(overtime=0))
        return sitting.history.reshape(len(sittings), -1)

    def pair(self, tally: Tally, first: "Planned", firsts: Tally) -> None:
        """Pair one of this scenario's tallies with the first scenario's."""
        pair(tally, self.scenario.rules.scale, firsts, first.scenario.rules.scale)


def forms(scenarios: Sequence[Scenario]) -> Iterator[Form | None]:
    """The quickest form for each. A mixed table has none but the plainest."""
    planner = Planner()
    return (None if each.others else Planned(each, planner).form() for each in scenarios)


def evenings(scenario: Scenario, seed: int, start: int, stop: int, rounds: int) -> Ints | None:
    """[evening, round]: the profits of one seat, where each evening is a sitting. Otherwise None."""
    if not scenario.rules.in_sittings:
        return None
    rules = scenario.rules.model_copy(update={"sitting": rounds})
    evening = Planned(replace(scenario, rules=rules, seat=scenario.seat or 0))
    return evening.history(seed, np.arange(start, stop, dtype=np.int64))
