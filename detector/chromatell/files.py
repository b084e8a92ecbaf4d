"""Image and model files on disk, as far as they can be handled without decoding them."""

import hashlib
from pathlib import Path

from chromatell.errors import CheckError
from chromatell.limits import MAX_BYTES

SHIPPED_MODEL = Path(__file__).with_name("model.npz")
IMAGE_SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .png .apng .webp .gif .avif .avifs .heic .heif .hif".split()  # noqa: SIM905
)


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def model_version(model_file: bytes) -> str:
    """Name a model by its contents, so that two different models never share cached verdicts."""
    return sha256_of(model_file)[:12]


def read_image(path: Path) -> bytes:
    """Read no more of a file than it takes to see that it is over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CheckError("unreadable", f"The file cannot be read: {error.strerror}.") from error


def images_in(folder: Path) -> list[Path]:
    """List the image files below a folder, without hidden ones such as macOS's `._photo.jpg`."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".") and path.is_file()
    )
