"""Each mistake gets one message with its cause, before any long work. The long ones would never end."""

from pathlib import Path

import pytest

from command import cardsim

FILES = {
    "raises.py": "def mine(hand):\n    return 1 / 0\n",
    "illegal.py": "from cardsim.games.pontoon import Action\ndef mine(hand):\n    return Action.STICK\n",
    "broken.py": "def mine(hand)\n",
    "needy.py": "import no_such_module\n",
    "club.toml": "decks = 2\ntyes = 'push'\n",
    "old.json": "precious",
}
LONG = "pontoon --stick 16 -n 1e13"
MISTAKES = {
    "pontoom --stick 16": "Did you mean 'pontoon'?",
    "compare pontoom a b --stick 16": "Did you mean 'pontoon'?",
    "pontoon --stik 16": "--stick",
    "brag --stick 16": "--stick",
    f"{LONG} --set deks=2": "Did you mean 'decks'?",
    f"{LONG} --set decks=9": "decks cannot be '9'",
    f"{LONG} --set ties=psh": "Did you mean 'push'?",
    f"{LONG} --set ties": "key=value",
    f"{LONG} --set decks=1 --set decks=2": "set twice",
    f"{LONG} --set decks=1..1e9": "10,000 rows",
    f"{LONG} --rules casnio": "Did you mean 'casino'?",
    f"{LONG} --rules none.toml": "none.toml",
    f"{LONG} --rules club.toml": "Did you mean 'ties'?",
    f"{LONG} --seat 2": "no seat 2",
    f"{LONG} --seed -1": "--seed",
    f"{LONG} --jobs 0": "--jobs",
    f"{LONG} --format jsn": "Did you mean 'json'?",
    f"{LONG} --plot convergance -o x.png": "Did you mean 'convergence'?",
    f"{LONG} --precision nan": "--precision",
    f"{LONG} -o nowhere/x.png": "nowhere",
    f"{LONG} -o x.pnj": "Did you mean '.png'?",
    f"{LONG} --trials nowhere/x.csv": "nowhere",
    f"{LONG} --trials x.csv -o x.csv": "already uses",
    f"{LONG} --checkpoint old.json": "old.json",
    "pontoon --stick 16 -n lots": "-n cannot be 'lots'",
    "pontoon --stick 16 -n 1e14": "1e13",
    "pontoon --stick 14 -n 1e13": "15",
    "pontoon --stick high": "stick cannot be 'high'",
    "pontoon --strategy treshold": "Did you mean 'threshold'?",
    "pontoon --strategy threshold:stik=16": "Did you mean 'stick'?",
    "pontoon --strategy raises.py:mine -n 1e13 -o old.json": "raises.py, line 2: ZeroDivisionError",
    "pontoon --strategy raises.py:mien": "Did you mean 'mine'?",
    "pontoon --strategy illegal.py:mine -n 1e13": "The legal answers",
    "pontoon --strategy broken.py:mine": "broken.py, line 1",
    "pontoon --strategy needy.py:mine": "needy.py, line 1: ModuleNotFoundError",
    "pontoon --strategy none.py:mine": "none.py",
    "black-maria --pass duck": "'duck' answers play, not 'pass'",
    "black-maria --exact": "cannot be calculated",
    "league brag --against random": "--against",
    "brag --strategy percentile:step=1..99,stay-above=1..100,raise-above=1..100": "10,000",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_one_message_names_the_cause(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    status, out, err = cardsim(line)
    assert (status, out) == (2, "")
    assert sum(line.startswith("Error: ") for line in err.splitlines()) == 1
    assert MISTAKES[line] in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == FILES
