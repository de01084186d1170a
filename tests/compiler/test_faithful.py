"""Users' code, compiled, gives Python's value. Where it cannot, it faults or is refused, and Python plays."""

import itertools
import math
import re

import pytest

from cardsim.compiler.refusals import why_not
from programs import ERROR, FAULT, as_written, compiled, function_of, random_program

SMALL = list(itertools.product((-7, -1, 0, 1, 2, 5, 12, 63), (-2, 0, 3, 4, 9)))
LARGE = [(10**6, 7), (2**31, 2**31 + 1), (2**53 + 1, 3), (-(2**62), 2), (2**62, 2**62), (-(2**63), -1)]


def program(*lines):
    return function_of("def program(a, b):\n" + "".join(f"    {line}\n" for line in lines))


def values_alike(function, machine, arguments):
    """How many of the arguments compiled code gave a value for. Each must be Python's."""
    found = 0
    for a, b in arguments:
        wanted, given = as_written(function, a, b), machine(a, b)
        if given is not FAULT:
            assert wanted is not ERROR, (a, b, given)
            assert given == wanted or (math.isnan(given) and math.isnan(wanted)), (a, b)
            found += 1
    return found


@pytest.mark.parametrize(
    "seeds", [range(4), *(pytest.param(range(n, n + 12), marks=pytest.mark.slow) for n in (4, 16, 28))]
)
def test_random_programs(seeds):
    found = possible = 0
    for seed in seeds:
        function = function_of(random_program(seed))
        possible += sum(as_written(function, *each) is not ERROR for each in SMALL)
        try:
            machine = compiled(function)
        except Exception:  # what is not compiled plays in Python
            continue
        found += values_alike(function, machine, SMALL)
        values_alike(function, machine, LARGE)
    assert found > possible / 2 > 0  # code that was always left to Python would pass the rest


@pytest.mark.parametrize(
    "lines",
    [
        ("won = [0] * 2", "won[a % 2] += 1.5", "return sum(won)"),
        ("seen = [False] * 3", "seen[a % 3] += 2", "return sum(seen)"),
        ("grid = [[0, 0] for _ in range(2)]", "grid[a % 2][b % 2] += b / 4", "return sum(grid[1])"),
        ("def gap(k):", "    return abs(k - a)", "return sorted([b, 1, 7], key=gap)[0]"),
        ("near = lambda k: abs(k - a)", "return min([b, 1, 7], key=near) + near(2)"),
        ("return round(a * 0.05, 1) + round(b / 8, 2) + round(a / 2)",),
        ("return sum(k / 10 for k in range(abs(a))) + a // 2 + a % 3 + (a + 0.5) ** 2",),
        ("return sorted({a, b, 9, 3})[0] + sum(1 for k in set([a, b]) if k > 2)",),
        (
            "pile, empty = deque(k for k in (a, b, 3)), deque()",
            "pile.append(pile.popleft()), pile.appendleft(7), pile.rotate(b), pile.extendleft([1, a])",
            "empty.append(a), [pile, empty][1].extend(pile)",
            "return sum(i * k for i, k in enumerate(pile)) + len(empty) + (3 in pile) + pile.pop()",
        ),
        (
            "sizes, either = [each for each in Size if each != a], Size.SOME if a > 0 else b",
            "total = min(sizes) + max(either, Size.NONE) + sorted(sizes)[0].value + (sizes[0] is Size.SOME)",
            "return total + len(Size) + Size(3) + [4, 5, 6, 7][Size.SOME] + list(Size)[1] + float(a > b)",
        ),
        (
            "ranks = [a, b, 0, 12]",
            "is_small = any(12 // max(k, -k) >= 0 for k in ranks) if a else False",
            "is_paired = any(k >= 1 and ranks.count(k) == 2 for k in ranks)",
            "firsts = next(2 * k for k in ranks if k > 2) + next((k for k in ranks if k < 0), 9)",
            "return is_small + 2 * is_paired + 4 * firsts",
        ),
        (
            "high = [k for k in (a, b) if k > 2]",
            "return max(high, default=-1) + min(high, key=lambda k: -k, default=40)",
        ),
        (
            "hands = [[] for _ in range(3)]",
            "pile, seat, owed, turns = [], a % 3, 0, 0",
            "hands[seat].append(b), pile.append(a)",
            "return len(hands[1]) + sum(hands[2]) + pile[0] + owed + turns",
        ),
        (
            "many, few = sorted([(k * a + b) % 17 for k in range(40)]), sorted((a, 4, b, 1))",
            "return sum(i * i * k for i, k in enumerate(many + few))",
        ),
    ],
)
def test_everyday_code_stays_compiled(lines):
    function = program(*lines)
    assert values_alike(function, compiled(function), SMALL) == len(SMALL)


