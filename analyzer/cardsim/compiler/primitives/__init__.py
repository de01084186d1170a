"""The few functions whose compiled forms are written by hand."""
