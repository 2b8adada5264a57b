# Fitted without: BasketballPass Cactus PartyScene PeopleOnStreet Vidyo1 Vidyo4 Yan
threshold: 6.36
noise: 0.55
sensitivity_sigma: 12.6
blind_deg: 0.38
normalisation: 0.899
momentum_ahead: 2.89
momentum_width_deg: 74.6
saliency_power: 1.82
centre_sigma: 0.38
pace_spread: 0.556
adaptation_s: 0.102
