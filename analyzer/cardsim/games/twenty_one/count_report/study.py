"""From what `cardsim count` is asked to what it finds."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.evenings import history
from cardsim.engine.forecast import Forecast
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, read_parts
from cardsim.engine.planning.study import seated
from cardsim.engine.planning.variants import one_variant
from cardsim.errors import CardsimError, caution, unknown
from cardsim.games.twenty_one.count_report.money import Money, Stretches
from cardsim.games.twenty_one.count_report.pricing import Price, Ramp, best_ramp, price
from cardsim.games.twenty_one.count_report.shoes import BATCHES, CHOOSING, ByCount, play_by_count
from cardsim.games.twenty_one.counting.plays import IndexPlay
from cardsim.games.twenty_one.counting.systems import as_a_parameter, counter_for, known_system, tags_named
from cardsim.games.twenty_one.counting.tables import index_plays, read_ramp
from cardsim.games.twenty_one.counting.tags import Tags, is_labelled
from cardsim.games.twenty_one.counting.well_known import MOST_PLAYS, calculated_plays
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.round.counts import ESTIMATES, MOST, ROUNDINGS
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.inputs.values import parse_count, plain_value, split_settings
from cardsim.model.game import Game
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import WEIGHT

SPREAD = 12  # unless another is asked for
MOST_SPREAD = 1000
MOST_ASKED = 12  # systems, spreads or ramps
BANKROLL_IN_BETS = 100  # of the largest
_FAST_N = 400_000_000  # rounds, where whole shoes are played from tables
_PLAIN_N = 30_000_000  # and where they are not
_FEWEST_SHOES = 2  # in a batch


def _whole(name: str, value: Any, low: int, high: int) -> int:
    if type(number := plain_value(str(value))) is not int or not low <= number <= high:
        raise CardsimError(
            f"--{name} cannot be '{value!s:.40}': it takes a whole number from {low} to {high:,}."
        )
    return number


def _is_one_value(text: str) -> bool:
    """Whether commas part the numbers of one ramp or one set of tags, and not several of those."""
    parts = text.split(",")
    has_several = all("/" in each for each in parts)
    is_numbers = all(re.fullmatch(r"[\s\[(]*[-+−]?[\d.]+[\s\])]*", each) for each in parts)
    return is_numbers or (is_labelled(parts[-1]) and not has_several and not any(map(known_system, parts)))


def _listed(name: str, value: Any, joins_numbers: bool = True) -> list[str]:
    """The values of an option that may be repeated. A list of numbers is one ramp, or one set of tags."""
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if joins_numbers and items and all(isinstance(each, int | float) for each in items):
        items = [items]
    texts: list[str] = []
    for item in items:
        text = "/".join(map(str, item)) if isinstance(item, list | tuple) else str(item)
        texts += [text] if joins_numbers and _is_one_value(text) else text.split(",")
    if len(texts) > MOST_ASKED:
        raise CardsimError(f"--{name} is given {len(texts)} values, and the most is {MOST_ASKED}.")
    return list(dict.fromkeys(map(str.strip, texts)))


class Bets(NamedTuple):
    """The ramps to price: the best for some spreads, and any that are typed out."""

    spreads: list[int]
    ramps: list[Ramp]
    bankroll: int
    money: Money | None

    @classmethod
    def read(
        cls,
        spread: Any = None,
        ramp: Any = None,
        start: Any = None,
        leave: Any = None,
        bankroll: Any = None,
        unit: Any = None,
        per_hour: Any = None,
        hours: Any = None,
    ) -> "Bets":
        """Check the options of these names."""
        starts = 1 if start is None else _whole("start", start, -MOST, MOST)
        leaves = None if leave is None else _whole("leave", leave, -MOST, MOST)
        ramps = [Ramp(read_ramp(each), starts, leaves) for each in _listed("ramp", ramp)]
        if not ramps and (start is not None or leave is not None):
            name = "leave" if start is None else "start"
            raise CardsimError(f"--{name} goes with a --ramp. The best ramp for a spread finds its own.")
        if not all(any(each.by_count) for each in ramps):
            raise CardsimError("A --ramp must bet at some count.")
        spreads = [_whole("spread", each, 1, MOST_SPREAD) for each in _listed("spread", spread, False)]
        if not spreads and not ramps:
            spreads = [SPREAD]
        largest = max([*spreads, *(max(each.bets) for each in ramps)])
        return cls(
            spreads,
            ramps,
            BANKROLL_IN_BETS * largest if bankroll is None else parse_count(bankroll, "--bankroll"),
            Money.read(unit, per_hour, hours),
        )


class Priced(NamedTuple):
    """One system with one ramp."""

    system: "System"
    name: str  # of the ramp
    ramp: Ramp
    price: Price

    @property
    def label(self) -> str:
        """The ramp's name in data, where one that was typed stays as it was."""
        return self.ramp.settings if self.name == self.ramp.name else self.name

    @property
    def bets(self) -> str:
        """The ramp, in a sentence."""
        return f"bets of {self.name}"


