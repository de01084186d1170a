"""Nothing that a user can set is ignored."""

from cardsim import ForbiddenError
from cardsim.inputs.values import spell
from conformance.protocol import Change
from conformance.subject import as_change, results_of


def test_every_rule_key_changes_some_result(subject):
    assert set(subject.key_changes()) == set(subject.game.rules.declared())
    changes = subject.each_rule_change()
    assert [key for key, one, other, n in changes if results_of(one, n) == results_of(other, n)] == []


def values_to_try(parameter):
    if parameter.choices:
        return list(parameter.choices)
    if parameter.between:
        return [parameter.between.low, parameter.between.high]
    return []


def with_parameter(text, name, value):
    strategy, _, settings = text.partition(":")
    others = [setting for setting in settings.split(",") if setting and not setting.startswith(f"{name}=")]
    return f"{strategy}:{','.join([*others, f'{name}={spell(value)}'])}"


def matters(subject, way, name, change):
    def results(text):
        scenario = subject.scenario({**way.rules, **change.rules}, text, change.strategy)
        for answer in scenario.player.answers.values():
            answer.check(scenario.rules)
        return results_of(scenario, change.trials or way.trials)

    try:
        return results(with_parameter(way.text, name, change.value)) != results(way.text)
    except ForbiddenError:
        return False


def test_every_strategy_parameter_changes_some_result(subject):
    idle, given = [], dict(subject.case.parameters)
    for strategy, functions in subject.strategies.items():
        parameters = {name: each for function in functions for name, each in function.parameters.items()}
        for name, parameter in parameters.items():
            full_name = f"{strategy}:{name}"
            values = [given.pop(full_name)] if full_name in given else values_to_try(parameter)
            changes = [
                Change(each.value, each.rules, each.strategy or subject.game.default_strategy, each.trials)
                for each in map(as_change, values)
            ]
            if not any(matters(subject, subject.way(strategy), name, change) for change in changes):
                idle.append(full_name)
    assert idle == []
    assert given == {}, "the case names parameters that no strategy has"
