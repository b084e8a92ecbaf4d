"""The two detectors that the paper compares with. They need PyTorch, from the `lab` extra."""
