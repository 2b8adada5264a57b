# No appearance or motion cue (section 3.4).
base: paper
appearance_importance: 0
appearance_insertion: 0
motion_importance: 0
motion_insertion: 0
