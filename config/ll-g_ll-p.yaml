# No semantic cue, and a low-level prompt (section 3.4).
base: paper
semantic_importance: 0
semantic_insertion: 0
prompt: low_level
