# Fitted without: BasketballDrive Kimono KristenAndSara Male RaceHorsesC RaceHorsesD SlideShow
threshold: 6.64
noise: 0.553
sensitivity_sigma: 13.6
blind_deg: 0.439
normalisation: 0.922
momentum_ahead: 2.85
momentum_width_deg: 50
saliency_power: 1.96
centre_sigma: 0.459
pace_spread: 0.509
adaptation_s: 0.084
