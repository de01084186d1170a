"""Whether a match plays users' code as machine code. Python is the authority, and takes over in any doubt."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, wraps
from typing import ParamSpec, Protocol, TypeVar

from cardsim.compiler.dependencies import is_users
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.answers import note_uncompiled
from cardsim.engine.playing.vetting import Candidate, CarriedOverError, agrees_with_python
from cardsim.errors import CardsimError
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import Strategy
from cardsim.model.tally import Tally

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_DIFFERS = "Its machine code did not give the same results as Python."
_FAULTED = "Some deals need what machine code lacks, such as a number past 64 bits or a negative power."
_noted: set[object] = set()


class LeftToPythonError(CardsimError):
    """Machine code failed where Python does not. The match now uses Python, so its work can begin again."""


def retrying(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Begin some work again whenever one of its matches is left to Python, which each is once at most."""

    @wraps(work)
    def retry(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        while True:
            with suppress(LeftToPythonError):
                return work(*args, **options)

    return retry


class _Playing(Protocol):
    @property
    def is_slow(self) -> bool: ...
    def play(self, seed: int, trials: Ints) -> Tally: ...


class Trust:
    """`match_of(scenario, trusted)` makes a match whose trust is settled, as this one's is if it is given."""

    def __init__(
        self,
        scenario: Scenario,
        strategies: Iterable[Strategy],
        match_of: Callable[[Scenario, bool], _Playing],
        trusted: bool | None,
    ) -> None:
        self._scenario, self._game, self._match_of = scenario, scenario.game, match_of
        self._strategies = tuple(dict.fromkeys(each for each in strategies if is_users(each.function)))
        self._has_users_code = bool(self._game.needs_vetting or self._strategies)
        self._holds = trusted if self._has_users_code else True
        self._faulted_threads: set[int] = set()

    @property
    def holds(self) -> bool:
        """Whether the machine code may be used. It is vetted when this is first asked."""
        if self._holds is None:
            if self._is_sound():
                self._holds = True
            else:
                self._leave_to_python(_DIFFERS)
        return bool(self._holds)

    def after_fault(self) -> Exception:
        """What to raise when machine code has failed on a trial that Python can play."""
        if not self._has_users_code:
            return RuntimeError(f"The machine code of {self._game.title} failed where its Python does not")
        # Each thread may meet this once, as others are still in the machine code when the first has left it.
        message, thread = f"{self._subject()} cannot be played. {_FAULTED}", threading.get_ident()
        if thread in self._faulted_threads:
            return CardsimError(message)
        self._faulted_threads.add(thread)
        self._leave_to_python(_FAULTED)
        return LeftToPythonError(message)

    def _subject(self) -> str:
        """The code, in words that begin a sentence."""
        names = [f"strategy '{name}'" for name in dict.fromkeys(each.name for each in self._strategies)]
        first, *others = [self._game.title, *names] if self._game.needs_vetting or not names else names
        return first[0].upper() + first[1:] + (f" (or {' or '.join(others)})" if others else "")

    def _leave_to_python(self, cause: str) -> None:
        self._holds = False
        if (code := (self._game, *self._strategies)) not in _noted:
            _noted.add(code)
            note_uncompiled(self._subject(), cause)

    def _trial_scenario(self) -> Scenario:
        """A search stands aside, as it would take far longer than the code that is being vetted."""
        return replace(self._scenario.without_search(), by=None)

    def _is_sound(self) -> bool:
        game, match = self._game, cache(partial(self._match_of, self._trial_scenario()))
        own = [game.playing, game.preparing] if game.needs_vetting else []
        code = Candidate(
            owners=(game, *self._strategies),
            functions=[*own, *(each.function for each in self._strategies)],
            play=lambda trials: match(True).play(0, trials),
            in_python=lambda trials: match(False).play(0, trials),
            is_slow=match(True).is_slow,
            has_working_space=bool(game.needs_vetting and game.preparing),
        )
        try:
            return agrees_with_python(code)
        except CarriedOverError:
            unit = self._scenario.unit
            raise CardsimError(
                f"{self._subject()} carries state from one {unit} to the next: the same {unit}s gave other"
                " results in another order. Keep nothing in a global or an object. A game must clear what"
                " its prepare made before using it, and a strategy remembers only in its memory."
            ) from None
