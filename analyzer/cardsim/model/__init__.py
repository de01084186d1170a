"""What a game, a rule, a decision, a measure, a strategy and a table are."""
