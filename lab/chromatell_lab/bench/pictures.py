"""Photos of any size and number, so that a benchmark needs no files from outside."""

import io
import random

from PIL import Image
from sklearn.datasets import load_sample_images

_MADE_BY_AI = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<Description xmlns:iptc="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
iptc:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia"/>
</RDF></x:xmpmeta>"""


def photo_jpegs(count: int, size: tuple[int, int]) -> list[bytes]:
    """Random crops of scikit-learn's sample photos, with a camera's grain."""
    originals = [Image.fromarray(pixels) for pixels in load_sample_images().images]
    grain = Image.effect_noise(size, 60).convert("RGB")
    rng, files = random.Random(0), []
    for _ in range(count):
        original = rng.choice(originals)
        left, top = (rng.uniform(0, length / 4) for length in original.size)
        box = (left, top, left + 0.75 * original.width, top + 0.75 * original.height)
        file = io.BytesIO()
        Image.blend(original.resize(size, box=box), grain, 0.06).save(file, "JPEG", quality=85)
        files.append(file.getvalue())
    return files


def labelled_ai(jpeg: bytes) -> bytes:
    """A copy that is flagged under any model."""
    file = io.BytesIO()
    Image.open(io.BytesIO(jpeg)).save(file, "JPEG", quality="keep", xmp=_MADE_BY_AI)
    return file.getvalue()
