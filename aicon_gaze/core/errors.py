"""Failures that a user can cause and mend."""


class GazeError(Exception):
    """A failure whose message names the cause and is shown without a traceback."""
