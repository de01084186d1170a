import json
import re
import shlex
from pathlib import Path

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.cli.app import run as cli
from cardsim.commands.run.reading import read_study
from cardsim.model.blocks import Lines, Text

SAMPLE = Path(__file__).parent / "studies" / "format-1.toml"
GOOD = 'game = "pontoon"\n[[question]]\nstick = 16\nexact = true\n'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_the_stored_sample_of_format_1_is_answered():
    (page,) = cardsim.run(SAMPLE, output="pages")
    table = page.table
    # By exact enumeration of the rules: sticking on 16 and on 18, and casino with an infinite pack.
    assert list(table[table.question == 1]["mean"]) == pytest.approx([-0.16557579, -0.17472569], abs=1e-8)
    assert table[table.question == 3]["mean"].iloc[0] == pytest.approx(-0.00293744, abs=1e-8)
    assert list(table[table.question == 2]["n"]) == [20_000, 20_000]
    assert any(isinstance(block, Lines) and block.log_x for block in page.blocks())
    markdown = Path("pages/format-1.md").read_text(encoding="utf-8")
    assert markdown.startswith(
        "# Sticking at the café\n\nA punter who only twists or sticks.\n\nTwo questions"
    )
    assert re.findall("^## (.*)", markdown, re.M) == ["Which total?", "Do ties matter?", "Best play"]
    images = re.findall(r"^!\[.*\]\((.*)\)", markdown, re.M)
    assert len(images) == 3
    assert all(Path("pages", image).stat().st_size < 100_000 for image in images)
    assert "stick=18" in Path("pages/sticking.csv").read_text()


def test_each_printed_command_gives_its_answer_again(capsys):
    (page,) = cardsim.run(SAMPLE)
    commands = [each.text for each in page.blocks() if isinstance(each, Text) and each.verbatim]
    for command, answer in zip(
        [each for each in commands if each.startswith("cardsim ")], page.answers, strict=True
    ):
        assert cli([*shlex.split(command)[1:], "--format", "json"]) == 0
        assert json.loads(capsys.readouterr().out) == json.loads(answer.text("json"))


@pytest.mark.slow
def test_a_study_can_ask_for_a_league_a_tuning_and_a_report():
    questions = {
        "league": 'strategy = ["mimic", "book"]',
        "tune": 'strategy = "threshold:stick=15..18"\nbudget = "20k"',
        "report": 'rules = "simple"\nset = "decks=infinite"\nrounds = 10',
    }
    text = "".join(f'[[question]]\ncommand = "{name}"\n{keys}\n' for name, keys in questions.items())
    (page,) = cardsim.run(saved("all.toml", f'game = "pontoon"\nn = 2000\n{text}'))
    assert [type(answer).__name__ for answer in page.answers] == ["League", "Tuning", "Report"]
    assert "\n### Where the money goes\n" in page.text("markdown")


def test_inputs_are_found_beside_the_study_and_keep_their_names():
    saved("home/house.toml", 'ties = "push"')
    saved("home/mine.py", "def timid(hand):\n    return 0 if hand.total >= 15 else 1\n")
    study = 'game = "pontoon"\n[[question]]\nrules = "house.toml"\nstrategy = "mine.py:timid"\nexact = true'
    (page,) = cardsim.run(saved("home/study.toml", study), output="out")
    assert (page.table.strategy[0], page.table.rules[0]["ties"]) == ("mine.py:timid", "push")
    assert Path("out/study.md").exists()


@pytest.mark.parametrize(
    ("encoding", "change"),
    [
        ("utf-16", lambda text: text.replace("\n", "\r\n")),
        ("cp1252", lambda text: re.sub(r"^\w+ =", lambda key: f"  {key[0].upper()}  ", text, flags=re.M)),
        ("utf-8-sig", lambda text: text.replace("min-stick", "min_stick").replace('"20k"', "20k")),
    ],
)
def test_a_study_reads_alike_however_it_was_saved(encoding, change):
    Path("saved.toml").write_bytes(change(SAMPLE.read_text(encoding="utf-8")).encode(encoding))
    found, expected = read_study(Path("saved.toml")), read_study(SAMPLE)
    assert (found.title, found.questions) == (expected.title, expected.questions)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("titel = 'x'\n" + GOOD, r"bad.toml, line 1: .*Did you mean 'title'"),
        ("format = 2\n" + GOOD, "format 1, not '2'"),
        ('game = "pontoon"', "no question"),
        ("question = [1]", r"\[\[question\]\]"),
        ("[[question]]\nn = 5", "Name the game"),
        (GOOD + "[[question]]\nstrategey = 'book'", "bad.toml, question 2: .*Did you mean 'strategy'"),
        (GOOD + "command = 'compair'", "Did you mean 'compare'"),
        (GOOD + "game = 'pontoom'", "Did you mean 'pontoon'"),
        (GOOD + "set = { tie = 'push' }", "Did you mean 'ties'"),
        (GOOD + "bankroll = 5", 'It goes with command = "report"'),
        (GOOD + "command = 'compare'", "Name the variants"),
        (GOOD + "rules = 'missing.toml'", "no such file"),
        (GOOD + "rules = { ties = 'push' }", "not a table"),
        (GOOD + "strategy = []", "strategy is empty"),
        (GOOD + "n = -5", "whole number"),
        (GOOD + "precision = '1%'", "no use"),
        (GOOD.replace("true", "'maybe'"), "true or false"),
        (GOOD + "output = 'plot.jpg'", "kind of file"),
        (GOOD + "output = 'nowhere/plot.png'", "no folder"),
        (GOOD + "output = 'good.md'", "written twice"),
    ],
)
def test_a_fault_in_any_file_stops_the_run_before_any_work(text, message):
    with pytest.raises(CardsimError, match=message):
        cardsim.run(saved("good.toml", GOOD), saved("bad.toml", text), output="out")
    assert not list(Path("out").glob("*"))


def test_a_study_never_writes_over_what_it_reads():
    cardsim.solve("pontoon", rules="simple").save("chart.csv")
    study = 'game = "pontoon"\n[[question]]\nstrategy = "./chart.csv"\noutput = "chart.csv"'
    with pytest.raises(CardsimError, match="this command reads that file"):
        cardsim.run(saved("study.toml", study))


def test_the_command_prints_without_a_folder_and_writes_with_one(capsys):
    saved("a.toml", GOOD)
    assert cli(["run", "a.toml"]) == 0
    assert "16.5576%" in capsys.readouterr().out
    assert cli(["run", "a.toml", "-o", "out", "--format", "html"]) == 0
    assert capsys.readouterr() == ("", f"Wrote {Path('out/a.html')}\n")
    assert "16.5576%" in Path("out/a.html").read_text(encoding="utf-8")
