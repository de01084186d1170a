"""Bad input, and the notes that go with a run."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import SequenceMatcher, get_close_matches

# Things a user should hear that are not results. The command prints them on standard error.
notes = logging.getLogger("cardsim")
_cautions: ContextVar[list[str]] = ContextVar("cautions")

_FILLERS = ("", "number", "num", "n", "nb", "of", "count", "the", "total", "amount")

# Control characters but tab and newline, and those that turn the text after them round.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    """Text with a space for each character that a terminal or a page would obey, and not show."""
    return _CONTROLS.sub(" ", text)


def _as_plain_text(note: logging.LogRecord) -> bool:
    note.msg, note.args = without_controls(note.getMessage()), ()
    return True


notes.addFilter(_as_plain_text)


class CardsimError(ValueError):
    """Bad input. The message is complete: it names the cause, and is shown without a traceback."""

    def __str__(self) -> str:
        return without_controls(super().__str__())


class ForbiddenError(CardsimError):
    """A well-formed value that the rules do not allow. A range skips these."""


def caution(text: str) -> None:
    """A note that bears on the figures, such as what a file was taken to mean. Their data gets it too."""
    notes.warning(text)
    _cautions.get([]).append(text)


@contextmanager
def cautions_into(kept: list[str]) -> Iterator[None]:
    """Keep each caution that this thread gives."""
    token = _cautions.set(kept)
    try:
        yield
    finally:
        _cautions.reset(token)


def _is_typo(typed: str, word: str) -> bool:
    """A slip of the fingers keeps a word's digits, and either its letters or its first and most others."""
    if re.findall(r"\d+", typed) != re.findall(r"\d+", word):
        return False
    is_alike = typed[:1] == word[:1] and SequenceMatcher(None, typed, word).ratio() >= 0.75
    return is_alike or sorted(typed) == sorted(word)


def _is_the_same_thing(typed: str, name: str) -> bool:
    """Whether a name is what was typed, but for slips, its ending, filler words or the order of its words."""
    theirs = re.split(r"[-_\s]+", name.lower())
    ours = [word for word in re.split(r"[-_\s]+", typed) if word in theirs or word not in _FILLERS]
    if len(ours) == len(theirs):
        matched = any(all(map(_is_typo, order(ours), order(theirs))) for order in (list, sorted))
        return bool(ours) and (matched or (len(typed) > 2 and name.startswith(typed)))
    joined, whole = "".join(ours), "".join(theirs)
    is_cut_short = len(joined) > 2 and whole.startswith(joined)
    return is_cut_short or SequenceMatcher(None, joined, whole).ratio() > 0.9


def suggestion(word: str, valid: Iterable[str]) -> str:
    """' Did you mean ...?' if a valid name is another spelling of this word. One that only looks like it
    would change what is asked, so is never offered."""
    typed = word.lower()[:80]
    near = get_close_matches(
        typed, [name for name in valid if _is_the_same_thing(typed, name)], n=1, cutoff=0
    )
    return f" Did you mean '{near[0]}'?" if near else ""


def unknown(kind: str, word: str, valid: Iterable[str]) -> CardsimError:
    """The error for a name that is not among the valid ones."""
    names = list(valid)
    choices = f" Choose from: {', '.join(names)}." if names else " There are none to choose from."
    return CardsimError(f"Unknown {kind} '{word[:80]}'.{suggestion(word, names) or choices}")
