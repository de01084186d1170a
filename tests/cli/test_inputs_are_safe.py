"""No output is written over a file that the command opened, whatever named it."""

import shutil
from pathlib import Path

import pytest

import cardsim
from command import cardsim as run
from command import succeeds

SAMPLES = Path(__file__).parents[1] / "samples" / "release-0.2"
ENDLESS = "-n 1e12"  # so the refusal must come before the work
SHOE = "blackjack --set penetration=75%"
READERS = {
    "open": "int(open('limit.csv').read())",
    "pathlib": "int(__import__('pathlib').Path('limit.csv').read_text())",
    "numpy": "int(__import__('numpy').loadtxt('limit.csv'))",
    "pandas": "int(__import__('pandas').read_csv('limit.csv', header=None)[0][0])",
}
STUDY = "game = 'pontoon'\n[[question]]\nstick = 16\nn = 100\noutput = '{}'\n[[question]]\n{}"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "copy"))


def assert_kept(name, line):
    before = Path(name).read_bytes()
    status, out, err = run(line)
    assert (status, out, "this command reads that file" in err) == (2, "", True), err
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    "line",
    [
        f"{SHOE} --strategy count:indices=indices.csv -o indices.csv",
        f"{SHOE} --strategy count:ramp=1/2,indices=./indices.csv -o results/../indices.csv",
        f"{SHOE} --strategy count:indices=link.csv -o indices.csv",
        f"{SHOE} --strategy count:indices=indices.csv -o link.csv",
        f"{SHOE} --strategy count:indices=indices.csv --trials indices.csv",
        f"{SHOE} --players 2 --against count:indices=indices.csv -o indices.csv",
        f"report {SHOE} --strategy count:indices=indices.csv -o indices.csv",
        f"count {SHOE} --indices indices.csv -o indices.csv",
    ],
)
def test_an_index_file(line):
    Path("link.csv").symlink_to("indices.csv")
    assert_kept("indices.csv", f"{line} {ENDLESS}")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("pontoon-chart.csv", "solve pontoon --rules casino --strategy pontoon-chart.csv -o {}"),
        ("pontoon-chart.csv", "deals pontoon --rules casino --strategy pontoon-chart.csv -o {}"),
        ("banker-chart.csv", "pontoon --stick 16 --bank banker-chart.csv -o {}"),
        ("club.toml", "compare pontoon british club.toml --stick 16 --trials {}"),
        ("helpers.py", "pontoon --strategy mine.py:mine --trials {}"),
        ("results/simulate.json", "show results/simulate.json -o {}"),
    ],
)
def test_any_other_input(name, line):
    assert_kept(name, line.format(name))


@pytest.mark.parametrize("reader", READERS)
def test_a_data_file_of_a_plug_in_even_when_it_is_already_loaded(reader):
    Path("limit.csv").write_text("16")
    Path("a.py").write_text(f"LIMIT = {READERS[reader]}\ndef mine(hand):\n    return int(hand.total < LIMIT)")
    line = "pontoon --strategy a.py:mine --exact -o"
    assert_kept("limit.csv", f"{line} limit.csv")
    succeeds(f"{line} other.csv")
    assert_kept("limit.csv", f"{line} limit.csv")


def test_an_input_of_a_later_question():
    later = "game = 'blackjack'\nset = 'penetration=75%'\nstrategy = 'count:indices=./indices.csv'"
    Path("two.toml").write_text(STUDY.format("indices.csv", later))
    assert_kept("indices.csv", "run two.toml")


def test_from_python():
    given = {"rules": "casino", "strategy": "pontoon-chart.csv", "n": 10}
    with pytest.raises(cardsim.CardsimError, match="reads that file"):
        cardsim.simulate("pontoon", trials="pontoon-chart.csv", **given)
    with pytest.raises(cardsim.CardsimError, match="reads that file"):
        cardsim.decisions("pontoon", output="pontoon-chart.csv", **given)


def test_a_later_command_may_replace_what_an_earlier_one_read():
    succeeds("pontoon --rules casino --strategy pontoon-chart.csv --exact")
    succeeds("pontoon --stick 16 --exact -o pontoon-chart.csv")
    assert "house_edge" in Path("pontoon-chart.csv").read_text()
