"""Figures that earlier releases got wrong. Playing the first trials again could miss a fault that is rare."""

from dataclasses import replace
from typing import Any

from cardsim.engine.checkpoint.identity import VERSION, rules_of
from cardsim.engine.planning.registry import is_built_in
from cardsim.engine.planning.study import Study
from cardsim.model.scenario import Scenario
from cardsim.version import release


def _is_family_pontoon(scenario: Scenario) -> bool:
    settings = scenario.rules.settings()
    return settings.get("banker-bust-pays") == "first-stake" and str(settings["twenty-one-pays"]) == "2"


def _with_the_old_family_rule(study: Study) -> Study:
    old = {"banker-bust-pays": "whole-stake"}
    scenarios = [
        replace(each, rules=each.rules.changed(old)) if _is_family_pontoon(each) else each
        for each in study.scenarios
    ]
    return replace(study, scenarios=tuple(scenarios))


def correction(study: Study, theirs: dict[str, Any]) -> str:
    """What the release that saved this identity got wrong in this study, if anything."""
    version = theirs[VERSION]
    if release(version) >= release("0.3") or not is_built_in(study.game):
        return ""
    is_obo = any(each.rules.settings().get("hole-card") == "original-bets" for each in study.scenarios)
    if is_obo and theirs["rules"] == rules_of(study, version):
        return "played original bets only (OBO) as if the dealer peeked"
    is_family = any(map(_is_family_pontoon, study.scenarios))
    if is_family and theirs["rules"] == rules_of(_with_the_old_family_rule(study), version):
        return "paid a bust bank's debts on the whole stake in the family game, and not on the first"
    return ""
