# Saccadic momentum (section 3.5).
base: paper
momentum_ahead: 2.5
momentum_elsewhere: 0.85