@dataclass(frozen=True)
class System:
    """A system, with what its shoes came to."""

    name: str
    tags: Tags
    counter: Floats
    indices: str
    plays: list[IndexPlay]
    results: ByCount
    spots: int  # each has the round's bet

    @property
    def in_words(self) -> str:
        """Its name in a title."""
        return "your tags" if "/" in self.name else "the best tags" if self.name == "best" else self.name

    @cached_property
    def scoring(self) -> ByCount:
        """The shoes that had no part in choosing a ramp."""
        return self.results.part(slice(CHOOSING, None))

    def priced(self, bets: Bets) -> list[Priced]:
        """Each ramp that is asked for. The best for a spread comes with sitting out, too."""
        ramps = {ramp.name: ramp for ramp in bets.ramps}
        for spread in bets.spreads:
            for name, may_leave in (f"1–{spread}", False), (f"1–{spread}, sitting out", True):
                ramps[name] = best_ramp(self.results.part(slice(CHOOSING)), spread, may_leave)
        return [
            Priced(self, name, ramp, price(self.scoring, ramp, bets.bankroll)) for name, ramp in ramps.items()
        ]


@dataclass(frozen=True)
class CountStudy:
    """What is asked, once it has been checked."""

    game: Game[Any]
    rules: TwentyOneRules
    options: Options
    systems: list[str]
    rounding: str
    indices: str
    estimate: str
    bets: Bets

    def _parameters(self, system: str) -> dict[str, str]:
        """Those of `count` that say how it plays."""
        usual = ("rounding", "floor"), ("estimate", "exact")
        changed = {name: getattr(self, name) for name, value in usual if getattr(self, name) != value}
        return {"system": system, "indices": self.indices, **changed}

    def settings(self, system: str) -> str:
        """Those parameters, as they are typed."""
        return ",".join(f"{name}={value}" for name, value in self._parameters(system).items())

    def _scenario(self, system: str, ramp: Ramp) -> Scenario:
        (part,) = read_parts(self.game, "count")
        settings = self._parameters(system) | split_settings(ramp.settings)
        player = assemble(self.game, [replace(part, settings=settings)])
        # A punter may sit out only where he has a choice of stakes.
        most = max(self.rules.max_stake, *ramp.bets, 1 if all(ramp.by_count) else 2)
        rules = self.rules.changed({"sitting": 1, f"max-{self.rules.WORDS.stake}": most})
        return seated(self.game, rules, player, None, rules.seats)

    def _without_shortcuts(self) -> list["CountStudy"]:
        """With none of those that it takes, and then with each alone, if it takes both."""
        exact = replace(self, estimate="exact")
        every_play = "best" if calculated_plays(self.indices) else self.indices
        found = replace(exact, indices=every_play), replace(self, indices=every_play), exact
        return [each for each in {(e.estimate, e.indices): e for e in found}.values() if each != self]

    def _system(self, name: str, results: ByCount) -> System:
        rules, tags = self.rules, tags_named(self.rules, name)
        counter = counter_for(rules, tags, self.rounding, self.estimate)
        plays = index_plays(rules, name, self.rounding, self.indices)
        return System(name, tags, counter, self.indices, plays, results, rules.spots)

    def play(self, progress: Callable[[float], None]) -> tuple[list[System], list[System]]:
        """Every system, and then the first without its shortcuts, all on the same shoes."""
        runs = [(self, name) for name in self.systems]
        runs += [(each, self.systems[0]) for each in self._without_shortcuts()]
        plans, forecast = [Planned(study._scenario(name, Ramp((1,)))) for study, name in runs], Forecast()
        n = self.options.n or (
            _FAST_N if all(each.shoes for each in plans) else _PLAIN_N // self.rules.players
        )
        sample = plans[0].play(self.options.seed, np.arange(BATCHES))
        shoes = max(round(n / int(sample.sums[RESULT, WEIGHT])), _FEWEST_SHOES)
        found = []
        for number, ((study, name), planned) in enumerate(zip(runs, plans, strict=True)):

            def update(share: float, done: int = number) -> None:
                progress((done + share) / len(plans))
                forecast.update((done + share) / len(plans))

            found.append(study._system(name, play_by_count(planned, self.options, shoes, update)))
        return found[: len(self.systems)], found[len(self.systems) :]

    def stretches(self, row: Priced) -> Stretches:
        """What plays a row's ramp on further shoes."""
        scenario = self._scenario(row.system.name, row.ramp)
        return lambda *which: history(scenario, -1 - self.options.seed, *which) / scenario.scale


