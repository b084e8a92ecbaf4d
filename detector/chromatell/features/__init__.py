"""Features of an image's wavelet sub-bands. `fid` and `spectral` hold the arithmetic."""