@pytest.mark.parametrize(
    ("lines", "usual", "beyond"),
    [
        (("if a > 3:", "    won = 1", "return won"), (4, 0), (3, 0)),
        (("unused = 1 / a", "return sum([k for k in range(b)])"), (4, 3), (0, 3)),
        (("return 2 ** (a - 1)",), (3, 0), (0, 0)),
        (("high = [k for k in (1, 9, 2) if k > 5]", "return len(high) + b**a"), (3, 2), (-1, 2)),
        (("return 1 if 100**a > 10**9 else 0",), (9, 0), (10, 0)),
        (("return 1 if math.sqrt(a) > 1 else 0",), (4, 0), (-1, 0)),
        (("return (a * b + (a << 2)) % 7",), (2**30, 2**30), (2**32, 2**32)),
        (("return Size(a)",), (3, 0), (2, 0)),
        (("return next(k for k in (a, b) if k > 2)",), (3, 0), (2, 0)),
        (("pile = deque(range(a))", "return pile.popleft()"), (1, 0), (0, 0)),
        (("return int(a * 1.5 * b)",), (3, 3), (2**40, 2**40)),
    ],
)
def test_what_machine_code_cannot_give_is_a_fault(lines, usual, beyond):
    function = program(*lines)
    machine = compiled(function)
    assert (machine(*usual), machine(*beyond)) == (function(*usual), FAULT)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("return list({a, b, 9, 3})[0]",), "the order of a set"),
        (("return ~(a > b)",), "Use 'not'"),
        (("return 1 if a is b else 0",), "Use =="),
        (("try:", "    return a // b", "except Exception:", "    return 0"), "a try"),
        (("return deque([a, b])[:1][0]",), "a slice of a deque"),
        (("return deque([a, b]) == [a, b]",), "compares or adds deques"),
        (("return deque([a, b]).pop(0)",), "that a deque lacks"),
        (("return math.hypot(a, b)",), "hypot"),
    ],
)
def test_what_would_mean_something_else_is_not_compiled(lines, cause):
    function = program(*lines)
    with pytest.raises(Exception, match=re.escape(cause)) as refusal:
        compiled(function)
    assert cause in why_not(refusal.value, function, function.__code__)


@pytest.mark.parametrize(
    ("lines", "causes"),
    [
        (
            ("print(a)", "import os", "del b", "return len(SEEN) + helper(a)"),
            {2: "prints", 3: "an import", 4: "deletes", 5: "SEEN, which is a dict", 9: "a class of your own"},
        ),
        (("a.one", "b = 2", "return [b].other()"), {2: ".one", 4: ".other"}),
        (("items = list({a, b})", "return items[0] is b"), {2: "order of a set", 3: "Use =="}),
    ],
)
def test_every_cause_is_given_with_its_line(lines, causes):
    body = "".join(f"    {line}\n" for line in lines)
    others = "SEEN = {}\nclass Pile: pass\ndef helper(a):\n    return Pile()\n"
    function = function_of(f"def program(a, b):\n{body}{others}")
    with pytest.raises(Exception) as refusal:  # numba raises many kinds
        compiled(function)
    found = re.findall(r"line (\d+): (.*), in: ", why_not(refusal.value, function, function.__code__))
    assert [int(line) for line, _ in found] == list(causes)
    assert all(cause in said for cause, (_, said) in zip(causes.values(), found, strict=True))


def test_rounding_a_large_whole_number_leaves_it_alone():
    machine = compiled(program("return round(a) - b + math.ceil(a) - b + math.floor(a) - b"))
    assert machine(2**53 + 1, 2**53) == 3


def as_set(bits):
    return {card for card in range(63) if bits >> card & 1}


def test_sets_of_cards_subtract_and_compare_as_sets_do():
    hands = [sum(1 << card for card in each) for each in ([], [8], [9], [8, 9], [9, 40], [8, 9, 59])]
    less = program("return Cards(a) - Cards(b)")
    compares = program(
        "x, y = Cards(a), Cards(b)", "return (x <= y) + 2 * (x < y) + 4 * (x >= y) + 8 * (x > y)"
    )
    for difference, order in (less, compares), (compiled(less), compiled(compares)):
        for a, b in itertools.product(hands, repeat=2):
            x, y = as_set(a), as_set(b)
            assert as_set(difference(a, b)) == x - y
            assert order(a, b) == (x <= y) + 2 * (x < y) + 4 * (x >= y) + 8 * (x > y)
