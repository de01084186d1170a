"""Strategy charts: ours and other people's. docs/charts.md gives their forms."""
