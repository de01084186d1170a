"""From presets, rules files and settings to the sets of rules that a study plays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from cardsim.engine.planning.options import Options
from cardsim.errors import CardsimError, ForbiddenError, caution
from cardsim.inputs.files import read_toml
from cardsim.inputs.sweep import check_size, sweep
from cardsim.inputs.values import dashed, split_settings
from cardsim.inputs.workspace import located
from cardsim.model.game import Game
from cardsim.model.rules import Rules


@dataclass(frozen=True)
class Variant:
    """One set of rules, and what sets it apart."""

    label: str
    rules: Any
    varied: Mapping[str, str] = field(default_factory=dict)
    ranged: bool = False  # it came from a range, so may be skipped
    named: frozenset[str] = frozenset()  # the keys that the user set, even to the preset's own values


class Skips:
    """The values of ranges that the rules forbid."""

    def __init__(self) -> None:
        self._skipped: dict[str, ForbiddenError] = {}

    def add(self, label: str, error: ForbiddenError, ranged: bool) -> None:
        """Skip a range's value. A value that was asked for by name is refused instead."""
        if not ranged:
            raise error
        self._skipped[label] = error

    def report(self, kept: Sequence[object]) -> None:
        """Say what was skipped, or refuse a study with nothing left in it."""
        if not self._skipped:
            return
        labels, first = list(self._skipped), next(iter(self._skipped.values()))
        if not kept:
            raise first
        named = "; ".join(labels[:5]) + (f" and {len(labels) - 5} more" if len(labels) > 5 else "")
        caution(f"Skipped {named}. {first}")


def _from_table(game: Game[Any], table: Mapping[str, Any], defaults: Mapping[str, Any]) -> Rules:
    settings = {dashed(str(key)): value for key, value in table.items()}
    preset = settings.pop("preset", None)
    rules: Rules = game.preset(None if preset is None else str(preset)).changed({**defaults, **settings})
    return rules


def _keys(table: Mapping[str, Any]) -> frozenset[str]:
    return frozenset(dashed(str(key)) for key in table)


def _is_preset(game: Game[Any], source: Any) -> bool:
    """A preset's name may look like anything else, as `pays-1.5` and `6/5` look like files."""
    return isinstance(source, str) and dashed(source) in game.presets


def _is_file(source: Any) -> bool:
    return isinstance(source, Path) or any(sign in source for sign in "./\\")


def _meant_by(game: Game[Any], title: str, settings: Mapping[str, Any]) -> str | None:
    """The setting that the title of a rules file may be meant as, unless the file has that setting anyway."""
    words = "-" + "-".join(re.findall(r"\w+", dashed(title))) + "-"
    if presets := [name for name in game.presets if f"-{name}-" in words]:
        preset = max(presets, key=len)
        if "preset" not in settings and preset != next(iter(game.presets)):
            return f'preset = "{preset}"'
    keys = [key for key in game.rules.declared() if f"-{key}-" in words]
    with suppress(CardsimError):
        keys += game.shorthand(title) or ()
    return next((f"{key} = VALUE" for key in keys if key not in settings), None)


def read_rules(game: Game[Any], source: Any, defaults: Mapping[str, Any]) -> Variant:
    """The rules that a preset, a rules file or a mapping of keys gives."""
    if isinstance(source, Mapping):
        label = ",".join(f"{key}={value}" for key, value in source.items())
        return Variant(label, _from_table(game, source, defaults), named=_keys(source))
    if isinstance(source, str) and not _is_preset(game, source) and (keys := game.shorthand(source)):
        return Variant(" ".join(source.upper().replace(",", " ").split()), _from_table(game, keys, defaults))
    if _is_preset(game, source) or not _is_file(source):
        return Variant(dashed(source), _from_table(game, {"preset": source or "''"}, defaults))
    names = list(dict.fromkeys(["preset", *game.rules.declared(), "removed"]))
    table = read_toml(located(source), names, partial(_meant_by, game))
    try:
        return Variant(str(source), _from_table(game, table, defaults), named=_keys(table))
    except CardsimError as error:
        raise CardsimError(f"{source}: {error}") from None


def _sources(game: Game[Any], given: Sequence[Any]) -> Iterator[Any]:
    for source in given:
        if isinstance(source, Mapping | Path):
            yield source
        else:
            text = str(source)
            is_one = _is_preset(game, text) or _is_settings(game, text) or game.shorthand(text)
            yield from [text] if is_one else text.split(",")


def _is_settings(game: Game[Any], source: Any) -> bool:
    if not isinstance(source, str) or _is_preset(game, source):
        return False
    return "=" in source and not source.lower().endswith(".toml")


def _changed(
    base: Variant, settings: Mapping[str, str], named: Sequence[str], skips: Skips
) -> Iterator[Variant]:
    """A variant with each combination of settings. Its label has the keys that vary, and those `named`."""
    for chosen, varied, ranged in sweep(settings):
        shown = {key: value for key, value in chosen.items() if key in varied or key in named}
        label = ",".join(filter(None, [base.label, *(f"{key}={value}" for key, value in shown.items())]))
        try:
            rules = base.rules.changed(chosen)
            yield Variant(label, rules, {**base.varied, **shown}, ranged, base.named | _keys(chosen))
        except ForbiddenError as error:
            skips.add(label, error, ranged)


def read_variants(
    game: Game[Any], options: Options, defaults: Mapping[str, Any] | None = None
) -> list[Variant]:
    """Every set of rules that the options ask for. `key=value` among them changes the first.

    `defaults` lie over the presets, and under whatever the user has set.
    """
    sources = list(_sources(game, options.rules)) or [next(iter(game.presets))]
    first = read_rules(game, {} if _is_settings(game, sources[0]) else sources[0], defaults or {}).rules
    first_settings = split_settings(sources[0]) if _is_settings(game, sources[0]) else {}
    variants: list[Variant] = []
    skips = Skips()
    for source in sources:
        if _is_settings(game, source):
            own = split_settings(source)
            variants += _changed(
                Variant("", first), {**options.set, **first_settings, **own}, list(own), skips
            )
        else:
            base = read_rules(game, source, defaults or {})
            base = (
                replace(base, varied={"rules": base.label}) if len(sources) > 1 else replace(base, label="")
            )
            variants += _changed(base, options.set, (), skips)
        check_size(len(variants))
    skips.report(variants)
    return variants


def one_variant(game: Game[Any], options: Options, purpose: str) -> Variant:
    """The rules of something that cannot have several sets."""
    variant, *others = read_variants(game, options)
    if others:
        raise CardsimError(
            f"{purpose} takes one set of rules, not {len(others) + 1}. Use compare for several."
        )
    return variant


def afresh(game: Game[Any], rules: Any, command: str) -> Any:
    """The rules with a shuffle for every deal, for a command that follows no pack from one to the next.

    Such a command solves the game, so it is refused where our solver needs the cards that are removed.
    """
    game.need_whole_pack(rules, command)
    if game.cut(rules):
        caution(f"{command} takes each {game.unit} from a fresh pack, as if penetration were 0.")
    return game.afresh(rules)
