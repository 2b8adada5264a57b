"""The `aicon-gaze` command."""
