"""The studies of Tang et al. (2021), and controls for them. `run` is the way in."""
