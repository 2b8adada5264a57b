"""Pan-tilt heads: their profiles, their control, and a simulated one with its worlds."""
