"""The table: what a game's `play` is given. It deals, scores and tells, compiled or in plain Python."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from cardsim.compiler.decorators import for_each, narrator
from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.faults import fault, is_checked, is_whole
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Floats, Ints, Rng
from cardsim.model import log, story, trace
from cardsim.model.cards import only
from cardsim.model.groups import CELL, CURRENT, NOT_ASKED, Groups
from cardsim.model.measure import RESULT
from cardsim.model.packs import Pack
from cardsim.model.tally import VALUE, WEIGHT

Item = TypeVar("Item")

CODE, DATA = range(2)  # the addresses kept for each answer
LISTED = 2  # beside a cell's VALUE and WEIGHT: whether it is in `Table.touched`
FIRST_CELL, ROWS, SCALE = range(3)  # the columns of `Table.measures`
# The entries of `Table.state`.
(
    TRIAL,
    TOUCHED,  # how many cells this trial has recorded in
    SQUARES,  # the sum of the squares of this seating's results
    SCORE,  # what the seat under study has scored in this seating, in `1 / scale`s
    IS_SCORED,
    WAGERED,  # what it has put at risk, likewise
    ASKED,  # how many decisions have been put, in all the finished seatings of checked code
    MOST_ASKED,  # in one seating
    ASKS_LEFT,  # of those, in this one
    FORCED,  # the seat and decision whose next answer is `FORCED_MOVE`, or NOBODY
    FORCED_MOVE,
    GIVEN_HAND,  # the set of cards that the seat under study is still to be dealt, or 0
    SHUFFLES,  # since the seating began
    ANSWERED,  # how many answers this seating has had, where they are kept
    TRACING,  # what is done with `Table.trace`
    TRACED,  # how many events it has had
    GIVEN_EVENTS,  # how many it began with
    LUCK,  # for those that are imagined afresh
    SEEN,  # from here on, where it is wanted: for each seat, a digest of the cards that it has seen
) = range(19)
NOBODY = -1
MOST_ANSWERED = 4096  # in a deal, that search and advice can follow
_DIGEST = 2**40 - 1  # few enough bits that no step passes 64
LARGEST = 2**31  # a trial's sums are squared in 64 bits
INEXACT = "{} cannot be held exactly in {}ths. Round it, or give a scale= that holds it"
_TOO_LARGE = "one deal's amounts are too large to add up exactly. Give a smaller scale=, such as 1"


def _see(table: "Table", card: int, seat: int) -> None:
    """Note that a seat sees a card, or that everybody does."""
    for place in range(SEEN, len(table.state)):
        if seat == NOBODY or place == SEEN + seat:
            table.state[place] = (table.state[place] * 1_000_003 + card + 1) & _DIGEST


class Table(NamedTuple):
    """One seating of one trial, with a newly shuffled pack. Seats count from 0, on the dealer's left.

    >>> from cardsim import Game, Rules, simulate
    >>> game = Game("two-dice", Rules)
    >>> @game.play
    ... def play(rules, table):
    ...     table.score(0, table.roll(6) + table.roll(6))
    >>> float(simulate(game, exact=True).table["mean"][0].round(9))
    7.0
    """

    seats: int
    you: int  # the seat of the strategy under study
    chance: Rng  # starts afresh, and alike, for every seating and scenario of a trial
    # The rest is the engine's own.
    has_opening: bool  # whether a hand is being asked about
    pack: Pack
    known: Ints  # what a question has fixed: cards for `turn_up`, or facts for `given`
    scale: int
    scores: Floats  # each seat's so far, where more than the Result is wanted; otherwise empty
    answers: Ints  # [seat, decision, CODE or DATA]
    seat_states: Ints  # [seat, word]: its own chance and memory
    measures: Ints  # [measure, FIRST_CELL or ROWS or SCALE]
    cells: Ints  # [cell, VALUE or WEIGHT or LISTED], for this trial
    touched: Ints
    state: Ints
    is_watched: bool  # whether it has any of these:
    log: Ints
    trace: Ints  # for search and advice
    answered: Ints  # everybody's answers so far, for search
    groups: Groups | None  # for `--by`. Compiled code that has None pays nothing

    @property
    def trial(self) -> int:
        """The number of this deal in the run, from 0, for a rule that goes round from one to the next."""
        return int(self.state[TRIAL])

    def draw(self, to: int = NOBODY) -> int:
        """The next card. If a seat is named, a table of deals has the card in that seat's `hand`."""
        return self.pack.take(dealt(self, self.pack.choose(self.chance, 0, 1), to))

    def deal(self, number: int) -> list[int]:
        """So many cards, as a list."""
        return [self.draw() for _ in range(number)]

    def hand(self, number: int, seat: int = NOBODY) -> list[int]:
        """So many cards, lowest first, which only that seat sees. `--exact` counts their combinations."""
        if seat != NOBODY:
            check_seat(self, seat)
        pack, chance = self.pack, self.chance
        cards = sorted([pack.take(dealt(self, pack.choose(chance, n, number), seat)) for n in range(number)])
        if len(self.state) > SEEN and seat != NOBODY:
            for card in cards:
                self.show(card, to=seat)
        return cards

    def put_back(self, cards: Iterable[int]) -> None:
        """Shuffle these cards, which have been dealt, back into the pack."""
        for card in cards:
            self.pack.put_back(card)

    def deal_set(self, seat: int, number: int) -> int:
        """A seat's hand of so many cards, as a set for `cardsim.cards`. That needs a single pack."""
        if self.has_opening and seat == self.you and self.state[GIVEN_HAND]:
            given, self.state[GIVEN_HAND] = self.state[GIVEN_HAND], 0
            return int(given)
        cards = self.pack.choose_set(number, self.chance)
        if self.is_watched and self.state[TRACING]:
            return _traced_set(self, cards, seat)
        if self.is_watched and _logs_cards(self):
            log.enter(self.log, log.DEALT_SET, seat, cards)
        self.pack.take_set(cards)
        return cards

    def given_size(self) -> int:
        """How many cards are in the hand that a question is about, until it is dealt. Otherwise 0."""
        return count(self.state[GIVEN_HAND]) if self.has_opening else 0

    def given(self, place: int, usual: int) -> int:
        """A fact that a question about the middle of a game has fixed, such as a score; or else the usual."""
        return int(self.known[place]) if place < len(self.known) and not self.has_opening else usual

    def turn_up(self, place: int, to: int = NOBODY) -> int:
        """A card face up for all. A question about a hand may fix the first deal's, by `place`."""
        is_first = self.has_opening and not self.state[SHUFFLES]
        is_known = is_first and place < len(self.known) and self.known[place] != 0
        card = self.pack.as_drawn(self.known[place]) if is_known else self.draw(to)
        self.show(card)
        return card

    def left(self) -> int:
        """How many cards have not been drawn."""
        return self.pack.left()

    def unseen(self, card: int) -> int:
        """How many copies of a card have not been drawn."""
        return self.pack.copies(card)

    def shuffle(self) -> None:
        """Gather every card, and shuffle."""
        self.pack.fill(0)
        self.state[SHUFFLES] += 1
        if self.is_watched and _logs_cards(self):
            log.enter(self.log, log.SHUFFLED, 0, 0)

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        """A list of these things, in a random order. The pack is left as it is."""
        listed = [item for item in items]  # noqa: C416 (compiled, this is quicker than `list`)
        if self.is_watched:
            return [listed[place] for place in _watched_order(self, len(listed))]
        _shuffle(self, listed)
        return listed

    def roll(self, sides: int) -> int:
        """A die: from 1 to `sides`."""
        if is_checked() and not (is_whole(sides) and 1 <= sides < LARGEST):
            fault("a die cannot have {} sides", sides)
        return 1 + _rolled(self, int(sides))

    def flip(self) -> bool:
        """A coin."""
        return _rolled(self, 2) == 1

    def score(self, seat: int, amount: float) -> None:
        """Add to a seat's Result. Every seat needs one, if only of 0."""
        check_seat(self, seat)
        if len(self.scores):
            self.scores[int(seat)] += amount * 1.0
        if seat == self.you:
            self.state[SCORE] += in_parts(amount, self.scale)
            self.state[IS_SCORED] = 1

    def wager(self, seat: int, amount: float) -> None:
        """Add to what a seat has put at risk in this deal, the first stake included."""
        check_seat(self, seat)
        if is_checked() and amount < 0:
            fault("a wager cannot be {}", amount)
        if seat == self.you:
            self.state[WAGERED] += in_parts(amount, self.scale)

    @narrator
    def tell(self, template: str, *values: Any) -> None:
        """A line for `--show`, as in `tell("{:Seat} draws the {:card}.", seat, card)`. It costs no time."""
        story.tell(template, *values)

    @narrator
    def announce(self, template: str, *values: Any) -> None:
        """As `tell`, for what everybody sees. `cardsim play` prints these lines too."""
        story.announce(template, *values)

    @narrator
    def whisper(self, seat: int, template: str, *values: Any) -> None:
        """As `announce`, for what only this seat sees."""
        story.whisper(seat, template, *values)

    @narrator
    def announce_in_play(self, template: str, *values: Any) -> None:
        """As `announce`, where `--show` has been told the same thing with its secrets."""
        story.announce_in_play(template, *values)

    @for_each(_see)
    def show(self, *cards: int, to: int = NOBODY) -> None:
        """Everybody sees these cards, or one more seat does. `cardsim check` and the coach go by it."""
        for card in cards:
            _see(self, card, to)

    @narrator
    def hide(self, *cards: int) -> None:
        """Tell `cardsim check` that nobody may see these cards, until they are shown."""


