"""`Game`: the one contract that every game is written to, built in or not."""

import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar, overload

from cardsim.compiler.dependencies import is_users, methods_called
from cardsim.errors import CardsimError, ForbiddenError, unknown
from cardsim.inputs.user_files import blame
from cardsim.inputs.values import dashed, spell
from cardsim.model import parts
from cardsim.model import strategy as strategies
from cardsim.model.card_reader import CardReader
from cardsim.model.cards import PACK, Card
from cardsim.model.decision import MOST_DECISIONS, Decision
from cardsim.model.measure import OUTCOME, USUAL_SCALE, Measure
from cardsim.model.packs import INFINITE, Declared, are_playing_cards, cards_of, namer, read_pack, without
from cardsim.model.penetration import cut_at, read_penetration
from cardsim.model.recorder import Recorder
from cardsim.model.rules import Removing, Rules
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import Function, Strategy
from cardsim.model.usual import HOUSE_EDGE, PER_WAGER, USUAL, usual_measures

GameRules = TypeVar("GameRules", bound=Rules)
Value = TypeVar("Value")
ByRules: TypeAlias = Value | Callable[[Any], Value]  # a value, or a function that gives it for a set of rules

MOST_SEATS = 60  # so that a set of seats fits one word
MOST_PACKS = 64
_FIELDS_OF_RESULTS = re.compile(
    r"label|strategy|against|seat|rules|n|metric|mean|se|sd|delta|approximation|warning|section|question"
    r"|(.*_)?(se|ci_low|ci_high)"
)


def by_rules(value: ByRules[Value]) -> Callable[[Any], Value]:
    """A function of the rules, from one or from a fixed value."""
    return value if callable(value) else lambda rules: value


def _players(rules: Any) -> int:
    return getattr(rules, "players", 1)


def _pack_lasts(scenario: Scenario) -> bool:
    return bool(scenario.game.cut(scenario.rules))


def _installed(name: str) -> Any:
    (entry,) = (each for each in entry_points(group="cardsim.games") if dashed(each.name) == name)
    loaded = entry.load()
    return next(each for each in (loaded, *vars(loaded).values()) if isinstance(each, Game))


