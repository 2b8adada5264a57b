"""From images to measurements: flow, segmentation cues and saliency."""
