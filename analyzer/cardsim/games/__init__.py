"""The games. Each package exports its `GAME`, and the views that its strategies are given."""
