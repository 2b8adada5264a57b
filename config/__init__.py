"""Presets. They install as `aicon_gaze.config`."""
