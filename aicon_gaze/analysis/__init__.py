"""Scanpaths and the scores computed from them."""
