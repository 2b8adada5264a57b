"""Where to look next, and when: evidence, drift diffusion, saccades and pursuit."""
