"""What Pontoon shares with its casino cousins: the round, its fast paths, the solver and charts."""
