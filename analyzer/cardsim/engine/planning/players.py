"""From strategy text, such as `high-cards+duck` or `threshold:stick=15..19`, to players."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cardsim.compiler.dependencies import is_users
from cardsim.engine.planning import plugins
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import WORKBOOKS
from cardsim.inputs.sweep import sweep
from cardsim.inputs.values import dashed, split_settings
from cardsim.inputs.workspace import located
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.player import Part, Player
from cardsim.model.rules import Rules
from cardsim.model.strategy import Strategy, strategy_of


@dataclass(frozen=True)
class Joined:
    """Strategies that make one player, as `cardsim.player` gives them. They are read once there is a game."""

    pieces: "tuple[StrategyLike, ...]"
    name: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)
    decision: str = ""  # what a function without an annotation answers, if not the game's first

    def __str__(self) -> str:
        return self.name or "+".join(strategy_of(p).label if callable(p) else str(p) for p in self.pieces)


StrategyLike = str | Path | Callable[..., Any] | Joined

_JOIN = re.compile(r"\+(?!\d|\.\d)")
_PYTHON_FILE = re.compile(r"(?P<path>.+\.py)(?::(?P<name>[\w-]+)(?=:|$))?(?::(?P<settings>.*))?", re.I | re.S)
_PLAIN = (".csv", ".tsv", ".txt")
CHART_SUFFIXES = (*_PLAIN, ".md", ".json", *WORKBOOKS)


def decision_of(game: Game[Any], strategy: Strategy) -> Decision:
    """The decision that a strategy answers, by the annotation of its first argument."""
    for decision in game.decisions:
        is_a_copy = is_users(decision.view) and decision.takes(strategy.view)
        if strategy.view is decision.view or is_a_copy:
            return decision
    if not game.decisions:
        raise CardsimError(f"{game.title} has no decisions, so it takes no strategy.")
    if strategy.view is inspect.Parameter.empty:
        return game.decisions[0]
    views = " or ".join(decision.view.__name__ for decision in game.decisions)
    home = game.file.name if game.file else game.decisions[0].view.__module__
    home = home if not game.is_ours else f"cardsim.games.{game.name.replace('-', '_')}"
    raise CardsimError(
        f"Strategy '{strategy.name}' is not for {game.title}: its first argument must be annotated {views},"
        f" from {home}."
    )


def read_chart(game: Game[Any], path: Path) -> list[Strategy]:
    """The strategies that play a chart: by the game's own reader, or as `solve` saves them for any game."""
    from cardsim.engine.charts import files

    return game.chart_reader(path) if game.chart_reader else files.read(game, path)


def _locate(game: Game[Any], text: str) -> tuple[str, Sequence[Strategy], str | None, Path | None]:
    """A part's source, its functions, the text of its settings, and its file."""
    if match := _PYTHON_FILE.fullmatch(text):
        path = located(match["path"])
        source = ":".join(filter(None, [match["path"], match["name"]]))
        return source, plugins.from_file(path, match["name"]), match["settings"], path
    name, _, settings = text.partition(":")
    installed = plugins.installed(game)
    if dashed(name.partition("@")[0]) in installed:
        return dashed(name), installed[dashed(name.partition("@")[0])], settings, None
    if text.lower().endswith(CHART_SUFFIXES) or (text and _is_folder(text)):
        return text, read_chart(game, located(text)), None, located(text)
    if re.search(r"\.[a-z]\w{1,6}$", text, re.I) and ":" not in text[2:]:
        raise CardsimError(
            f"Cannot play {text[:200]}: a strategy is a name, a .py file, or a chart in one of these kinds of"
            f" file: {', '.join(CHART_SUFFIXES)}."
        )
    raise unknown(f"{game.name} strategy", name, installed)


def charts_in(folder: Path) -> list[Path]:
    """The files that make a folder's chart: those in plain text, if it has enough. None is hidden."""
    try:
        files = [each for each in sorted(folder.iterdir()) if each.name[0] not in ".~"]
    except OSError as error:
        raise CardsimError(f"Cannot read {folder}: {error.strerror}.") from None
    plain, others = (
        [each for each in files if each.suffix.lower() in kinds] for kinds in (_PLAIN, CHART_SUFFIXES)
    )
    return plain if len(plain) >= 3 else others


def _is_folder(text: str) -> bool:
    try:
        return located(text).is_dir()
    except OSError:
        return False


