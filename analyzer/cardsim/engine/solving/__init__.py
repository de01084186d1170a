"""The best reply in any game whose views are few, by improving a chart one view at a time."""
