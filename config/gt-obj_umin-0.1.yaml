# True objects, and uncertainty with a floor of about 1/10.
base: paper
true_objects: true
u_min: 0.099
threshold: 3.0
noise: 0.3
