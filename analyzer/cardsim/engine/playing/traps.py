"""Refuse the slips with cards that run without error, and play nonsense. They are found in the source."""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from tokenize import TokenError
from typing import Any

from cardsim.compiler.dependencies import helper, is_users, reached, unwrapped
from cardsim.compiler.views import Shape, shape_of
from cardsim.engine.playing.source import CARD, CARDS, NUMBER, Source
from cardsim.errors import CardsimError
from cardsim.model import cards
from cardsim.model.strategy import Strategy

_TAKE_A_CARD = (cards.rank_of, cards.suit_of, cards.card_name, cards.only)
_NOT_TEXT = (
    "is a number, and never equals text. Ranks are 2 to 10, JACK, QUEEN, KING and ACE, and suits are CLUBS,"
    " DIAMONDS, HEARTS and SPADES, all from cardsim.cards"
)
_NO_ACE = (
    "no rank in this game is ACE, which is 14. Where aces are low, use LOW_ACE, which is 1, or card.is_ace"
)

Slip = tuple[ast.expr | ast.stmt, str]


def _name(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _comparisons(source: Source) -> Iterator[tuple[ast.expr | ast.stmt, list[ast.AST]]]:
    """Each test of one thing against others, with all that stands on its sides."""
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
        elif isinstance(node, ast.Match):
            patterns = (each for case in node.cases for each in ast.walk(case.pattern))
            sides = [node.subject, *(each.value for each in patterns if isinstance(each, ast.MatchValue))]
        else:
            continue
        yield node, [member for side in sides for member in source.members(side)]


def _sets_for_cards(source: Source) -> Iterator[Slip]:
    for node in ast.walk(source.tree):
        match node:
            case ast.Call(function, [given]) if source.is_one_of(function, _TAKE_A_CARD):
                if source.shape(given) == CARDS:
                    taker, given_text = ast.unparse(function), ast.unparse(given)
                    yield node, f"{taker} takes one card, and {given_text} is a set of them. {cards.TAKE_ONE}"


def _numbers_for_text(source: Source, has_cards: bool) -> Iterator[Slip]:
    def is_number(node: ast.AST) -> bool:
        is_part = has_cards and isinstance(node, ast.Attribute) and node.attr in ("rank", "suit")
        return source.shape(node) == NUMBER or is_part

    for node, sides in _comparisons(source):
        numbers = list(filter(is_number, sides))
        texts = [each for each in sides if isinstance(getattr(each, "value", None), str)]
        # Tuples are compared item by item, and one may rightly hold a number beside some text.
        if numbers and texts and not isinstance(sides[0], ast.Tuple):
            yield node, f"{ast.unparse(numbers[0])} {_NOT_TEXT}"


def _tested_aces(source: Source) -> Iterator[Slip]:
    """Where `ACE` is looked for. In `range(ACE)` or `ACE + 1` it is only a limit."""
    tests = list(_comparisons(source))
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Call) and _name(node.func) not in ("range", "min", "max", "zeros"):
            given = [*node.args, getattr(node.func, "value", node.func)]
            tests.append((node, [member for each in given for member in source.members(each)]))
        elif isinstance(node, ast.Subscript):
            tests.append((node, [*source.members(node.slice), *source.members(node.value)]))
    for node, sides in tests:
        if any(_name(each) == "ACE" and source.value(each) == cards.ACE for each in sides):
            yield node, _NO_ACE


def _gives(source: Source, name: str) -> bool:
    """Whether it makes this value itself, so that a test for it may well match."""
    for node in ast.walk(source.tree):
        made = [node.body, node.orelse] if isinstance(node, ast.IfExp) else []
        made += [node.value] if isinstance(node, ast.Assign | ast.Return) and node.value else []
        if name in map(_name, made):
            return True
    return False


def _wrong_aces(sources: Sequence[Source]) -> Iterator[tuple[Source, Slip]]:
    names = {_name(node) for source in sources for node in ast.walk(source.tree)}
    if not ({"LOW_ACE", "is_ace"} & names or any(_gives(source, "ACE") for source in sources)):
        yield from ((source, slip) for source in sources for slip in _tested_aces(source))


def _blanks_of(shape: Shape) -> Iterator[int]:
    """The `NO_CARD` of the module of a view, or of one within it."""
    home = sys.modules.get(shape.kind.__module__)
    if shape.items and hasattr(home, "NO_CARD"):
        yield getattr(home, "NO_CARD")  # noqa: B009 (a module has no such attribute, for mypy)
    for item in shape.items:
        yield from _blanks_of(item)


def _wrong_blanks(source: Source, own: int) -> Iterator[Slip]:
    for node, sides in _comparisons(source):
        is_wrong = any(_name(each) == "NO_CARD" and source.value(each) not in (own, None) for each in sides)
        if is_wrong and (CARD in map(source.shape, sides) or not _gives(source, "NO_CARD")):
            yield node, f"this is another game's NO_CARD, and here it is {own}. Use card.exists"


def _slips(
    sources: Sequence[Source], view: Shape | None, has_high_aces: bool
) -> Iterator[tuple[Source, Slip]]:
    own_blank = next(_blanks_of(view), None) if view else None
    # In a game of ours `.rank` can only be a card's. In a user's it may be a rule that is text.
    has_cards = bool(view and not is_users(view.kind))
    for source in sources:
        slips = [*_sets_for_cards(source), *_numbers_for_text(source, has_cards)]
        slips += [] if own_blank is None else _wrong_blanks(source, own_blank)
        yield from ((source, slip) for slip in slips)
    if not has_high_aces:
        yield from _wrong_aces(sources)


def _refuse(what: str, function: Any, view: type | None, has_high_aces: bool) -> None:
    shape, sources = shape_of(view) if view else None, []
    first, leading = unwrapped(function)
    for each in dict.fromkeys(filter(is_users, filter(None, map(helper, reached(function))))):
        # Its source may not be at hand, or have changed, or be a lambda within a longer line.
        with suppress(OSError, SyntaxError, TokenError):
            sources.append(Source(each, shape, each is first and not leading))
    for source, (node, slip) in _slips(sources, shape, has_high_aces):
        code = source.function.__code__
        raise CardsimError(
            f"{what} ({code.co_filename}, line {code.co_firstlineno + node.lineno - 1}): {slip}."
        )


@lru_cache(maxsize=256)
def refuse_in_strategy(strategy: Strategy, view: type, has_high_aces: bool) -> None:
    """Refuse a user's strategy that makes one of these slips."""
    if is_users(strategy.function):
        _refuse(f"Strategy '{strategy.name}'", strategy.function, view, has_high_aces)


@lru_cache(maxsize=64)
def refuse_in_game(title: str, play: Callable[..., None], has_high_aces: bool) -> None:
    """Likewise for a game."""
    _refuse(title, play, None, has_high_aces)
