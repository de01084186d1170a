"""Results as people read them: terminal, plots, reports and exports."""
