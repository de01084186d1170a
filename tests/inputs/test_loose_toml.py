import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim import CardsimError
from cardsim.inputs.files import read_toml
from cardsim.inputs.loose_toml import parse

SAMPLE = Path(__file__).parent.parent / "samples" / "club.toml"
CLUB = {
    "preset": "british",
    "decks": 2,
    "ties": "push",
    "banker-shows": True,
    "pontoon-pays": 1.5,
    "trick-pays": "3:2",
}
RETYPED = {
    "as it is": lambda text: text,
    "keys in capitals": lambda text: re.sub(r"(?m)^\S+", lambda key: key[0].upper(), text),
    "TRUE": lambda text: text.replace("true", "TRUE"),
    "underscores": lambda text: text.replace("-", "_"),
    "spaces in keys": lambda text: text.replace("-", " "),
    "no quotes": lambda text: text.replace('"', ""),
    "curly quotes": lambda text: re.sub(r'"(.*)"', r"“\1”", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "stray spaces": lambda text: text.replace("\n", "  \n\t \n   "),
    "colons": lambda text: text.replace(" =", ":"),
    "tabs": lambda text: text.replace(" = ", "\t"),
    "semicolons": lambda text: text.replace(" = ", ";"),
    "commas": lambda text: text.replace(" = ", ","),
    "empty cells and rows": lambda text: text.replace(" = ", ";").replace("\n", ";;\n;;;\n"),
    "closing semicolons": lambda text: text.replace("\n", ";\n"),
    "one line": lambda text: "; ".join(text.splitlines()[1:]),
    "a title": lambda text: "Bob's house rules 2026\n\n" + text,
    "a code fence": lambda text: f"```toml\n{text}```",
}


def test_the_stored_sample_still_reads():
    assert read_toml(SAMPLE, CLUB) == CLUB


@pytest.mark.parametrize("retype", RETYPED.values(), ids=RETYPED)
def test_retyping_changes_nothing(retype):
    assert parse(retype(SAMPLE.read_text("utf-8")), "club.toml", CLUB) == CLUB


def test_a_title_is_not_dropped_silently(caplog):
    assert parse("Friday night\ndecks = 2", "club.toml") == {"decks": 2}
    assert "line 1: taking 'Friday night' as a title" in caplog.text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'"C:\Users\Jo\mine.py:greedy"', r"C:\Users\Jo\mine.py:greedy"),
        ("threshold:stick=15..19  # a sweep", "threshold:stick=15..19"),
        ("1,000,000", "1,000,000"),
        ("[Push, 'a # b',\n  “c”, 3, False]", ["Push", "a # b", "c", 3, False]),
        ("{Min_Stick = 16, ties = push}", {"min-stick": 16, "ties": "push"}),
        ('"""One; two = [\n“three” # four"""', "One; two = [\n“three” # four"),
    ],
)
def test_values(text, value):
    assert parse(f"key = {text}", "file") == {"key": value}


def test_only_top_level_keys_are_checked():
    text = "[[Row]]\nA_b = 1\n[[row]]\na-b = 2"
    assert parse(text, "file", ["row"]) == {"row": [{"a-b": 1}, {"a-b": 2}]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("decks = 2\n\ntise = 'push'", "line 3: Unknown key 'tise'. Did you mean 'ties'"),
        ("decks = 2\n[tise]", "line 2: Unknown key 'tise'"),
        ("banker-shows = true\n\nBanker_Shows = false", "line 3: banker-shows is given twice"),
        ("ties = '''\n\n'''\nties = 1", "line 4: ties is given twice"),
        ("ties = {a = 1, A = 2}", "line 1: a is given twice"),
        ("deks 6\nties = 'push'", "line 1: cannot read 'deks 6'"),
        ("ties push\ndecks = 6", "line 1: cannot read 'ties push'"),
        ("decks = 6\nno splitting", "line 2: cannot read 'no splitting'"),
        ("decks =", "line 1: decks has no value"),
        ("pontoon-pays = 1,5", "line 1: 1,5 could be one number or two"),
        ('decks = 1\nties = "push', "line 2: the quotes do not pair up"),
        ("decks = [1,\nties = 2", "line 1: a bracket is opened here and never closed"),
        ("decks = nan", "line 1: a number must be finite"),
        ("decks = [-INF]", "line 1: a number must be finite"),
        pytest.param("decks = 0x" + "f" * 5000, "line 1: a number must be finite", id="huge"),
        pytest.param("decks = " + "[" * 5000 + "]" * 5000, "line 1: this is nested more", id="deep lists"),
        pytest.param("decks" + ".a" * 5000 + " = 1", "line 1: this is nested more", id="deep keys"),
        ("# nothing\n", "has no settings"),
    ],
)
def test_doubt_is_refused_with_its_line(text, message):
    with pytest.raises(CardsimError, match=f"^club.toml,? {re.escape(message)}"):
        parse(text, "club.toml", CLUB)


KEYS = st.text("abc-", min_size=1, max_size=3)
VALUES = st.recursive(
    st.booleans() | st.integers(-(10**18), 10**18) | st.text("ab #;=,.[]{}'\"\\\n“”"),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(KEYS, VALUES, min_size=1))
def test_true_toml_is_read_as_toml(table):
    text = "\n".join(
        f"{key} = {json.dumps(value, indent=1, ensure_ascii=False)}" for key, value in table.items()
    )
    assert parse(text, "file") == tomllib.loads(text) == table


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"aA1 =:;,.\t\n\n#[]{}\"'“”\\é\xa0\x85", "a = ", '"""', "[a]\n", "true"])))
def test_any_text_gives_settings_or_a_clear_error(pieces):
    with suppress(CardsimError):
        assert parse("".join(pieces), "file")
