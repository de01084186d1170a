"""Chains made ready for one table, and run side by side for one moment."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from cardsim.algorithms.advising import script as words
from cardsim.algorithms.advising.chains import SIZES, Chain, play_out, record, wander
from cardsim.algorithms.advising.forgetting import warm_up
from cardsim.algorithms.advising.moment import Moment, events_of
from cardsim.compiler import frames
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Ints, Rng, stream_key, word
from cardsim.compiler.waiting import awaited
from cardsim.engine.playing.driver import Workspace, batch_of, driver
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.engine.watching.listeners import ADDRESS, WORDS, Listener, address_of, can_compile, listening
from cardsim.errors import CardsimError
from cardsim.model import trace
from cardsim.model.advice import Heard, Position
from cardsim.model.cards import Cards, holds
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.table import MOST_ANSWERED, TRACED
from cardsim.model.tally import VALUE, WEIGHT

STEPS_APART = 8  # between the deals that are played out
STRAYS = 500  # advice takes a rival to leave its strategy once in so many moves
_HOW = {None: words.SECRET, Heard.PLAINLY: words.PLAIN, Heard.TELLINGLY: words.TELLING}


@kernel
def explore(
    chain: Chain, key: int, given: int, strays: int, settling: int, deals: int, moves: Ints, totals: Ints
) -> bool:
    """Add up [move, cell, VALUE or WEIGHT] over so many deals, and say whether all went well."""
    if not record(chain, key, given):
        return False
    warm_up(chain, strays, settling)
    for deal in range(deals):
        wander(chain, STEPS_APART)
        for index in range(len(moves)):
            if not play_out(chain, moves[index], word(~key, deal)):
                return False
            for cell in range(len(chain.sums)):
                totals[index, cell, VALUE] += chain.sums[cell, VALUE]
                totals[index, cell, WEIGHT] += chain.sums[cell, WEIGHT]
    return True


def _follower(game: Game[Any], decision: Decision) -> Listener:
    is_telling = game.advice.heard.get(decision.name) is Heard.TELLINGLY
    return words.follower(decision, game.advice.kind_of if is_telling else None)


def can_imagine(match: Match) -> bool:
    """Whether it all has machine code. A deal is played some thousand times for each move."""
    decisions = match.game.asked(match.scenario.rules)
    return not match.is_slow and all(can_compile(_follower(match.game, each), each) for each in decisions)


class Explorer:
    """One thread's own table, script and chain. The match is of one seating."""

    def __init__(self, match: Match, seed: int, known: Sequence[int] = ()) -> None:
        self._match, workspace = match, match.workspace(seed, compiled=True)
        self.script, table = words.new_script(), workspace.table
        events = np.zeros((2, trace.MOST_EVENTS, trace.COLUMNS), np.int64)
        state = np.append(table.state, np.zeros(table.seats, np.int64))
        table = table._replace(is_watched=True, trace=events[0], state=state, known=np.array(known, np.int64))
        workspace = workspace._replace(table=table, answers=self._listening(workspace), lasting=())
        self._describe(workspace)
        self.trial, self.hero = np.zeros(1, np.int64), workspace.heroes
        self._args = program(match.scenario, True)[1], workspace, batch_of(self.trial), 0, 1
        self._frame = np.array([0, *frames.words_of(self._args)], np.int64)
        self.chain = Chain(
            driver(match.seating, match.game.checked).loaded(self._args)[0],
            self._frame.ctypes.data,
            self.script,
            table.trace,
            state,
            table.cells,
            workspace.sums,
            events=events[1],
            rows=np.zeros((MOST_ANSWERED, words.COLUMNS), np.int64),
            is_pinned=np.zeros(trace.MOST_EVENTS, np.int64),
            hidden=np.zeros(trace.MOST_EVENTS, np.int64),
            secrets=np.zeros(MOST_ANSWERED, np.int64),
            sizes=np.zeros(SIZES, np.int64),
            chance=Rng(np.zeros(1, np.int64)),
        )

    def _listening(self, workspace: Workspace) -> Ints:
        game, data = self._match.game, np.zeros(WORDS, np.int64)
        data[ADDRESS] = self.script.head.ctypes.data

        def code(number: int) -> int:
            return address_of(_follower(game, game.decisions[number]), game.decisions[number], True)

        places: Any = np.ndindex(workspace.answers.shape[:3])
        return listening(workspace.answers, places, code, data)

    def _describe(self, workspace: Workspace) -> None:
        match, head, table = self._match, self.script.head, workspace.table
        head[words.REMEMBERS] = bool({"memory", "seat_state"} & match.supplied)
        head[words.SEATS], head[words.IS_DIGESTED] = table.seats, True
        head[words.STATE_AT], head[words.CHANCE_AT] = table.state.ctypes.data, table.chance.state.ctypes.data
        head[words.SEAT_STATES_AT], head[words.SEAT_WORDS] = (
            table.seat_states.ctypes.data,
            len(table.seat_states[0]),
        )
        for decision in match.game.asked(match.scenario.rules):
            head[words.HOWS + decision.number] = _HOW[match.game.advice.heard.get(decision.name)]
            rivals = (player.answers[decision].strategy for player in match.scenario.players[1:])
            head[words.AT_RANDOM] |= all(each.is_sure for each in rivals) << decision.number

    def follow(self, answers: Sequence[int], you: int, position: Position | None) -> int:
        """Make ready for a deal that had these answers, and say how many of its events are given."""
        head, is_pinned = self.script.head, self.chain.is_pinned
        head[words.YOU], head[words.ANSWERS] = you, len(answers)
        self.script.answers[: len(answers), words.MOVE] = answers
        if position is None:
            return 0
        events, head[words.IS_DIGESTED] = events_of(position), position.is_whole
        self.chain.events[: len(events)], is_pinned[:] = events, 0
        is_pinned[: len(events)] = [
            0 <= card < 63 and holds(position.pinned, card) for card in position.stack
        ]
        is_pinned[list(position.pinned_places)] = 1
        if position.is_whole:
            hows = [words.SECRET if place in position.unsaid else self._said for place in range(len(answers))]
            self.script.answers[: len(answers), words.HOW] = hows
        return len(events)

    @property
    def _said(self) -> int:
        """How a move is known that a question has told of."""
        return words.AS_DECISION if self._match.game.advice.heard else words.TELLING

    def run(self, moment: Moment, key: int, settling: int, deals: int, moves: Ints) -> Ints:
        """One chain, from the start."""
        given, self.trial[0] = self.follow(moment.answers, moment.ask.seat, moment.position), moment.trial
        if moment.ask.decision.answer is Cards:  # the others are choosing theirs at the same time
            self.script.head[words.HOWS + moment.ask.decision.number] = words.SECRET
        totals = np.zeros((len(moves), len(self.chain.cells), 2), np.int64)
        if not explore(self.chain, key, given, STRAYS, settling, deals, moves, totals):
            if self.chain.state[TRACED] >= trace.MOST_EVENTS:
                raise CardsimError(
                    f"It can imagine {trace.MOST_EVENTS:,} cards and rolls in a deal, and no more."
                )
            raise CardsimError(
                "A strategy, or the game, failed on a deal that was imagined for this position."
            )
        return totals


