"""Labels and strategies in words, for pages and plots. Data keeps them as they are typed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from cardsim.engine.planning.players import decision_of
from cardsim.engine.planning.plugins import installed
from cardsim.inputs.values import dashed
from cardsim.model.blocks import Block, Listing
from cardsim.model.game import Game
from cardsim.model.phrases import said
from cardsim.model.player import Part
from cardsim.model.scenario import Scenario

_SETTING = re.compile(r"(?<![^,])([\w-]+)=([^,]*)")
_BLANK = "…"


def rule_in_words(game: Game[Any], rules: Any, key: str) -> str:
    """What these rules say of one key."""
    return said(game.words.keys.get(key), key, rules.settings()[key])


def rules_label(game: Game[Any], rules: Any, label: str) -> str:
    """A variant's label, with each key that it sets in words."""

    def in_words(found: re.Match[str]) -> str:
        key = dashed(found[1])
        return rule_in_words(game, rules, key) if key in rules.settings() else found[0]

    return _spaced(_SETTING.sub(in_words, label))


def _spaced(label: str) -> str:
    return re.sub(r",(?=[^ \d]|\d+ )", ", ", label)


def _setting_part(scenario: Scenario, name: str) -> Part | None:
    return next((part for part in scenario.player.parts if name in part.settings), None)


def _own_label(scenario: Scenario, label: str) -> str:
    def in_words(found: re.Match[str]) -> str:
        if part := _setting_part(scenario, found[1]):
            return part.setting_in_words(scenario.rules, found[1])
        return f"banker: {found[2]}" if found[1] == "bank" else found[0]

    return _spaced(_SETTING.sub(in_words, scenario.player.name(scenario.rules, label)))


def worded(scenarios: Sequence[Scenario]) -> list[Scenario]:
    """The scenarios with their labels in words. Where two come to the same words, what was typed follows."""
    found = []
    for each in scenarios:
        typed = each.rules_label if each.label.startswith(each.rules_label) else ""
        rules = rules_label(each.game, each.rules, typed)
        own = _own_label(each, each.label.removeprefix(typed).removeprefix(","))
        found.append(replace(each, label=", ".join(filter(None, [rules, own])), rules_label=rules))
    meanings = Counter(
        label for label, _ in {(new.label, old.label) for new, old in zip(found, scenarios, strict=True)}
    )
    return [
        replace(new, label=f"{new.label} ({old.label.replace('=', ' ')})") if meanings[new.label] > 1 else new
        for new, old in zip(found, scenarios, strict=True)
    ]


def varied_in_words(scenario: Scenario, name: str) -> str:
    """One of the things that set a scenario apart in its study."""
    value = scenario.varied[name]
    if name in ("rules", "strategy"):
        return scenario.player.name(scenario.rules, value)
    if name in scenario.rules.settings() and not _setting_part(scenario, name):
        return rule_in_words(scenario.game, scenario.rules, name)
    return _own_label(scenario, f"{name}={value}")


def axis_of(scenarios: Sequence[Scenario], name: str) -> tuple[str, dict[float, str]]:
    """The name of an axis along which a number varies, and those of its values if they are not numbers."""
    first, ticks = scenarios[0], {}
    if part := _setting_part(first, name):
        says = part.parameters[name].says
        words = says.words if says else None
        parts = ((each, _setting_part(each, name)) for each in scenarios)
        ticks = {float(each.varied[name]): own.value_name(each.rules, name) for each, own in parts if own}
    else:
        phrase = first.game.words.keys.get(name)
        words = phrase if isinstance(phrase, str) else None
    axis = words.replace("{}", _BLANK) if words and words != "{}" else name.replace("-", " ")
    are_numbers = all(re.fullmatch(r"[-\d.]+", each) for each in ticks.values())
    return axis[0].upper() + axis[1:], {} if are_numbers else ticks


def _what_it_does(game: Game[Any], rules: Any, part: Part) -> str:
    """Its summary for the game's main decision, which is the one that most strategies answer."""
    answered = Counter(decision_of(game, each) for group in installed(game).values() for each in group)
    summary = part.strategies[max(part.strategies, key=answered.__getitem__)].summary

    def value(found: re.Match[str]) -> str:
        return part.value_name(rules, found[1]) if found[1] in part.parameters else found[1]

    others = ", ".join(
        part.setting_in_words(rules, name) for name in part.settings if f"`{name}`" not in summary
    )
    line = re.sub(r"`([^`]+)`", value, summary)
    return f"{line} Here: {others}." if line and others else line


def what_they_do(scenarios: Iterable[Scenario], of_banks: bool = False) -> list[Block]:
    """A line for each strategy that these scenarios name. Those that differ in settings alone share one."""
    parts: dict[str, list[tuple[Scenario, Part]]] = {}
    for each in scenarios:
        text = each.player.bank if of_banks else each.player.text
        for part in each.player.parts:
            is_bank = bool(each.game.house and set(part.strategies) == {each.game.house.decision})
            if (part.is_bank or is_bank) == of_banks and (part.text in text or part.player == text):
                parts.setdefault(part.source, []).append((each, part))
    lines = []
    for (scenario, part), *others in parts.values():
        is_alone = all(other.settings == part.settings for _, other in others)
        name = (replace(part, settings={}) if is_alone else part).name(scenario.rules)
        lines.append([name, _what_it_does(scenario.game, scenario.rules, part)])
    lines = [line for line in lines if line[1]]
    return [Listing(["Banker" if of_banks else "Strategy", "What it does"], lines)] if lines else []


def what_differs(scenarios: Sequence[Scenario]) -> list[Block]:
    """Those lines for the players, and for the banks, where a study has several."""
    return [
        *(what_they_do(scenarios) if len({each.player.text for each in scenarios}) > 1 else []),
        *(what_they_do(scenarios, True) if len({each.player.bank for each in scenarios}) > 1 else []),
    ]
