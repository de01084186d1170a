"""What every game is built from: cards, chance, rules, strategies and their compilation."""