def _logs_cards(table: Table) -> bool:
    return len(table.log) > 0 and table.log[log.WANTS_CARDS] != 0


def _kept_value(table: Table, kind: int) -> int:
    """Begin the trace's next event, and give the value that it must have, or FREE."""
    if table.state[TRACED] == len(table.trace):
        fault("a deal may have {:,} cards and rolls that are imagined", len(table.trace))
    table.state[TRACED] += 1
    return trace.kept_value(table.trace, table.state[TRACED] - 1, table.state[GIVEN_EVENTS], kind)


def _note_event(table: Table, value: int, seat: int, group: int, ways: int, out_of: int) -> int:
    if not ways:
        fault("an imagined deal cannot have {}", value)
    trace.note(table.trace, table.state[TRACED] - 1, value, seat, group, ways, out_of)
    return value


def _traced_card(table: Table, card: int, seat: int) -> int:
    kept = _kept_value(table, trace.CARD)
    if kept != trace.FREE:
        card = kept
    elif table.state[TRACING] == trace.IMAGINED:
        card = table.pack.choose(Rng(table.state[LUCK:]), 0, 1)
    return _note_event(table, card, seat, ~table.state[SHUFFLES], table.pack.copies(card), table.pack.left())


def _traced_set(table: Table, cards: int, seat: int) -> int:
    found = 0
    while cards:
        found |= only(table.pack.take(_traced_card(table, lowest(cards), seat)))
        cards &= cards - 1
    return found


