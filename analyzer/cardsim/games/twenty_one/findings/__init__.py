"""What the solver finds, put into a game's own words.

`exact` answers `--exact`, `best_play` answers `solve`, `hand` answers `solve --hand`, and `coach` judges a
move in `play`. They share `wording` and `caveats`.
"""
