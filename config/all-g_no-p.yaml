# No foveated cue (section 3.4).
base: paper
foveated_importance: 0
foveated_insertion: 0
threshold: 5.5
