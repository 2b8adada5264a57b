"""The AICON graph, its parameters and the lockstep driver."""
