"""Run a command line in this process, as a user would type it."""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from cardsim.cli.app import run


class Ended(NamedTuple):
    status: int
    out: str
    err: str


def cardsim(line):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = run(shlex.split(line))
    return Ended(status, out.getvalue(), err.getvalue())


def succeeds(line):
    ended = cardsim(line)
    assert ended.status == 0, ended.err
    return ended.out


def as_json(line):
    return json.loads(succeeds(f"{line} --format json"))