def _read_part(game: Game[Any], text: str, for_bank: bool = False) -> Part:
    source, strategies, settings, path = _locate(game, text.strip())
    by_decision = {decision_of(game, strategy): strategy for strategy in strategies}
    if path is None and "@" in source:
        name, _, only = source.partition("@")
        named = {decision.name: decision for decision in by_decision}
        if only not in named:
            raise CardsimError(f"Strategy '{name}' answers {' and '.join(named)}, not '{only[:40]}'.")
        source, by_decision = source if len(named) > 1 else name, {named[only]: by_decision[named[only]]}
    elif path is None and game.house and len(by_decision) > 1:
        # A name such as `random` has an answer for the bank too, which only --bank asks for.
        by_decision = {k: v for k, v in by_decision.items() if (k is game.house.decision) == for_bank}
    part = Part(source, by_decision, split_settings(settings) if settings else {}, path)
    for name in part.settings:
        if name not in part.parameters:
            raise unknown(f"parameter of {source}", name, part.parameters)
    return part


def part_of(game: Game[Any], source: str, strategies: Sequence[Strategy]) -> Part:
    """The part that is made of these functions."""
    return Part(source, {decision_of(game, strategy): strategy for strategy in strategies})


def _for_decision(game: Game[Any], part: Part, name: str) -> Part:
    """A function as the answer to the decision that its option names."""
    decision = next(each for each in game.decisions if each.name == name)
    first = next(iter(part.strategies.values()))
    if decision not in part.strategies and first.view is not inspect.Parameter.empty:
        raise CardsimError(
            f"'{part.source}' does not answer '{name}': annotate its first argument {decision.view.__name__}."
        )
    return replace(part, strategies={decision: part.strategies.get(decision, first)})


def _joined_parts(game: Game[Any], joined: Joined) -> tuple[Part, ...]:
    """Each setting goes to every part that has such a parameter."""
    parts = [part for piece in joined.pieces for part in read_parts(game, piece)]
    parts = [_for_decision(game, part, joined.decision) for part in parts] if joined.decision else parts
    known = dict.fromkeys(name for part in parts for name in part.parameters)
    for name in joined.settings.keys() - known:
        raise unknown(f"parameter of {joined}", name, known)
    return tuple(
        replace(
            part,
            settings={**part.settings, **{k: v for k, v in joined.settings.items() if k in part.parameters}},
            player=joined.name or part.player,
        )
        for part in parts
    )


def _is_one_path(text: str) -> bool:
    """Whether every + in this is in the name of a file or folder that exists."""
    for name in [text, *re.split("[=:,]", text)]:
        for path in name.strip(), name.rpartition("/")[0]:
            if path.count("+") == text.count("+") and os.path.lexists(located(path)):
                return True
    return False


def _split_parts(game: Game[Any], text: str) -> Iterator[str]:
    """The text between each + that joins strategies. One in a path, as in a+b/chart.csv, does not."""
    pieces = _JOIN.split(text)
    if all(dashed(piece) in plugins.installed(game) for piece in pieces):
        yield from pieces
        return
    while pieces:
        size = next((n for n in range(len(pieces), 1, -1) if _is_one_path("+".join(pieces[:n]))), 1)
        yield "+".join(pieces[:size])
        del pieces[:size]


def read_parts(game: Game[Any], strategy: StrategyLike) -> tuple[Part, ...]:
    """The parts of a strategy, given as text, as a function or as `cardsim.player` joined them."""
    if isinstance(strategy, Joined):
        return _joined_parts(game, strategy)
    if callable(strategy):
        marked = strategy_of(strategy)
        return (part_of(game, marked.label, [marked]),)
    if isinstance(strategy, Path):
        return (_read_part(game, str(strategy)),)
    return tuple(_read_part(game, text) for text in _split_parts(game, str(strategy)))


def as_bank(game: Game[Any], part: Part) -> Part:
    """A part as `--bank` takes it: only its answer for the bank."""
    assert game.house
    decision = game.house.decision
    if decision not in part.strategies:
        installed = plugins.installed(game).items()
        names = [name for name, group in installed if any(each.view is decision.view for each in group)]
        raise CardsimError(
            f"'{part.source}' does not play the bank. --bank takes {', '.join(names)}, a banker's chart, or a"
            f" function whose first argument is annotated {decision.view.__name__}."
        )
    return replace(part, strategies={decision: part.strategies[decision]}, is_bank=True)


