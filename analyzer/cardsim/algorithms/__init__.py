"""What works on any game by playing it again. No algorithm names a game."""
