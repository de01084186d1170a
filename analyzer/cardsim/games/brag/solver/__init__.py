"""Two-player Brag, solved. `cfr`, `response` and `showdown` serve any game of one deal and open betting."""
