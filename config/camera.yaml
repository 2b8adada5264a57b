# For a fixed camera. `robot` and `sim --head none` choose it by themselves.

# Nobody has put the subject in the middle.
centre_sigma: 0

# The scene lasts for hours, not seconds, so the most salient thing must not hold the gaze for good.
saliency_power: 1
habituation: 0.9
habituation_s: 5
