"""All that is known of earlier releases: how they wrote a checkpoint, and which figures they got wrong.

It names games as text, and imports none. Every other stored file still has its first format.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.compiler.dependencies import fingerprint
from cardsim.engine.checkpoint.file import refusal
from cardsim.engine.checkpoint.identity import (
    Identity,
    code_of_game,
    code_of_part,
    has_passed_functions,
    in_words,
    parts_of,
    plug_in_of,
    unlike_outlines,
)
from cardsim.engine.checkpoint.layout import layout_of
from cardsim.engine.planning.study import Study
from cardsim.engine.sources import Files, digest, files_of
from cardsim.model.game import Game
from cardsim.model.measure import first_cells
from cardsim.model.player import Player
from cardsim.model.scenario import Scenario

Saved = dict[str, Any]  # the fields of a checkpoint

# Formats 1 and 2 kept hashes in place of words, so they are recognised by hashing today's study as their
# releases would have. Whatever a game has gained since then must be listed here, to be left out.
_LATER_KEYS = {  # with the release that added each
    "pontoon": dict.fromkeys(["stake-first", "banker-bust-pays", "removed"], "0.2")
    | dict.fromkeys(["min-stake", "max-kitty"], "0.3"),
    "black-maria": dict.fromkeys(["jack", "no-tricks", "match-to"], "0.2"),
    "brag": dict.fromkeys(["opening-stake", "blind", "see-with", "tied-see", "best-prial"], "0.2")
    | {"dealer-chooses": "0.3"},
    "knock-out-whist": {"dogs-life": "0.2"},
    "spanish-21": {"doubled-ace": "0.3"},
}
# These are hashed only where they arise.
_LATER_DECISIONS = {"pontoon": ["kitty"], "brag": ["look", "open"], "knock-out-whist": ["dog"]}
_LATER_DEFAULTS = {("count", "estimate", "exact")}  # by strategy and parameter

# Format 1 did not list a league's members. In the other games they are still the same.
_FIRST_LEAGUES = {
    "pontoon": "optimal threshold mimic book random flat hi-lo odds no-shoot",
    "black-maria": "danger+counter high-cards high-hearts random top-spades void-suit duck lowest",
    "pelmanism": "crafty:fight=yes perfect random none recent fading crafty",
}
_NO_CARD = -1


class Upgraded(NamedTuple):
    """A checkpoint in today's format."""

    saved: Saved
    played: Study  # what its figures are really of
    mistake: str = ""  # what its release got wrong in this study. A replay could miss a fault that is rare


class _Misplay(NamedTuple):
    """Before release 0.3, rules that had these settings were played with others in their place."""

    settings: Mapping[str, str]
    played_as: Mapping[str, str]
    mistake: str
    saved_the_right_rules: bool

    def as_played(self, study: Study) -> Study:
        scenarios = []
        for each in study.scenarios:
            own = each.rules.settings()
            applies = all(str(own.get(key)) == value for key, value in self.settings.items())
            scenarios.append(replace(each, rules=each.rules.changed(self.played_as)) if applies else each)
        return replace(study, scenarios=tuple(scenarios))


_MISPLAYS = (
    _Misplay(
        {"hole-card": "original-bets"},
        {"hole-card": "peek"},
        "played original bets only (OBO) as if the dealer peeked",
        saved_the_right_rules=True,
    ),
    _Misplay(
        {"banker-bust-pays": "first-stake", "twenty-one-pays": "2"},
        {"banker-bust-pays": "whole-stake"},
        "paid a bust bank's debts on the whole stake in the family game, and not on the first",
        saved_the_right_rules=False,  # the preset had the wrong key
    ),
)


def _is_before(version: str, release: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(number) for number in text.split(".")[:2]]

    return numbers(version) < numbers(release)


def _name(game: Game[Any]) -> str:
    """A built-in game's name. A user's game of the same name shares none of its history."""
    return game.name if game.is_ours else ""


def _rules_hash(study: Study, version: str, measured: Study) -> str:
    later = _LATER_KEYS.get(_name(study.game), {})
    unknown = [key for key, release in later.items() if _is_before(version, release)]
    settings = [
        {key: value for key, value in each.rules.settings().items() if key not in unknown}
        for each in study.scenarios
    ]
    cells = [first_cells(study.game.measures(each.rules)) for each in measured.scenarios]
    return digest(list(zip(settings, cells, strict=True)))


def _choices(scenario: Scenario, player: Player) -> list[Any]:
    game = scenario.game
    later = _LATER_DECISIONS.get(_name(game), [])
    left_out = [each for each in game.decisions if each.name in later and not each.when(scenario.rules)]
    if game.house and player.bank == game.house.default:  # at first the bank had no choices
        left_out.append(game.house.decision)
    said = [in_words(answer) for decision, answer in player.answers.items() if decision not in left_out]
    return [
        [name, {k: v for k, v in own.items() if (name, k, v) not in _LATER_DEFAULTS}] for name, own in said
    ]


def _strategies_hash(study: Study) -> str:
    return digest([_choices(each, player) for each in study.scenarios for player in each.players])


