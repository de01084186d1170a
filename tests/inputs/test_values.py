from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim import CardsimError
from cardsim.inputs.values import (
    MOST_ROWS,
    MOST_TRIALS,
    expand_range,
    parse_count,
    parse_precision,
    plain_value,
    split_settings,
)

NUMBER_LIKE = st.lists(
    st.sampled_from([*"0019.,_-+eEkM% ٣²", "..", "nan", "inf", "9" * 18, "e99"]), max_size=8
).map("".join)


@pytest.mark.parametrize(
    "text", ["1e6", "1000000", "1_000_000", "1,000,000", "1 000 000", "1000k", "1M", 1e6]
)
def test_a_million(text):
    assert parse_count(text) == 10**6


@given(st.integers(1, MOST_TRIALS), st.sampled_from(["{}", "{:,}", "{:_}", "{}e0", " {}.0 "]))
def test_every_count_is_read_exactly(count, form):
    assert parse_count(form.format(count)) == parse_count(count) == count


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        *(
            (text, "whole number from 1")
            for text in ("nan", "inf", "-5", "0", "1.5", "1,5", "", "1e-999999", True)
        ),
        *((text, "most is 1e13") for text in ("10000000000001", "11T", "1e400")),
        pytest.param(10**5000, "most is 1e13", id="too long to print"),
        ("1." + "0" * 30 + "1", "whole number from 1"),
        ("10.000", "could mean 10 or 10000"),
    ],
)
def test_a_bad_count_is_refused(value, cause):
    with pytest.raises(CardsimError, match=cause):
        parse_count(value)


@pytest.mark.parametrize("text", ["0.01%", "0.0001", "±0.01 %", 1e-4])
def test_precision(text):
    assert parse_precision(text) == 1e-4


@pytest.mark.parametrize("text", ["nan", "inf", "0", "-1%", "%", "0,01"])
def test_a_bad_precision_is_refused(text):
    with pytest.raises(CardsimError, match="--precision cannot be"):
        parse_precision(text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("15..17", "15 16 17"),
        ("1 .. -1", "1 0 -1"),
        ("-0..-1", "0 -1"),
        ("0.1..0.3", "0.1 0.2 0.3"),
        ("0..1..0.4", "0 0.4 0.8"),
        ("1e3..3e3..1e3", "1000 2000 3000"),
        ("../rules.toml", "../rules.toml"),
    ],
)
def test_ranges(text, values):
    assert expand_range(text) == values.split()


@given(st.integers(-99, 99), st.integers(0, 99), st.integers(1, 9))
def test_a_whole_range_is_pythons(first, length, step):
    values = expand_range(f"{first}..{first + length}..{step}")
    assert values == [str(value) for value in range(first, first + length + 1, step)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1..1e9", "has 1,000,000,000 values, and a study may have 10,000"),
        ("0..10000", "has 10,001 values"),
        *((text, "not a range") for text in ("1...5", "1..", "nan..inf", "1..5..0", "1..5..-1")),
    ],
)
def test_a_bad_range_is_refused(text, cause):
    with pytest.raises(CardsimError, match=cause):
        expand_range(text)


@settings(max_examples=300)
@given(NUMBER_LIKE | st.text())
def test_any_text_is_a_number_in_bounds_or_a_clear_error(text):
    with suppress(CardsimError):
        assert 1 <= parse_count(text) <= MOST_TRIALS
    with suppress(CardsimError):
        assert 0 < parse_precision(text) <= 1e6


@given(
    st.lists(
        st.from_regex(r"-?[0-9]{1,18}(\.[0-9]{1,18})?(e-?[0-9]{1,2})?", fullmatch=True),
        min_size=2,
        max_size=3,
    )
)
def test_any_range_stays_between_its_ends_or_is_a_clear_error(numbers):
    with suppress(CardsimError):
        values = [Fraction(value) for value in expand_range("..".join(numbers))]
        ends = sorted(map(Fraction, numbers[:2]))
        assert values[0] == Fraction(numbers[0])
        assert ends[0] <= values[-1] <= ends[1]
        assert len(set(values)) == len(values) <= MOST_ROWS


@pytest.mark.parametrize(
    ("text", "value"), [(" YES", True), ("False", False), ("06", 6), ("Ｐush_On", "push-on")]
)
def test_plain_values(text, value):
    assert repr(plain_value(text)) == repr(value)


def test_settings():
    assert split_settings("Min_Stick = 15,16, ties=push") == {"min-stick": "15,16", "ties": "push"}
    with pytest.raises(CardsimError, match="given twice"):
        split_settings("a_b=1,A-B=2")