class Worlds:
    """The deals that fit one moment."""

    def __init__(self, match: Match, seed: int, moment: Moment, jobs: int) -> None:
        known = moment.position.known if moment.position else ()
        self._seed, self._moment, self._explorers = (
            seed,
            moment,
            [Explorer(match, seed, known) for _ in range(jobs)],
        )

    def asks(self, steps: int, deals: int, moves: Ints) -> int:
        """How many decisions one chain takes, which stands for its time and is the same on any machine."""
        explorer = self._explorers[0]
        explorer.script.head[words.ASKS] = 0
        explorer.run(self._moment, 0, steps, deals, moves)
        return int(explorer.script.head[words.ASKS])

    def totals(self, stage: str, chains: int, settling: int, deals: int, moves: Ints) -> Ints:
        """[chain, move, cell, VALUE or WEIGHT]. The chains are independent."""
        keys = np.array([stream_key(self._seed, f"{stage} {chain}") for chain in range(chains)], np.int64)

        def run(explorer: Explorer, own: Ints) -> list[Ints]:
            return [explorer.run(self._moment, key, settling, deals, moves) for key in own.tolist()]

        with ThreadPoolExecutor(len(self._explorers)) as pool:
            shares = zip(self._explorers, np.array_split(keys, len(self._explorers)), strict=True)
            futures = [pool.submit(run, *share) for share in shares]
            return np.array([totals for future in futures for totals in awaited(future)])