def _table_for(game: Game[Any], options: Options) -> TwentyOneRules:
    """The rules as given, with a shoe to count, and with the counter always a punter."""
    rules: TwentyOneRules = one_variant(game, options, "cardsim count").rules
    key = "penetration" if rules.IS_CASINO else "shuffle"
    if not rules.packs or (key in options.set and not rules.carries_cards_over):
        raise CardsimError(
            "There is nothing to count unless cards carry over from round to round. Give a number of"
            f" decks, and a {key} such as 75%."
        )
    if not rules.carries_cards_over:
        caution(f"These rules shuffle for every round, so {key}=75% is taken. Set it to try another.")
        rules = rules.changed({key: "75%"})
    if rules.kitty or rules.bank_passes:
        caution("A counter is valued as a punter, so the bank does not pass, and there is no kitty.")
        rules = rules.changed({"kitty": 0, "max-kitty": "none", "bank-passes": False})
    if rules.min_stake > 1:
        caution("A counter's unit is the least stake, so min-stake is taken as 1.")
        rules = rules.changed({"min-stake": 1})
    return rules


def count_study(game: Game[Any], options: Options, own: Mapping[str, Any]) -> CountStudy:
    """Refuse bad input before any work."""
    rules = _table_for(game, options)
    rounding = str(own.get("rounding") or "floor").lower()
    indices = str(own.get("indices") or "best")
    indices, estimate = calculated_plays(indices) or indices, str(own.get("estimate") or "exact").lower()
    if own.get("top") is not None:
        if indices != "best":
            raise CardsimError("--top picks from the best plays, so leave out --indices.")
        indices = f"top-{_whole('top', own['top'], 1, MOST_PLAYS)}"
    if estimate not in ESTIMATES:
        raise unknown("estimate", estimate, ESTIMATES)
    if rounding not in ROUNDINGS:
        raise unknown("rounding", rounding, ROUNDINGS)
    names = "spread", "ramp", "start", "leave", "bankroll", "unit", "per_hour", "hours"
    bets = Bets.read(*map(own.get, names))
    systems = _listed("system", own.get("system")) or [
        "hi-lo" if rules.banker_shows and rules.PACK[9] else "best"
    ]
    systems = list(dict.fromkeys(as_a_parameter(rules, each) for each in systems))
    if indices != "best":
        for system in systems:
            index_plays(rules, system, rounding, indices)
    return CountStudy(game, rules, options, systems, rounding, indices, estimate, bets)
