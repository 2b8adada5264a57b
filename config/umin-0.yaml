# Uncertainty at its full weight (section 3.3).
base: paper
u_min: 0
threshold: 2.5
noise: 0.25