def _traced_number(table: Table, number: int, kind: int, limit: int) -> int:
    """The value of a roll, or of an item. `number` is what the table's own chance gave."""
    kept = _kept_value(table, kind)
    if kept != trace.FREE:
        return kept
    return Rng(table.state[LUCK:]).integers(limit) if table.state[TRACING] == trace.IMAGINED else number


def dealt(table: Table, card: int, seat: int) -> int:
    """The card to deal: the one that chance gave, unless a trace says otherwise. Any log gets it too."""
    if table.is_watched:
        card = _traced_card(table, card, seat) if table.state[TRACING] else card
        if _logs_cards(table):
            log.enter(table.log, log.DEALT, seat, card)
    return card


def _rolled(table: Table, sides: int) -> int:
    number = table.chance.integers(sides)
    if table.is_watched and table.state[TRACING]:
        number = _traced_number(table, number, trace.ROLL, sides)
        _note_event(table, number, NOBODY, table.state[TRACED] - 1, int(number < sides), sides)
    return number


def _shuffle(table: Table, items: list[Item]) -> None:
    """Each item in turn changes places with one of those before it, or stays."""
    for index in range(len(items)):
        place = table.chance.integers(index + 1)
        items[index], items[natural(place)] = items[natural(place)], items[index]


def _watched_order(table: Table, size: int) -> list[int]:
    """The places of a list's items, shuffled. In a game without a pack, they stand for its cards."""
    order, group = list(range(size)), table.state[TRACED]
    _shuffle(table, order)
    for index in range(size):
        if table.state[TRACING]:
            place = _traced_number(table, 0, trace.ITEM, size - index)
            is_kept = table.trace[group + index, trace.IS_KEPT]
            place = _place_of(order, place, index) if is_kept else index + place
            _note_event(table, order[place % size], NOBODY, group, int(place < size), size - index)
            order[index], order[place] = order[place], order[index]
        if table.pack.is_none() and _logs_cards(table):
            log.enter(table.log, log.DEALT, NOBODY, order[index])
    return order


