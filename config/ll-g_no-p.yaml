# Appearance and motion only (section 3.4).
base: paper
semantic_importance: 0
semantic_insertion: 0
foveated_importance: 0
foveated_insertion: 0
threshold: 5.5
