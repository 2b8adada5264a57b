"""Scanpath statistics, alone and against human observers. docs/evaluation.md defines them."""
