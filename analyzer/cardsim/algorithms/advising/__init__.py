"""Ranking the moves of any position, on deals that fit all that its player has seen."""
