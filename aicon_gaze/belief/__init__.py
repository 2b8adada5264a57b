"""The belief over segmentations: a particle filter and the objects that it implies."""
