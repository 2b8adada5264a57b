# For a fixed camera, where nobody has put the subject in the middle.
# `robot` and `sim --head none` choose it by themselves.
centre_sigma: 0