def _opening(scenario: Scenario) -> tuple[int, ...]:
    game, opening, (decision, move) = scenario.game, scenario.opening, scenario.first_move
    if not opening:
        return ()
    if _name(game) != "knock-out-whist":
        return opening.pinned, move, *opening.known
    turned = opening.known[0] if opening.known else _NO_CARD
    if game.decisions[decision].name == "trumps":
        return opening.pinned, turned, move, _NO_CARD
    return opening.pinned, turned, _NO_CARD, move


def _seating_hash(study: Study) -> str:
    return digest([[(each.seat, _opening(each)) for each in study.scenarios], study.pools])


def _game_hash(study: Study) -> str:
    game = study.game
    if game.is_ours:
        return ""
    rule_sets = dict.fromkeys(each.rules for each in study.scenarios)
    declared = [(game.pack(rules), game.result(rules), game.measures(rules)) for rules in rule_sets]
    return digest([code_of_game(game), declared])


def _code_hash(study: Study, shared_helpers: bool = False) -> str:
    """In release 0.1, plug-ins shared whichever helper of a name came first."""
    first_of_each_name: Files = {}
    hashes = []
    for part in parts_of(study):
        code = code_of_part(part)
        if shared_helpers and plug_in_of(part):
            files, _ = code
            for helper in list(files)[1:]:
                files[helper] = first_of_each_name.setdefault(helper, files[helper])
        hashes.append(digest(code))
    return digest(list(dict.fromkeys(hashes)))


def _split_hash(study: Study) -> str | None:
    by = study.scenarios[0].by
    if by is None:
        return None
    return digest([by.decision, files_of(by.path) if by.path else fingerprint(by.function), by.name])


def _misplay(study: Study, version: str, saved_rules: str) -> _Misplay | None:
    """The way in which that release played other rules than these, if it did."""
    if not (_is_before(version, "0.3") and study.game.is_ours):
        return None
    for each in _MISPLAYS:
        played = each.as_played(study)
        named = study if each.saved_the_right_rules else played
        applies = _rules_hash(played, version, played) != _rules_hash(study, version, study)
        if applies and _rules_hash(named, version, played) == saved_rules:
            return each
    return None


def _mistake_of_0_1(study: Study, saved_code: str) -> str:
    shares_helpers = saved_code != _code_hash(study) and saved_code == _code_hash(study, shared_helpers=True)
    if shares_helpers and not has_passed_functions(study):
        return "gave several plug-ins one's helpers"
    if _name(study.game) == "pontoon":
        for scenario in study.scenarios:
            if scenario.rules.stake_first and scenario.rules.max_stake > 1:
                return "let the punter see a card before staking, which these rules do not"
            if study.game.sittings.open_ended(scenario):
                return "cut each sitting short, which gave too much weight to early rounds"
    return ""


def _different_strategies(study: Study) -> str:
    house = study.game.house
    if house and any(each.second_bank == house.default for each in study.scenarios):
        return (
            "was saved with different strategies. If that was against the fixed banker, as a run that"
            f" named nobody was before cardsim 0.3, add --bank {house.default} to go on with it"
        )
    return "belongs to another study, with different strategies"


def upgraded(path: Path, saved: Saved, study: Study, ours: Identity) -> Upgraded:
    """A checkpoint of any format, for the study whose identity is `ours`.

    A hash of settings cannot be turned back into words. So it is refused here, unless it is this study's.
    """
    if saved["format"] > 2:
        return Upgraded(saved, study)
    old = saved["study"]
    version = old["version of cardsim"]
    if cause := next(unlike_outlines(old["game"], old["seed"], old["number of rows"], study), ""):
        raise refusal(path, cause)
    misplay = _misplay(study, version, old["rules"])
    if not misplay and old["rules"] != _rules_hash(study, version, study):
        raise refusal(path, "belongs to another study, with different rules")
    if old["strategies"] != _strategies_hash(study):
        raise refusal(path, _different_strategies(study))
    if old["seating"] != _seating_hash(study):
        raise refusal(path, "belongs to another study, with different seating")

    # A hash of code that still holds becomes today's. Any other is kept, to be found different as usual.
    hashes = dict(ours["hashes"])
    hashes["tables"] = old.get("tables", hashes["tables"])
    if old.get("game code", "") != _game_hash(study):
        hashes["game"] = old.get("game code")
    if old.get("--by") != _split_hash(study):
        hashes["by"] = old.get("--by", "none")
    is_first_format = saved["format"] == 1
    if old["code"] not in (_code_hash(study), _code_hash(study, shared_helpers=is_first_format)):
        hashes["strategies"] = old["code"]

    mistake = _mistake_of_0_1(study, old["code"]) if is_first_format else ""
    played = study
    if misplay:
        played, mistake = misplay.as_played(study), mistake or misplay.mistake
    changes = {
        "study": ours | {"version": version, "hashes": hashes},
        "measures": list(map(layout_of, played.scenarios)),
        "data": saved.get("data", []),
    }
    return Upgraded(saved | changes, played, mistake)


def league_of(saved: Saved, game: Game[Any]) -> Sequence[str]:
    """The members of the league in a checkpoint of any format. They are needed before there is a study."""
    members: Sequence[str] = saved.get("league", _FIRST_LEAGUES.get(_name(game), "").split())
    return members
