# True objects, from --masks or the simulation, with the filter's uncertainty (section 3.4).
base: paper
true_objects: true