def _called(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


class Game(Generic[GameRules]):
    """A game is its rules, its decisions, its measures and a `play` function. docs/your-own-game.md has more.

    >>> from cardsim import simulate
    >>> from cardsim.cards import ACE, rank_of
    >>> game = Game("ace-bet", Rules, banked=True)
    >>> @game.play
    ... def play(rules, table):
    ...     table.score(0, 11 if rank_of(table.draw()) == ACE else -1)
    >>> f"{simulate(game, exact=True).table['house_edge'][0]:.2%}"
    '7.69%'

    banked: it is played against the house, and has a house edge and its report.
    pack: a set of playing cards; or a list of whole numbers or of an `IntEnum`'s members, or a mapping from
        those to their copies. The rules key `decks` says how many packs.
    scale: scores and measures are kept in whole `1 / scale`s. Without it, one is found for you.
    result: what `table.score` adds to, as a `Measure`. Without it, some usual measures are kept for you.
    par: the average Result over the seats, where the rules fix it.
    seats, partners: how many seats have a strategy, and those that share one with a seat.
    most_decisions: a deal that has had more is taken to be endless.
    checked: False compiles `play` without checks or lists, which is a little faster.
    symmetric_suits: swapping two suits changes nothing, so `--exact` may skip such deals.
    """

    def __init__(
        self,
        name: str,
        rules: type[GameRules],
        *,
        title: str = "",
        banked: bool = False,
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        pack: ByRules[int | Collection[int] | Mapping[Any, int]] = PACK,
        scale: int | None = None,
        result: ByRules[Measure] | None = None,
        higher_is_better: ByRules[bool] = True,
        par: ByRules[float | None] = None,
        seats: Callable[[Any], int] = _players,
        partners: Callable[[int], Sequence[int]] = lambda seat: (),
        unit: str = "deal",
        default_n: int = 1_000_000,
        default_strategy: str = "random",
        most_decisions: ByRules[int] = 100_000,
        checked: bool = True,
        symmetric_suits: bool = False,
    ) -> None:
        _check_declaration(name, rules, USUAL_SCALE if scale is None else scale)
        self.name, self.title, self.rules, self.banked = dashed(name), title or _called(name), rules, banked
        self.presets = {dashed(key): value for key, value in (presets or {"standard": {}}).items()}
        self.result: Callable[[GameRules], Measure] = by_rules(result or self._usual_result)
        self.higher_is_better: Callable[[GameRules], bool] = by_rules(higher_is_better)
        self.par: Callable[[GameRules], float | None] = by_rules(par)
        self._pack, self.symmetric_suits = pack, symmetric_suits
        self.most_decisions: Callable[[GameRules], int] = by_rules(most_decisions)
        self._seats, self._partners, self._scale = seats, partners, scale
        self.unit, self.default_n, self.default_strategy, self.checked = (
            unit,
            default_n,
            default_strategy,
            checked,
        )
        self.is_plain = result is None  # so the engine keeps its usual measures
        self.finds_scale = self.is_plain and scale is None
        self.scales: dict[str, int] = {}  # those that have been found, by the `repr` of the rules
        self.whole_shoes: dict[str, int] = {}  # likewise: the cards in a deal, where it is a shoe of bets
        self.decisions: list[Decision] = []
        self.recorders: list[Recorder] = []
        self.strategies: list[Strategy] = []
        self.playing: Callable[[Any, Any], None] | None = None
        self._calls: set[str] | None = None
        self.pays: Callable[[GameRules], Mapping[str, float]] | None = None  # by its pay table
        self.preparing: Callable[[GameRules], Any] | None = None
        self.about: str = sys._getframe(1).f_globals.get("__doc__") or ""
        # How it was found, if not as the object itself.
        self.file: Path | None = None
        self.installed_as, self.typed_as = "", f"{self.name}.py"
        # The optional parts, which a game attaches by assigning to these.
        self.words, self.solver, self.advice = parts.Words(), parts.Solver(), parts.Advice()
        self.bank, self.league = parts.Bank(), parts.League()
        # Trials of one length share their number, so a pack that lasts is kept apart from single deals.
        self.sittings = parts.Sittings(lambda rules: 2 if self.cut(rules) else 1, _pack_lasts)
        self.own_seats: Callable[[GameRules, int], set[int]] = lambda rules, seat: {seat, *partners(seat)}
        self.house: parts.House | None = None
        # How many must be left by `--removed`. None if none can be spared.
        self.fewest_cards: Callable[[GameRules], int] | None = lambda rules: 1
        self.fast_path: parts.FastPath | None = None
        self.fast_from = 0  # the fewest trials that repay setting it up
        self.shorthand: Callable[[str], Mapping[str, Any] | None] = lambda text: None  # reads `--rules`
        # (game, options, those of `count` alone) gives what plays the shoes, when given a progress callback.
        self.counting: Callable[..., Callable[..., parts.CountFindings]] | None = None
        self.chart_reader: Callable[[Path], list[Strategy]] | None = None
        self.listed_measures: Callable[[GameRules], Sequence[Measure]] = lambda rules: ()  # after the named
        self.card_names: Callable[[GameRules], Sequence[str]] | None = None  # for cards that no pack has
        self.unit_under: Callable[[GameRules], str] = lambda rules: self.unit
        self.shortcuts: Sequence[parts.Shortcut] = ()
        self.examples: Sequence[str] = ()  # commands for the help

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (_installed, (self.installed_as,)) if self.installed_as else super().__reduce_ex__(protocol)

    def scale(self, rules: GameRules) -> int:
        """How many parts of a unit its amounts are kept in."""
        return self._scale or self.scales.get(repr(rules), USUAL_SCALE)

    def _usual_result(self, rules: GameRules) -> Measure:
        name = "profit" if self.banked else "score"
        return Measure(name, name.capitalize(), self.scale(rules), signed=True)

    def decision(self, name: str, view: type, **options: Any) -> Decision:
        """Declare a question for a player. `view` is a `NamedTuple` of what they may know; see `Decision`."""
        if any(each.name == dashed(name) or each.takes(view) for each in self.decisions):
            raise CardsimError(f"Decision '{name}' needs a name and a class of view of its own.")
        if len(self.decisions) == MOST_DECISIONS:
            raise CardsimError(f"A game may have {MOST_DECISIONS} decisions.")
        if (
            options.get("answer") is Card
            and not isinstance(self._pack, int)
            and not are_playing_cards(pack := self.pack(self.preset()))
        ):
            named = {spell(card): int(card) for card in cards_of(pack) if isinstance(card, IntEnum)}
            options |= {"answer": int, "names": {**named, **options.get("names", {})}}
        self.decisions.append(Decision(len(self.decisions), dashed(name), view, **options))
        return self.decisions[-1]

    def measure(
        self, name: str, title: str = "", *, when: ByRules[object] = True, **options: Any
    ) -> Recorder:
        """Declare an average to keep. The options are those of `Measure`, or functions of the rules."""
        fields = {"scale": self.scale if self.is_plain else 1, **options}
        Measure(name, title, **dict.fromkeys(fields, 1))  # type: ignore[arg-type]  # refuses a wrong option now

        def under(rules: GameRules) -> Measure:
            values = {key: by_rules(value)(rules) for key, value in fields.items()}
            if "rows" in values:
                values |= {
                    "rows": tuple(map(str, values["rows"])),
                    "rows_are": values.get("rows_are", _called(name)),
                }
            return Measure(name, title or _called(name), **values)

        return self._recorder(name, under, when)

    def breakdown(
        self,
        name: str,
        rows: ByRules[Sequence[Any]],
        *,
        rows_are: str = "",
        of: Recorder | None = None,
        how_often: bool = False,
        when: ByRules[object] = True,
    ) -> Recorder:
        """Declare a table of the Result, or `of` a measure, by rows. `record` takes a `row`, from 0."""

        def under(rules: GameRules) -> Measure:
            labels = tuple(map(str, by_rules(rows)(rules)))
            return (of.under if of else self.result)(rules).by(
                name, rows_are or _called(name), labels, how_often
            )

        return self._recorder(name, under, when)

    def pay_table(self, lines: ByRules[Mapping[str, float]]) -> Recorder:
        """Name the ways in which a banked deal ends, with what each pays. `record` the win, in its `row`."""
        pays = self.pays = by_rules(lines)
        self.bank = self.bank._replace(
            payouts=lambda rules: {
                name: f"{float(odds):+g}" if odds else "0" for name, odds in pays(rules).items()
            },
            long_odds=lambda rules: {name: abs(odds) for name, odds in pays(rules).items() if abs(odds) > 4},
        )
        return self.breakdown(OUTCOME, lambda rules: list(pays(rules)), how_often=True)

    def _recorder(self, name: str, under: Callable[[Any], Measure], when: ByRules[object]) -> Recorder:
        if _FIELDS_OF_RESULTS.fullmatch(name) or any(each.name == name for each in self.recorders):
            raise CardsimError(f"A measure cannot be named '{name}': the results already have such a field.")
        self.recorders.append(Recorder(len(self.recorders), name, under, by_rules(when)))
        return self.recorders[-1]

    def play(self, function: Function) -> Function:
        """Mark `play(rules, table)`, which plays one deal and scores it."""
        self.playing, self.scales, self.whole_shoes, self._calls = function, {}, {}, None
        return function

    def prepare(self, function: Function) -> Function:
        """Mark `prepare(rules)`, whose named tuple of numbers and arrays `play` is given for its rules."""
        self.preparing = function
        return function

    @overload
    def strategy(self, function: Function, /) -> Function: ...

    @overload
    def strategy(self, /, *, default: bool = False, **options: Any) -> Callable[[Function], Function]: ...

    def strategy(self, function: Any = None, /, *, default: bool = False, **options: Any) -> Any:
        """Mark one of the game's own strategies. The options are those of `cardsim.strategy`."""

        def mark(function: Any) -> Any:
            new = strategies.strategy_of(strategies.strategy(**options)(function))
            # A notebook's cell may be run again, and its strategy then replaces the earlier one.
            self.strategies = [
                each for each in self.strategies if (each.name, each.view) != (new.name, new.view)
            ]
            self.strategies.append(new)
            if default:
                defaults = [name for name in self.default_strategy.split("+") if name != "random"]
                self.default_strategy = "+".join(dict.fromkeys([*defaults, new.name]))
            return function

        return mark(function) if function else mark

    def preset(self, name: str | None = None) -> GameRules:
        """The rules of a preset, or of the first one."""
        chosen = dashed(name) if name else next(iter(self.presets))
        if chosen not in self.presets:
            raise unknown(f"{self.name} preset", chosen, self.presets)
        return self.rules.of(self.presets[chosen])

    def seats(self, rules: GameRules) -> int:
        """How many seats have a strategy."""
        if not (isinstance(seats := self._seats(rules), int) and 1 <= seats <= MOST_SEATS):
            raise ForbiddenError(f"players cannot be '{seats}': a table has 1 to {MOST_SEATS} seats.")
        return seats

    def partners(self, seat: int) -> list[int]:
        """The other seats of this one's side. A game may well name the whole side."""
        return [each for each in self._partners(seat) if each != seat]

    def pack(self, rules: GameRules) -> Declared:
        """The cards of one pack."""
        given = self._pack
        try:
            return read_pack(given(rules) if callable(given) and not isinstance(given, type) else given)
        except CardsimError as error:
            raise CardsimError(f"The pack of {self.title} cannot be used: {error}.") from None
        except Exception as error:
            if self.is_ours:
                raise  # our own bug, which needs its traceback
            raise CardsimError(f"{self.title} failed in {blame(error)}") from None

    def card_namer(self, rules: GameRules) -> Callable[[int], str]:
        """What gives each card's name."""
        return self.card_names(rules).__getitem__ if self.card_names else namer(self.pack(rules))

    def packs(self, rules: GameRules) -> int:
        """How many packs are shuffled together, or 0 for an endless supply."""
        decks = getattr(rules, "decks", 1)
        if decks != "infinite" and not (isinstance(decks, int) and 1 <= decks <= MOST_PACKS):
            raise ForbiddenError(f"decks cannot be '{decks}': a table has 1 to {MOST_PACKS} packs.")
        return INFINITE if decks == "infinite" else int(decks)

    def reader(self, rules: GameRules) -> CardReader:
        """What reads the cards that can be dealt."""
        declared, packs = self.shoe(rules)
        cards = list(cards_of(declared)) * (packs or MOST_PACKS)
        return CardReader(cards, self.card_namer(rules), are_playing_cards(self.pack(rules)))

    def removed(self, rules: GameRules) -> list[int]:
        """The cards that `--removed` takes out, unless the game has that key and sees to it."""
        if not isinstance(rules, Removing) or rules.removed == "none":
            return []
        if not self.fewest_cards:
            raise ForbiddenError(f"No card can be removed from {self.title}, which deals out its whole pack.")
        if not self.packs(rules):
            raise ForbiddenError("No card can be removed from an infinite shoe. Set decks to a number.")
        reader = self.reader(rules.model_copy(update={"removed": "none"}))
        try:
            found = reader.read(rules.removed, "removed")
        except CardsimError as error:  # so that a sweep of decks can skip those that lack the cards
            raise ForbiddenError(str(error)) from None
        if (left := reader.copies.total() - len(found)) < (needed := self.fewest_cards(rules)):
            cause = (
                f"{self.title} needs {needed} here, and {left} would be left"
                if left
                else "none would be left"
            )
            raise ForbiddenError(f"Those cards cannot be removed: {cause}.")
        return [card for card, _ in found]

    def lacks_cards(self, rules: GameRules) -> bool:
        """Whether cards are removed from one of our games whose solvers are for a whole pack."""
        return self.is_ours and bool(self.removed(rules))

    def need_whole_pack(self, rules: GameRules, what: str) -> None:
        """Refuse `what`, which would reckon with cards that are not there."""
        if self.lacks_cards(rules):
            raise ForbiddenError(
                f"{what} needs the whole pack in {self.title}. Leave out --removed, or simulate a strategy"
                f" such as {self.default_strategy}."
            )

    def shoe(self, rules: GameRules) -> tuple[Declared, int]:
        """The cards that are shuffled together: as a pack, and a number of those."""
        whole = self.pack(rules), self.packs(rules)
        return without(*whole, removed) if (removed := self.removed(rules)) else whole

    def shoe_size(self, rules: GameRules) -> int:
        """How many cards are shuffled together, or 0 for an endless supply."""
        declared, packs = self.shoe(rules)
        return len(cards_of(declared)) * packs

    def cut(self, rules: GameRules) -> int:
        """By the key `penetration`, how many cards go before a shuffle. 0 if every deal has one."""
        if self.sittings.program or not (given := getattr(rules, "penetration", None)):
            return 0
        cards = self.shoe_size(rules)
        with suppress(ValueError):
            if (cut := cut_at(read_penetration(given), cards)) <= cards or not cards:
                return min(cut, cards)
        raise ForbiddenError(
            f"penetration cannot be '{spell(given):.40}': it takes 0, a share such as 75%, or a number of"
            f" cards up to {cards:,}."
        )

    def afresh(self, rules: GameRules) -> GameRules:
        """The same rules, with a shuffle for every deal."""
        if not self.cut(rules):
            return rules
        return rules.model_copy(
            update={"penetration": "none" if isinstance(dict(rules)["penetration"], str) else 0}
        )

    def asked(self, rules: GameRules) -> list[Decision]:
        """The decisions that arise under these rules."""
        return [decision for decision in self.decisions if decision.when(rules)]

    def seatings(self, scenario: Scenario) -> Sequence[int]:
        """The seats from which each trial is played. Partners' seats count once."""
        if scenario.opening and scenario.opening.seat is not None:
            return [scenario.opening.seat]
        if scenario.seat is not None:
            return [scenario.seat]
        if scenario.others:
            return range(self.seats(scenario.rules))
        return [
            seat
            for seat in range(self.seats(scenario.rules))
            if seat <= min(self.partners(seat), default=seat)
        ]

    @property
    def is_ours(self) -> bool:
        """Whether it is cardsim's own code, which the tests vouch for and the version identifies."""
        return self.file is None and not is_users(self.playing or self.rules)

    @property
    def needs_vetting(self) -> bool:
        """Whether its machine code must first be shown to mean what its Python does."""
        return self.checked and not self.is_ours

    def uses(self, *names: str) -> bool:
        """Whether a user's `play`, or a helper of its, calls any of these methods of the table."""
        if self._calls is None or not (self.file or self.is_ours):  # a notebook may change a helper
            self._calls = methods_called(self.playing)
        return not self._calls.isdisjoint(names)

    @property
    def keeps_usual(self) -> bool:
        """Whether the engine records any measures for it."""
        return self.is_plain or self.uses("wager")

    @property
    def headline(self) -> str:
        """The figure to lead with, if not the Result. It is what the player loses."""
        return HOUSE_EDGE if self.banked else ""

    def slots(self, rules: GameRules) -> list[Measure | None]:
        """Every measure by its number, or None where these rules do not call for it."""
        named = [each.under(rules) if each.when(rules) else None for each in self.recorders]
        usual: list[Measure | None] = []
        if self.is_plain:
            usual = usual_measures(self.result(rules), self.seats(rules), self.banked)
        if self.keeps_usual:
            usual = [*(usual or [None] * USUAL), PER_WAGER if self.uses("wager") else None]
        taken = [each.name for each in self.recorders]
        return [
            *named,
            *(each if each and each.name not in taken else None for each in usual),
            *self.listed_measures(rules),
        ]

    def measures(self, rules: GameRules) -> tuple[Measure, ...]:
        """What is recorded under these rules, beside the Result."""
        return tuple(filter(None, self.slots(rules)))


GameLike = str | Path | Game[Any]  # a name, a .py file, or the game itself


def _check_declaration(name: object, rules: object, scale: object) -> None:
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w +-]{0,59}", name)):
        raise CardsimError(f"A game cannot be named {name!r:.70}: use up to 60 letters, digits and dashes.")
    if not (isinstance(rules, type) and issubclass(rules, Rules)):
        raise CardsimError("A game's second argument is its class of rules, derived from cardsim.Rules.")
    for key, field in rules.model_fields.items():
        if field.is_required() or isinstance(field.default, list | dict | set):
            raise CardsimError(
                f"Rule '{key}' needs a default that is a number, a word, True, False or a tuple."
            )
    if not (isinstance(scale, int) and 1 <= scale <= 10**9):
        raise CardsimError(f"scale cannot be {scale!r:.40}: it takes a whole number from 1 to 1e9.")
