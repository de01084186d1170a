"""What there is to play: the games, a game's rules, and its strategies."""

from collections.abc import Sequence
from typing import Any

from cardsim.engine.planning.registry import find_game, summaries
from cardsim.inputs.values import spell
from cardsim.model.blocks import Block, Listing, Text
from cardsim.results.output import Output
from cardsim.results.wording import rules_in_words


class Catalogue(Output):
    """A list to read, and the same as data."""

    def __init__(self, game: str | None, blocks: Sequence[Block], records: list[dict[str, Any]]) -> None:
        self._game = game
        self._content = blocks
        self._rows = records

    def title(self) -> str:
        return self._game or "Games"

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        return self._content

    def _records(self) -> list[dict[str, Any]]:
        return self._rows

    def _fields(self) -> dict[str, Any]:
        return {"game": self._game, "seed": None}


def games() -> Catalogue:
    """Every game, in a line each."""
    blocks: list[Block] = [
        Listing(["Game", "What it is"], list(summaries().items())),
        Text("See one with: cardsim rules GAME"),
    ]
    return Catalogue(None, blocks, [{"game": name, "summary": text} for name, text in summaries().items()])


def rules_of(name: str, **options: Any) -> Catalogue:
    """A game's rules in words, its keys and its presets. `rules`, `set` and `players` choose the rules."""
    game = find_game(name)
    rules = game.preset()
    if options:
        from cardsim.engine.planning.options import Options
        from cardsim.engine.planning.variants import one_variant

        rules = one_variant(game, Options.read(game, options), "cardsim rules").rules
    presets = {preset: game.preset(preset).settings() for preset in game.presets}
    (first, default), *others = presets.items()
    keys = game.rules.declared().values()
    changes = [
        [
            preset,
            ", ".join(f"{key}={spell(value)}" for key, value in settings.items() if value != default[key]),
        ]
        for preset, settings in others
    ]
    values = rules.settings()
    blocks: list[Block] = [
        *(Text(sentence) for sentence in rules_in_words(game, rules)),
        Listing(
            ["Key", "Default" if values == default else "Value", "Takes", "Meaning"],
            [[key.name, spell(values[key.name]), key.values, key.meaning] for key in keys],
            "Change any of these with --set KEY=VALUE",
        ),
        Listing(
            ["Preset", "Differs in"],
            [[first, "nothing: it is the default"], *changes],
            "Choose one with --rules",
        ),
    ]
    records = [
        {
            "key": key.name,
            "values": key.values,
            "meaning": key.meaning,
            **{p: presets[p][key.name] for p in presets},
        }
        for key in keys
    ]
    return Catalogue(game.name, blocks, records)


def strategies_of(name: str) -> Catalogue:
    """A game's strategies and their parameters, decision by decision."""
    from cardsim.engine.planning.players import decision_of
    from cardsim.engine.planning.plugins import installed

    game = find_game(name)
    blocks: list[Block] = []
    records: list[dict[str, Any]] = []
    for decision in game.decisions:
        answering = [
            each
            for group in installed(game).values()
            for each in group
            if decision_of(game, each) is decision
        ]
        rows = []
        for each in answering:
            defaults = {key: spell(parameter.default) for key, parameter in each.parameters.items()}
            ranges = (
                f"{key}={defaults[key]} ({parameter.values})" for key, parameter in each.parameters.items()
            )
            rows.append([each.name, each.described, "; ".join(ranges)])
            records.append(
                {
                    "strategy": each.name,
                    "decision": decision.name,
                    "summary": each.summary,
                    "parameters": defaults,
                }
            )
        blocks.append(
            Listing(
                ["Strategy", "What it does", "Parameters"],
                rows,
                f"{decision.name}: {decision.question}".removesuffix(": "),
            )
        )
    blocks.append(
        Text(
            f"The default is {game.default_strategy}. Set parameters as name:key=value,"
            " and join answers to different decisions with +."
        )
    )
    return Catalogue(game.name, blocks, records)
