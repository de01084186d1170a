"""`cardsim report`: one page about one game under one set of rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardsim.commands.report import changes, common, design, edge, effects, evening, seats, sheet
from cardsim.commands.report.draft import Draft, Section
from cardsim.commands.report.strongest import affordable, searches, strongest
from cardsim.commands.running import Interrupted, keeping_cautions
from cardsim.engine.evenings import MOST_ROUNDS
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import Study, plan, read_scenarios
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import dashed, parse_count
from cardsim.model.blocks import Block, Chart, Heading, Text
from cardsim.model.game import Game, GameLike
from cardsim.present.progress import progress_bar
from cardsim.results.command_line import command_line
from cardsim.results.output import Output
from cardsim.results.summary import setting

BANKROLL = 50  # units that an evening starts with
ROUNDS = 200  # in an evening
MOST_BANKROLL = 10**9
CRIB = "crib"  # a kind of plot, as is the name of any section

AGAINST_A_BANK: tuple[Section, ...] = (
    edge.edge,
    common.rules,
    edge.chart,
    sheet.money,
    changes.rule_values,
    edge.at_a_casino,
    changes.simple_strategies,
    changes.simple_banks,
    evening.evening,
    common.method,
)
BETWEEN_PLAYERS: tuple[Section, ...] = (
    seats.result,
    seats.seats,
    common.rules,
    seats.league,
    seats.how_to_play,
    seats.breakdowns,
    common.method,
)
# What a game of the user's own gets too, after each of these sections. Our own games have their manuals.
FOR_A_DESIGNER: dict[Section, tuple[Section, ...]] = {
    edge.chart: (seats.how_to_play, design.best_reply),
    sheet.money: (sheet.volatility, effects.removals),
    seats.seats: (design.length, design.skill, design.rule_changes),
    seats.how_to_play: (design.best_reply,),
}


@dataclass(repr=False)
class Report(Output):
    """What `report` gives back. `table` has every result in it, by section."""

    _draft: Draft
    _sections: Mapping[str, Sequence[Block]]
    _abridged: bool = False
    cautions: Sequence[str] = ()
    _is_document = True

    def abridged(self) -> "Report":
        """The same report, of which a terminal is shown only the first section."""
        return replace(self, _abridged=True)

    def title(self) -> str:
        return setting([self._draft.scenario])

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        sections = list(filter(None, self._sections.values()))[: 1 if terminal and self._abridged else None]
        return [Heading(self.title()), *(block for section in sections for block in section)]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        _check_kind(kind, self._sections)
        blocks = self._sections.get(kind or "", self.blocks())
        return [block for block in blocks if isinstance(block, Chart)] or blocks

    def _records(self) -> list[dict[str, Any]]:
        return self._draft.records

    def _fields(self) -> dict[str, Any]:
        draft = self._draft
        return {
            "game": draft.game.name,
            "seed": draft.study.seed,
            "command": draft.command,
            **draft.details,
        }


def _sections(game: Game[Any], only: Any) -> tuple[Section, ...]:
    sections = AGAINST_A_BANK if game.banked else BETWEEN_PLAYERS
    if not game.is_ours:
        sections = tuple(each for first in sections for each in (first, *FOR_A_DESIGNER.get(first, ())))
    named = {dashed(each.__name__): each for each in sections}
    if only is not None and dashed(str(only)) not in named:
        raise unknown("section", str(only), named)
    return sections if only is None else (named[dashed(str(only))],)


def _check_kind(kind: str | None, sections: Collection[str]) -> None:
    if kind and kind not in (CRIB, *sections):
        raise unknown("plot for this report:", kind, [CRIB, *sections])


def check_plot(game: Game[Any], kind: str | None, only: Any) -> None:
    """Refuse a kind of plot before the report is made."""
    _check_kind(kind, [dashed(each.__name__) for each in _sections(game, only)])


def _write(draft: Draft, sections: tuple[Section, ...]) -> Report:
    written: dict[str, list[Block]] = {}
    try:
        with progress_bar(draft.options.progress) as update:
            draft.on_progress = lambda share: update((len(written) + share) / len(sections))
            for section in sections:
                written[dashed(section.__name__)] = list(section(draft))
    except KeyboardInterrupt:
        if not any(written.values()):
            raise
        written["partial"] = [Text("PARTIAL REPORT: it was stopped here.", aside=True)]
        raise Interrupted(Report(draft, written)) from None
    finally:
        draft.on_progress = lambda share: None  # a report must not keep its progress bar
    return Report(draft, written)


def _evening_option(game: Game[Any], name: str, value: Any, default: int, most: int) -> int:
    if value is None:
        return default
    if not game.banked:
        raise CardsimError(
            f"{game.title} is not played against a bank, so its report has no use for --{name}."
        )
    if (count := parse_count(value, f"--{name}")) > most:
        raise CardsimError(f"--{name} cannot be {value}: the most is {most:,}.")
    return count


def _with_strongest_play(game: Game[Any], given: Options) -> Options:
    """The options, with that in the seats which they leave open."""
    for name in ("exact", "show", "trials", "checkpoint"):
        if getattr(given, name):
            raise CardsimError(f"A report has no use for --{name}.")
    scenario, *others = read_scenarios(game, given, teaches=True)
    if others:
        raise CardsimError("A report is about one strategy under one set of rules. Use compare for several.")
    game.need_whole_pack(scenario.rules, "A report")
    is_named = given.strategy if game.banked else given.against
    if is_named or (best := strongest(game, scenario.rules)) == game.default_strategy:
        return given
    return replace(given, strategy=given.strategy or (best,), against=None if game.banked else best)


def _main_study(game: Game[Any], given: Options) -> Study:
    (scenario,) = read_scenarios(game, given, teaches=True)
    study = plan([scenario], given)
    return (
        replace(study, n=min(study.n, affordable(scenario)), precision=None) if searches(scenario) else study
    )


@keeping_cautions
def reporting(
    game: GameLike, bankroll: Any = None, rounds: Any = None, only: Any = None, **options: Any
) -> Callable[[], Report]:
    """Check what a report is asked, and give the function that makes it."""
    played = find_game(game)
    given = Options.read(played, options)
    command = command_line(
        "report",
        played.typed_as,
        **options | {"bankroll": bankroll, "rounds": rounds, "only": only, "seed": given.seed},
    )
    evenings = (
        _evening_option(played, "bankroll", bankroll, BANKROLL, MOST_BANKROLL),
        _evening_option(played, "rounds", rounds, ROUNDS, MOST_ROUNDS),
    )
    sections, given = _sections(played, only), _with_strongest_play(played, given)
    draft = Draft(_main_study(played, given), given, command, *evenings)
    return lambda: _write(draft, sections)


def report(game: GameLike, strategy: Any = None, **options: Any) -> Report:
    """The house-edge report, or for a game between players its seats, league and breakdowns.

    options: rules, set, players, against, seat, n, precision, seed, jobs, device, cluster, progress and the
        game's short forms, as for `simulate`; and against a bank, the `bankroll` and `rounds` of an evening.
        `only` names the one section that is wanted, such as "evening".
    """
    return reporting(game, strategy=strategy, **options)()
