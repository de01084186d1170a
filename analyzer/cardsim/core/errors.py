"""Bad input, and the notes that go with a run."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches

# Things a user should hear that are not results. The command prints them on standard error.
notes = logging.getLogger("cardsim")


class CardsimError(ValueError):
    """Bad input. The message is complete: it names the cause, and is shown without a traceback."""


class ForbiddenError(CardsimError):
    """A well-formed value that the rules do not allow. A range skips these."""


def suggestion(word: str, valid: Iterable[str]) -> str:
    """' Did you mean ...?' with the nearest valid spelling, or nothing when none is near."""
    near = get_close_matches(word.lower(), list(valid), n=1, cutoff=0.55)
    return f" Did you mean '{near[0]}'?" if near else ""


def unknown(kind: str, word: str, valid: Iterable[str]) -> CardsimError:
    """The error for a name that is not among the valid ones."""
    names = list(valid)
    choices = f" Choose from: {', '.join(names)}." if names else " There are none to choose from."
    return CardsimError(f"Unknown {kind} '{word[:80]}'.{suggestion(word, names) or choices}")
