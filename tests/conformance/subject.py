"""A game under test: its case, and the scenarios that follow from it."""

from contextlib import contextmanager
from functools import cache
from importlib import import_module

from cardsim.engine.planning import plugins
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.registry import find_game
from cardsim.engine.playing.runner import Runner, divisor
from cardsim.inputs.values import spell
from cardsim.model.scenario import Scenario
from conformance.protocol import Change, Way
from conformance.replay import SEED


def as_change(value):
    return value if isinstance(value, Change) else Change(value)


def in_words(settings):
    return ",".join(f"{key}={spell(value)}" for key, value in settings.items()) or "the default rules"


@contextmanager
def playing(scenario):
    """Name the scenario in any failure."""
    try:
        yield
    except Exception as error:
        error.add_note(f"Playing {scenario.label}")
        raise


def tally_of(scenario, trials):
    with playing(scenario):
        return Runner([scenario]).play(SEED, 0, trials, keep=True)[0]


def results_of(scenario, trials):
    """Each trial's average Result."""
    tally = tally_of(scenario, trials)
    return (tally.results / divisor(scenario, tally)).tolist()


class Subject:
    def __init__(self, name):
        self.game = find_game(name)
        self.case = import_module(f"conformance.cases.{name.replace('-', '_')}").CASE
        # The general search and equilibrium have tests of their own.
        installed = plugins.installed(self.game).items()
        self.strategies = {name: each for name, each in installed if not (each[0].rooms or each[0].is_solved)}

    def rules(self, settings):
        keys = dict(settings)
        return self.game.preset(keys.pop("preset", None)).changed(keys)

    def scenario(self, settings, strategy="", against="", seat=None):
        strategy = strategy or self.game.default_strategy
        against = against or strategy
        players = read_player(self.game, strategy), read_player(self.game, against)
        label = f"{strategy} against {against} under {in_words(settings)}"
        if self.game.house:
            players = self.game.house.facing(self.rules(settings), *players)
        return Scenario(self.game, self.rules(settings), *players, seat, label)

    def way(self, name):
        """How to play an installed strategy, with nothing left out."""
        way = self.case.ways.get(name, Way())
        return Way(way.text or name, way.rules or {}, way.trials or self.case.trials)

    def key_changes(self):
        defaults = self.game.preset().settings()
        flips = {key: not value for key, value in defaults.items() if isinstance(value, bool)}
        return {key: as_change(value) for key, value in {**flips, **self.case.keys}.items()}

    def main_variants(self):
        """The presets and the edge cases."""
        return [*({"preset": name} for name in self.game.presets), *self.case.variants]

    def variants(self):
        """Those, and a change of each key."""
        changed = [{**change.rules, key: change.value} for key, change in self.key_changes().items()]
        return list({self.rules(each): each for each in self.main_variants() + changed}.values())

    def each_strategy(self):
        """Every strategy against `random`, with its number of trials."""
        for way in map(self.way, self.strategies):
            yield self.scenario(way.rules, way.text, "random"), way.trials

    def each_strategy_and_variant(self):
        """Every strategy against itself under all the rules that suit it, with its number of trials."""
        for name in self.strategies:
            way, suits_all = self.way(name), self.case.ways.get(name, Way()).rules is None
            for settings in self.main_variants() if suits_all else [way.rules]:
                yield self.scenario(settings, way.text), way.trials

    def each_rule_change(self):
        """Scenarios that differ in one key, before and after, with their number of trials."""
        for key, change in self.key_changes().items():
            sides = change.rules, {**change.rules, key: change.value}
            pair = [self.scenario(settings, change.strategy, seat=0) for settings in sides]
            yield key, *pair, change.trials or self.case.trials


subject_of = cache(Subject)


def results_in_order(name, backwards):
    """A few results under each of many rules, played in one order or the other, and listed in the first."""
    subject, step = subject_of(name), -1 if backwards else 1
    scenarios = [each for _, *pair, _ in subject.each_rule_change() for each in pair]
    scenarios += [subject.scenario({"preset": preset}) for preset in subject.game.presets]
    trials = min(subject.case.trials, 50)
    return [(each.label, tally_of(each, trials).plain()) for each in scenarios[::step]][::step]
