"""Blocks drawn for a terminal, a page or an image."""
