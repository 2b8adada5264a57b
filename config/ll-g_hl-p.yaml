# No semantic cue (section 3.4).
base: paper
semantic_importance: 0
semantic_insertion: 0
