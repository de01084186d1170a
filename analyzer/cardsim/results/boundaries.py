"""A chart that is too long to print, told as the views at which its move changes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.model.blocks import Block, Listing, Text

MOST_RUNS = 40
LONGEST_SHOWN = 15  # where there are more
MOST_SHUFFLED = 4  # fields, of which every order is tried


def _places(values: Sequence[Any]) -> Ints:
    places = {value: place for place, value in enumerate(sorted(set(values)))}
    return np.array([places[value] for value in values])


def runs_of(fields: Sequence[Sequence[Any]], moves: Sequence[str]) -> tuple[Sequence[int], list[Ints]]:
    """The order of fields that gives fewest runs of one move, and those runs. Of equals, it is the first."""
    columns, codes, own = np.array(list(map(_places, fields))), _places(moves), range(len(fields))
    first_of_all = ((each, *own[:each], *own[each + 1 :]) for each in own)

    def cut(order: Sequence[int]) -> tuple[Sequence[int], Ints, Ints]:
        lines = np.lexsort(columns[list(order)][::-1])
        return order, lines, np.flatnonzero(np.diff(codes[lines])) + 1

    orders = permutations(own) if len(own) <= MOST_SHUFFLED else first_of_all
    order, lines, starts = min(map(cut, orders), key=lambda each: len(each[2]))
    return order, np.split(lines, starts)


def told(
    title: str, runs: Sequence[Ints], moves: Sequence[str], view: Callable[[int], str], higher: str
) -> Iterator[Block]:
    """`view` names a line's view, and `higher` is the word for those after it."""
    low, high = moves[runs[0][0]], moves[runs[-1][0]]
    if len(runs) == 1:
        yield Text(f"{title} Always {low}.", strong=True)
    elif len(runs) == 2:
        move = f"{high.capitalize()}{' with' if high in ('yes', 'no') or not high.isalpha() else ''}"
        yield Text(f"{title} {move} {view(runs[1][0])} or {higher}. Otherwise {low}.", strong=True)
    else:
        longest = sorted(range(len(runs)), key=lambda run: -len(runs[run]))
        shown = [
            runs[run] for run in sorted(longest[: MOST_RUNS if len(runs) <= MOST_RUNS else LONGEST_SHOWN])
        ]
        lines = [[view(run[0]), view(run[-1]) if len(run) > 1 else "", moves[run[0]]] for run in shown]
        yield Listing(["From", "Up to", "Move"], lines, title)
        if len(shown) < len(runs):
            yield Text(
                f"These are the longest of {len(runs):,} runs, and hold {sum(map(len, shown)):,} of the"
                f" {len(moves):,} views. Save them all with -o FILE.csv."
            )
