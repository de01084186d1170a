"""The command that asks a question again."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

from cardsim.inputs.values import dashed, spell

_CHANGE_NO_FIGURE = ("jobs", "device", "cluster", "progress", "checkpoint", "trials")


def _word(value: Any) -> str:
    if isinstance(value, list | tuple | range):
        return ",".join(map(_word, value))
    if isinstance(value, FunctionType):  # from a notebook, it must first be saved in a file
        return f"{Path(value.__code__.co_filename).stem}.py:{value.__name__}"
    return spell(value)


def _option(name: str, value: Any) -> Iterator[str]:
    flag = "-n" if name == "n" else f"--{name}"
    if isinstance(value, bool) and name == "exact":
        if value:
            yield flag
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from ("--rules", item) if key == "preset" else ("--set", f"{dashed(key)}={_word(item)}")
    elif name in ("strategy", "bank", "seats", "set") and isinstance(value, list | tuple):
        for item in value:
            yield from _option(name, item)
    else:
        yield from (flag, _word(value))


def command_line(*words: str, **options: Any) -> str:
    """`cardsim WORDS`, with the options that a Python function or a study was given, quoted for a shell."""
    given = {dashed(name).rstrip("-"): value for name, value in options.items() if value is not None}
    flags = (word for name in given if name not in _CHANGE_NO_FIGURE for word in _option(name, given[name]))
    return shlex.join(["cardsim", *words, *flags])
