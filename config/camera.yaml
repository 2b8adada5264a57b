# For a fixed camera. `robot` and `sim --head none` choose it by themselves.

# Nobody has put the subject in the middle.
centre_sigma: 0

# The scene lasts for hours, so less salient things should have their turn sooner.
saliency_power: 1
habituation_onset_s: 1
