"""Training and evaluation. The `chromatell` command loads this package on demand."""
