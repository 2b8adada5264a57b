# For a camera on a head, which explores a place rather than watching a screen.
# `sim` and `robot` choose it by themselves when they have a head.

# Turns reveal new things all the time, so SAM needs a core to itself: the rest runs on a small grid.
grid_rows: 180
sam_size: 256  # at 320, people fall into parts and lose their IDs
key_frame_interval_s: 1
sam_prompts: 20
mask_quality_share: 0.6
whole_objects: false
steady_masks: true
min_object_area: 150

saliency_scale: absolute
sensitivity_sigma: 35
threshold: 3
noise: 0.05
u_min: 0.7
habituation: 0.97
habituation_onset_s: 0.1
memory_s: 40
curiosity: 0.8
recognition: true

# None of what `default` adds to match people in front of a screen.
saliency_power: 1
centre_sigma: 0
blind_deg: 0
normalisation: 0
pace_spread: 0
momentum_ahead: 1
starts_in_centre: false
