# Uncertainty with a floor of about 1/10 (section 3.3).
base: paper
u_min: 0.099
threshold: 3.0
noise: 0.3
