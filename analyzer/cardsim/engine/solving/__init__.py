"""A reply to given opponents in any game whose views are few, by improving a chart one view at a time."""
