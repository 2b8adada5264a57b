# Pre-saccadic attention (section 3.5).
base: paper
presaccadic_share: 0.3
