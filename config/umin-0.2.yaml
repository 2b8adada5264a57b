# Uncertainty with a floor of 1/5 (section 3.3).
base: paper
u_min: 0.2
threshold: 3.5