def read_bank(game: Game[Any], bank: StrategyLike) -> Part:
    """The part that `--bank` names. A function without an annotation is taken to be for the bank."""
    assert game.house
    is_text = isinstance(bank, str | Path)
    part = _read_part(game, str(bank), for_bank=True) if is_text else read_parts(game, bank)[0]
    first = next(iter(part.strategies.values()), None)
    if len(part.strategies) == 1 and first and first.view is inspect.Parameter.empty:
        part = replace(part, strategies={game.house.decision: first})
    return as_bank(game, part)


def text_of(parts: Sequence[Part]) -> str:
    """The parts as `--strategy` would have them, or else by the name that they were given together."""
    own = [part for part in parts if not part.is_bank]
    if own and own[0].player and all(part.player == own[0].player for part in own):
        settings = {name: value for part in own for name, value in part.settings.items()}
        return Part(own[0].player, {}, settings).text
    return "+".join(part.text for part in own)


def expand(parts: Sequence[Part]) -> Iterator[tuple[tuple[Part, ...], dict[str, str], bool]]:
    """Each combination of the parts' ranges and lists, the values that vary, and whether any is a range's."""
    settings = {(i, name): text for i, part in enumerate(parts) for name, text in part.settings.items()}
    for chosen, varied, ranged in sweep(settings):
        fixed = (
            replace(part, settings={k: chosen[i, k] for k in part.settings}) for i, part in enumerate(parts)
        )
        yield tuple(fixed), {name: value for (_, name), value in varied.items()}, ranged


def _answering(parts: Sequence[Part], decision: Decision) -> Part | None:
    """The part that answers a decision. One that answers several takes only those that are left."""

    def breadth(part: Part) -> int:
        return 0 if part.is_bank else len(part.strategies)

    able = sorted((part for part in parts if decision in part.strategies), key=breadth)
    if len(able) > 1 and breadth(able[0]) == breadth(able[1]):
        raise CardsimError(
            f"'{able[0].source}' and '{able[1].source}' both answer '{decision.name}'."
            " Repeat --strategy to compare them."
        )
    return able[0] if able else None


def _default_part(game: Game[Any], decision: Decision) -> Part:
    """What answers a decision that a strategy leaves out: the game's default or, failing that, chance."""
    if game.house and decision is game.house.decision:
        return _read_part(game, game.house.default)
    part = _answering(read_parts(game, game.default_strategy), decision) or _answering(
        read_parts(game, "random"), decision
    )
    if part is None:
        raise CardsimError(f"No default strategy of {game.title} answers '{decision.name}'.")
    return part


def assemble(game: Game[Any], parts: Sequence[Part]) -> Player:
    """The player made of these parts, whose settings are single values, and of the game's defaults."""
    answers = {}
    for decision in game.decisions:
        part = _answering(parts, decision)
        answers[decision] = (part or _default_part(game, decision)).answer(decision)
        if answers[decision].strategy.defers:
            fallback = _default_part(game, decision).answer(decision)
            answers[decision] = replace(answers[decision], fallback=fallback)
    functions = tuple(answer.strategy.function for answer in answers.values())
    banker = _answering(parts, game.house.decision) if game.house else None
    bank = banker.text if banker else game.house.default if game.house else ""
    return Player(text_of(parts), tuple(parts), answers, functions, bank)


def with_bank(game: Game[Any], player: Player, other: Player) -> Player:
    """One player's strategy, with what another plays as the bank."""
    banker = _answering(other.parts, game.house.decision) if game.house else None
    own = [part for part in player.parts if not part.is_bank]
    return assemble(game, [*own, as_bank(game, banker)]) if banker else player


def read_player(game: Game[Any], strategy: StrategyLike, bank: StrategyLike | None = None) -> Player:
    """The one player that a strategy names, perhaps with a bank."""
    given = (*read_parts(game, strategy), *([] if bank is None else [read_bank(game, bank)]))
    (parts, _, _), *others = expand(given)
    if others:
        named = "+".join(part.text for part in given)
        raise CardsimError(f"'{named}' names several strategies, where only one can be used.")
    return assemble(game, parts)


def check_player(game: Game[Any], player: Player, rules: Rules) -> None:
    """Refuse a player that these rules forbid."""
    for decision in game.asked(rules):
        strategy = player.answers[decision].strategy
        if strategy.is_solved or strategy.rooms:
            game.need_whole_pack(rules, f"The strategy {strategy.name}")
        player.answers[decision].check(rules)
