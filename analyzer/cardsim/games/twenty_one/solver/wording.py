"""The solver's figures and moves, in words."""

from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, TWIST

_NAMES = {STICK: "stick", TWIST: "twist", BUY: "buy", BUY_MAX: "buy for 2", SPLIT: "split"}


def move_name(move: int) -> str:
    """A plain 'buy' costs one first stake."""
    return _NAMES[move]


def signed(value: float, places: int = 4) -> str:
    """With its sign, unless it rounds to 0."""
    text = f"{value:+.{places}f}"
    return text if round(value, places) else text[1:]


def percent(share: float, places: int = 4) -> str:
    """A share that is not negative. One too small to show is not called 0."""
    least = 10.0**-places
    if abs(share) < 1e-13:
        return "0%"
    return f"{100 * share:.{places}f}%" if 100 * share >= least / 2 else f"under {least:.{places}f}%"
