"""A chart for any game: what it goes by, how it is played, and its file."""
