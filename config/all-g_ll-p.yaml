# A low-level prompt (section 3.4).
base: paper
prompt: low_level
