# The base model of Mengers, Roth et al. (2024), with every cue on every frame.
key_frame_interval_s: 0
low_level_interval_s: 0
low_level_scale: 0.7  # 0.35 of the frame, on a grid of half its size
flow_resolution: full
sam_size: 384
sam_prompts: 32
whole_objects: false
appearance_insertion: 0.025
motion_insertion: 0.025
semantic_insertion: 0.1
boundary_threshold: 0.125
ids_follow_flow: false

threshold: 4.0
noise: 0.4
u_min: 0.3333333333333333
f_min: 0
sensitivity_sigma: 7
frame_width_deg: 21.465  # the scale that θ, s and σ were fitted on

# None of what `default` adds to match people.
saliency_power: 1
centre_sigma: 0
blind_deg: 0
normalisation: 0
pace_spread: 0
momentum_ahead: 1
habituation: 0
starts_in_centre: false
momentum_width_deg: 35
