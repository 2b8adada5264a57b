# Uncertainty with a floor of 1/2 (section 3.3).
base: paper
u_min: 0.5
threshold: 5.0
noise: 0.25
