"""How a game joins the conformance suite, which plays every listed game and every installed strategy.

A game supplies three files. Those of Chase the Face are the ones to copy.

1. `tests/reference/<game>.py`, a slow and obvious second implementation that imports nothing from cardsim:

       def play(rules, choose, decide, record):  # one trial
           ...
           return results  # each seat's Result in its own units (ints or Fractions), seat 0 first

   `rules` is a dict of every key, spelt as users spell it: `rules["cut-king"]`. It has `trial` too.

   `choose(options)` returns one item of a sequence. Call it once for each draw that the kernel makes from
   `table.chance`, in the same order: `integers(n)` is the index into `n` options, so for `pick(cards, ...)`
   list the cards in ascending order. Make the options the cards themselves, in any hashable form.

   `decide(seat, decision, legal, knows)` returns a player's answer. Call it once for each `ask`, in the same
   order. `decision` is its name, `legal` lists every legal answer as the kernel's integers, and `knows` is a
   hashable statement of all that the rules let this player know, and no more.

   `record(seat, measure, row, value, weight=1)` is an observation that the kernel should record when the
   strategy under study sits at `seat` (None: wherever it sits). `measure` is a name, `row` an index or a
   label, and `value` is in its own units. Measures that the reference never records are not compared.

   The reference must finish whatever `choose` and `decide` answer, and may assert what it likes on the way.

2. `tests/conformance/cases/<game>.py`, which defines `CASE = Case(...)`.

3. `tests/conformance/transcripts/<game>.txt`. Write or refresh it, and then read it:

       REFRESH_TRANSCRIPT=brag pytest tests/conformance -k "brag and transcript"

The no-leak test exchanges two cards in a deal, or changes one answer, and plays on as before. Wherever a
player `knows` what they knew the first time, the kernel must show the same view, to the last array entry.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Settings = Mapping[str, Any]  # rule keys, and perhaps "preset"


@dataclass(frozen=True)
class Way:
    """How to play a strategy that is slow, or that suits only some rules."""

    text: str = ""  # such as "search:budget=8", if not its bare name
    rules: Settings | None = None  # the only rules to play it under, if not every variant
    trials: int | None = None  # if not `Case.trials`. Giving this marks the strategy as slow


@dataclass(frozen=True)
class Change:
    """A value of a rule key or a parameter that changes some result, and where it does."""

    value: Any
    rules: Settings = field(default_factory=dict)
    strategy: str = ""  # for a key, what everybody plays; for a parameter, what the others play
    trials: int | None = None


@dataclass(frozen=True, kw_only=True)
class Case:
    """What the suite must be told about a game."""

    reference: Callable[..., Sequence[Any]] | None  # its `play`
    # For every key, a value unlike the default preset's, or a `Change`. Yes-or-no keys may be left out.
    keys: Mapping[str, Any]
    # The simplest strategy, and those that must clearly beat both it and `random`.
    simplest: str
    thoughtful: Sequence[str]

    # Rules to play besides the presets and the changes of `keys`: the edge cases.
    variants: Sequence[Settings] = ()
    ways: Mapping[str, Way] = field(default_factory=dict)  # by strategy name
    # By "strategy:parameter", a value or a `Change`, where the ends of its range or its choices will not do.
    parameters: Mapping[str, Any] = field(default_factory=dict)
    # Installed strategies that need not be weaker than the default, each with the reason.
    may_beat_default: Mapping[str, str] = field(default_factory=dict)
    arena: Settings = field(default_factory=dict)  # the rules under which strength is judged
    told: Sequence[Settings] | None = None  # the rules in the transcript, if not each preset

    deals: int = 4  # trials of each scenario in plain Python
    trials: int = 300  # compiled trials of each scenario
    contest: int = 4000  # trials of each test of strength

    # `audit(rules, totals)` asserts what else is conserved when all play alike, from every seat in turn.
    # `totals` gives each measure's name a list of (value, weight), one for each row, in its own units.
    # The Result needs no audit where the game declares its `par`.
    audit: Callable[[Any, Mapping[str, Sequence[tuple[Any, int]]]], None] | None = None

    # A game that does not draw its cards in turn from `table.chance` replaces these drivers. Each is
    # called as `driver(scenario, trials)`, asserts, and may hand some scenarios on to those in `replay`.
    agreement: Callable[[Any, range], None] | None = None
    no_leak: Callable[[Any, range], None] | None = None
