"""The sizes of image that are accepted."""

from chromatell.errors import CheckError

MAX_BYTES = 30 * 1024 * 1024
MAX_PIXELS = 100_000_000
# Below this the coarsest wavelet level has too few coefficients to correlate.
MIN_SIDE = 96


def refuse_large_file(size: int) -> None:
    if size > MAX_BYTES:
        raise CheckError("too_large", f"The file is over the limit of {MAX_BYTES >> 20} MB.")


def too_many_pixels() -> CheckError:
    return CheckError("too_many_pixels", f"The image is over the limit of {MAX_PIXELS // 10**6} megapixels.")
