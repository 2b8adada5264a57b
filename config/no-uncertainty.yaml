# The filter supplies the objects, but its uncertainty is ignored (section 3.3).
base: paper
uses_uncertainty: false
threshold: 3.0
noise: 0.3
