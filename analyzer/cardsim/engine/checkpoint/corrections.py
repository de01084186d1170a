"""Figures that earlier releases got wrong. Playing the first trials again could miss a fault that is rare."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from cardsim.engine.checkpoint.identity import VERSION, rules_of
from cardsim.engine.planning.registry import is_built_in
from cardsim.engine.planning.study import Study
from cardsim.version import release


class Correction(NamedTuple):
    """Before release 0.3, rules that had these settings were played with others in their place."""

    settings: Mapping[str, str]
    played_as: Mapping[str, str]
    cause: str

    def as_played(self, study: Study) -> Study:
        """The study that was really played."""
        scenarios = list(study.scenarios)
        for place, each in enumerate(scenarios):
            own = each.rules.settings()
            if all(str(own.get(key)) == value for key, value in self.settings.items()):
                scenarios[place] = replace(each, rules=each.rules.changed(self.played_as))
        return replace(study, scenarios=tuple(scenarios))


_OBO = Correction(
    {"hole-card": "original-bets"},
    {"hole-card": "peek"},
    "played original bets only (OBO) as if the dealer peeked",
)
_FAMILY = Correction(
    {"banker-bust-pays": "first-stake", "twenty-one-pays": "2"},
    {"banker-bust-pays": "whole-stake"},
    "paid a bust bank's debts on the whole stake in the family game, and not on the first",
)


def correction(study: Study, theirs: dict[str, Any]) -> tuple[str, Study]:
    """What the release that saved this identity got wrong in this study, if anything, and what it played."""
    version = theirs[VERSION]
    if release(version) < release("0.3") and is_built_in(study.game):
        for each in _OBO, _FAMILY:
            played = each.as_played(study)
            # The family preset had the wrong key. OBO had the right one, with the wrong outcomes.
            saved_as = rules_of(study if each is _OBO else played, version, measured=played)
            if rules_of(played, version) != rules_of(study, version) and saved_as == theirs["rules"]:
                return each.cause, played
    return "", study