def _place_of(order: list[int], value: int, start: int) -> int:
    while start < len(order) and order[start] != value:
        start += 1
    return start


def note_answer(table: Table, move: int) -> None:
    """Keep an answer, if they are kept. They are counted even when there is no room."""
    if table.state[ANSWERED] < len(table.answered):
        table.answered[table.state[ANSWERED]] = move
    table.state[ANSWERED] += 1


def _add_to_group(table: Table, groups: Groups | None) -> None:
    """Add what the round has recorded to its group's own cells."""
    if groups is not None:
        figures = groups.figures
        first = groups.first_cell + groups.state[CURRENT] * len(figures)
        for figure in range(len(figures)):
            now, before = table.cells[natural(figures[figure, CELL])], figures[figure]
            add_to_cell(table, first + figure, now[VALUE] - before[VALUE], now[WEIGHT] - before[WEIGHT])
            before[VALUE], before[WEIGHT] = now[VALUE], now[WEIGHT]
        groups.state[CURRENT] = NOT_ASKED


def end_round(table: Table) -> None:
    """Give what has been recorded to any group or log. A seating is one round, unless its game says more."""
    _add_to_group(table, table.groups)
    if table.is_watched and len(table.log):
        cells, entries = table.cells, table.log
        log.enter(entries, RESULT, cells[RESULT, VALUE], cells[RESULT, WEIGHT])
        for index in range(table.state[TOUCHED]):
            cell = table.touched[index]
            if entries[log.WANTED + cell]:
                log.enter(entries, cell, cells[cell, VALUE], cells[cell, WEIGHT])
        log.enter(entries, log.ROUND_ENDS, table.state[TRIAL], table.you)


def asked_so_far(table: Table) -> int:
    """How many decisions this seating has had, in checked code."""
    return int(table.state[MOST_ASKED] - table.state[ASKS_LEFT])


def check_seat(table: Table, seat: int) -> None:
    """Refuse a seat that the table lacks. Python would count a negative one from the end."""
    if is_checked() and not 0 <= seat < table.seats:
        fault("there is no seat {}: the seats are 0 to {}", seat, table.seats - 1)


def in_parts(amount: float, scale: int) -> int:
    """An amount in whole `1 / scale`s. One that those cannot hold is a fault, and is never rounded off."""
    if is_checked() and not (-LARGEST < amount < LARGEST and abs(amount * 1.0) * scale < LARGEST):
        fault(
            "{} is no number, or too large to add up in {}ths. Give a smaller scale=, such as 1",
            amount,
            scale,
        )
    if is_whole(amount):
        return int(amount) * scale
    parts = round(amount * 1.0 * scale)
    if is_checked() and abs(amount * scale - parts) > 1e-6:
        fault(INEXACT, amount, scale)
    return parts


def add_result(table: Table, parts: int) -> None:
    """Count one whole round, deal or game of the strategy under study."""
    if is_checked() and abs(parts) >= LARGEST:
        fault(_TOO_LARGE)
    table.cells[RESULT, VALUE] += parts
    table.cells[RESULT, WEIGHT] += 1
    table.state[SQUARES] += parts * parts
    _check_size(table, RESULT)


def add_to_cell(table: Table, cell: int, parts: int, weight: int) -> None:
    """Add to both sides of a ratio, such as profit for each unit staked."""
    # The cell is always written down, and is counted in only the first time.
    cell = table.touched[natural(table.state[TOUCHED])] = natural(cell)
    table.state[TOUCHED] += 1 - table.cells[cell, LISTED]
    table.cells[cell, LISTED] = 1
    table.cells[cell, VALUE] += parts
    table.cells[cell, WEIGHT] += weight
    _check_size(table, cell)


def _check_size(table: Table, cell: int) -> None:
    if is_checked() and max(abs(table.cells[cell, VALUE]), abs(table.cells[cell, WEIGHT])) >= LARGEST:
        fault(_TOO_LARGE)


def record_parts(table: Table, measure: int, row: int, parts: int, weight: int) -> None:
    """Record by a measure's place, for a round whose measures come from a table and have no names."""
    add_to_cell(table, table.measures[measure, FIRST_CELL] + row, parts, weight)
