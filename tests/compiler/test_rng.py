import os
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from cardsim import Rng, kernel
from cardsim.cards import PACK, count, highest, lowest, nth, only, pick
from cardsim.compiler.primitives.rng import stream_key, word

WORDS = st.integers(-(2**63), 2**63 - 1)


@kernel
def primitives(cards, index, key, counter, out):
    out[0], out[1], out[2], out[3] = count(cards), lowest(cards), highest(cards), nth(cards, index)
    out[4] = word(key, counter)


@given(st.sets(st.integers(0, 62)), st.integers(0, 62), WORDS, WORDS)
def test_primitives_agree_with_a_sorted_list_compiled_or_not(members, index, key, counter):
    ordered = sorted(members) + [-1] * 63
    expected = [len(members), ordered[0], max(members, default=-1), ordered[index], splitmix(key, counter)]
    for function in (primitives, primitives.py_func):
        out = np.zeros(5, np.int64)
        function(sum(1 << member for member in members), index, key, counter, out)
        assert out.tolist() == expected


def splitmix(key, counter):
    """SplitMix64 in numpy's wrapping arithmetic."""
    z = np.array([key]).view(np.uint64) + np.array([counter]).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
    return int((z ^ z >> 31).view(np.int64)[0])


def test_a_processor_without_bit_deposit_picks_the_same_members(tmp_path):
    program = """
from cardsim import kernel
from cardsim.cards import nth
@kernel
def member(cards, index):
    return nth(cards, index)
print([member(0b1011000101, index) for index in range(6)])

import numpy as np
from cardsim import Rng
from cardsim.model.cards import PACK, draw
@kernel
def hand(number, rng):
    return draw(PACK, number, rng)
print(all(hand(n, Rng(np.array([n]))) == draw(PACK, n, Rng(np.array([n]))) for n in range(53)))
"""
    plain = {"NUMBA_CPU_NAME": "generic", "CARDSIM_CACHE": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | plain, text=True)
    assert printed.splitlines() == ["[0, 2, 6, 7, 9, -1]", "True"]


@kernel
def count_pairs(key, rng, pairs):
    for trial in range(1_000_000):
        rng.state[0] = word(key, trial)
        first = pick(PACK, rng)
        pairs[first - 8, pick(PACK ^ only(first), rng) - 8] += 1


def test_every_ordered_pair_of_cards_is_as_likely_as_the_next():
    pairs = np.zeros((52, 52), np.int64)
    count_pairs(stream_key(1, "deal"), Rng(np.zeros(1, np.int64)), pairs)
    assert not pairs.diagonal().any()
    assert chisquare(pairs[~np.eye(52, dtype=bool)]).pvalue > 1e-4


def test_neighbouring_seeds_and_streams_are_unrelated():
    trials = 4000
    streams = [stream_key(1, "deal"), stream_key(2, "deal"), stream_key(1, "seat 0")]
    words = np.array([[word(key, trial) for trial in range(trials)] for key in streams])
    assert len(np.unique(words)) == words.size
    assert np.abs(np.corrcoef(words)[np.triu_indices(3, 1)]).max() < 4 / trials**0.5
