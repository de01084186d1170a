"""Studies: how they are planned, played and turned into estimates. Nothing here names a game."""
