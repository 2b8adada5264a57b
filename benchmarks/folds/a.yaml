# Fitted without: BQTerrace BasketballDrill BasketballDrillText BlowingBubbles ChinaSpeed Female Johnny
threshold: 7.43
noise: 0.295
sensitivity_sigma: 12.7
blind_deg: 0.308
normalisation: 0.972
momentum_ahead: 3.03
momentum_width_deg: 71.4
saliency_power: 1.44
centre_sigma: 0.393
pace_spread: 0.505
adaptation_s: 0.106
