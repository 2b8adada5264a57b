# The base model, under the name of its results.
base: paper
