"""Chains made ready for one moment, and run side by side."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from cardsim.algorithms.advising import script as words
from cardsim.algorithms.advising.chains import MOST_SWAPS, Chain, explore
from cardsim.algorithms.advising.moment import Moment
from cardsim.compiler import frames
from cardsim.compiler.primitives.rng import Ints, Rng, stream_key
from cardsim.compiler.waiting import awaited
from cardsim.engine.playing.driver import Workspace, driver
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.engine.watching.listeners import ADDRESS, WORDS, address_of, listening
from cardsim.errors import CardsimError
from cardsim.model.advice import Heard
from cardsim.model.table import MOST_ROLLS, SEEN, STACKED_SHUFFLE


class _Explorer:
    """One thread's own table and script."""

    def __init__(self, match: Match, seed: int, moment: Moment) -> None:
        self._match, self._moment, workspace = match, moment, match.workspace(seed, compiled=True)
        self.script = np.array([0] * words.ROWS + [word for row in moment.rows for word in row], np.int64)
        rolls = [*moment.rolls, *[0] * (MOST_ROLLS - len(moment.rolls))]
        stack, known = np.array([*moment.stack, *rolls], np.int64), np.array(moment.known, np.int64)
        table = workspace.table._replace(is_watched=True, stack=stack, known=known)
        if moment.was_played:
            table = table._replace(state=np.append(table.state, np.zeros(table.seats, np.int64)))
        workspace = workspace._replace(table=table, answers=self._listening(workspace))
        self._fill_header(workspace)
        one_trial = np.array([moment.trial], np.int64), np.zeros(1, np.int64), np.zeros(1, np.int64)
        self._args, frame = (program(match.scenario, True)[1], workspace, *one_trial), [0]
        frames.flatten(self._args, frame)
        self._frame = np.array(frame, np.int64)
        self._first = [(each, each.copy()) for each in (self.script, stack, workspace.seat_keys)]
        self.chain = self._chain(workspace)

    def _listening(self, workspace: Workspace) -> Ints:
        game, data = self._match.game, np.zeros(WORDS, np.int64)
        data[ADDRESS : ADDRESS + 2] = self.script.ctypes.data, len(self.script)

        def code(number: int) -> int:
            decision = game.decisions[number]
            is_telling = game.advice.heard.get(decision.name) is Heard.TELLINGLY
            return address_of(
                words.follower(decision, game.advice.kind_of if is_telling else _same), decision, True
            )

        places: Any = np.ndindex(workspace.answers.shape[:3])
        return listening(workspace.answers, places, code, data)

    def _fill_header(self, workspace: Workspace) -> None:
        script, table = self.script, workspace.table
        script[words.YOU], script[words.SCRIPTED] = self._moment.ask.seat, self._moment.scripted
        script[words.REMEMBERS] = "memory" in self._match.supplied
        script[words.CHANCE_AT] = table.chance.state.ctypes.data
        script[words.STACKED_AT] = table.state[STACKED_SHUFFLE:].ctypes.data
        if self._moment.was_played:
            script[words.SEEN_AT] = table.state[SEEN + self._moment.ask.seat :].ctypes.data

    def _chain(self, workspace: Workspace) -> Chain:
        moment, checked, table = self._moment, self._match.game.checked, workspace.table
        sets = [
            words.ROWS + words.ROW * n
            for n, row in enumerate(moment.rows)
            if row[words.HOW] == words.OF_CARDS
        ]
        return Chain(
            driver(self._match.seating, checked).loaded(self._args)[0],
            self._frame.ctypes.data,
            moment.shuffles,
            self.script,
            table.stack,
            table.state,
            workspace.seat_keys,
            table.cells,
            workspace.sums,
            np.array(moment.movable, np.int64),
            moment.dealt,
            len(moment.rolls),
            np.array(sets, np.int64),
            np.zeros((MOST_SWAPS, 2), np.int64),
            Rng(np.zeros(1, np.int64)),
        )

    def run(self, key: int, warm_up: int, deals: int, moves: Ints) -> Ints:
        """One chain, from the start."""
        for array, first in self._first:
            array[:] = first
        totals = np.zeros((len(moves), len(self.chain.cells), 2), np.int64)
        if not explore(self.chain, key, warm_up, deals, moves, totals):
            raise CardsimError(
                "A strategy, or the game, failed on a deal that was imagined for this position."
            )
        return totals


def _same(view: Any, move: int) -> int:
    return move


class Worlds:
    """The deals that fit one moment."""

    def __init__(self, match: Match, seed: int, moment: Moment, jobs: int) -> None:
        self._seed, self._explorers = seed, [_Explorer(match, seed, moment) for _ in range(jobs)]

    def asks(self, steps: int, deals: int, moves: Ints) -> int:
        """How many decisions one chain takes, which stands for its time and is the same on any machine."""
        self._explorers[0].run(0, steps, deals, moves)
        return int(self._explorers[0].script[words.ASKS])

    def totals(self, stage: str, chains: int, warm_up: int, deals: int, moves: Ints) -> Ints:
        """[chain, move, cell, VALUE or WEIGHT]. The chains are independent."""
        keys = np.array([stream_key(self._seed, f"{stage} {chain}") for chain in range(chains)], np.int64)

        def run(explorer: _Explorer, own: Ints) -> list[Ints]:
            return [explorer.run(key, warm_up, deals, moves) for key in own.tolist()]

        with ThreadPoolExecutor(len(self._explorers)) as pool:
            shares = zip(self._explorers, np.array_split(keys, len(self._explorers)), strict=True)
            futures = [pool.submit(run, *share) for share in shares]
            return np.array([totals for future in futures for totals in awaited(future)])
