# For a camera on a head, which explores a place rather than watching a screen.
# `sim` and `robot` choose it by themselves when they have a head.
memory_s: 40
curiosity: 0.3
habituation: 0.95
sensitivity_sigma: 40
saliency_exponent: 0.5
threshold: 4
noise: 0.15
