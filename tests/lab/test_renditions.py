from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from chromatell.decode import decode
from chromatell_lab.renditions import SIDE_RANGES, rendition

NOISE = Image.effect_noise((900, 700), 40).convert("RGB")


@given(st.integers(96, 900), st.integers(96, 700), st.text(max_size=4))
def test_a_rendition_can_be_scored_and_is_never_enlarged(width, height, seed):
    size = decode(rendition(NOISE.crop((0, 0, width, height)), seed, 0).data).image.size
    assert 96 <= size[0] <= width
    assert 96 <= size[1] <= height


def test_renditions_are_seeded_and_take_turns_among_the_sizes():
    assert rendition(NOISE, "seed", 0) == rendition(NOISE, "seed", 0) != rendition(NOISE, "other", 0)
    sides = sorted(decode(rendition(NOISE, "seed", number).data).short_side for number in range(3))
    assert all(low <= side <= high for side, (low, high) in zip(sides, SIDE_RANGES, strict=True))


def test_every_treatment_and_format_occurs():
    copies = [rendition(NOISE.crop((0, 0, 200, 150)), "seed", number) for number in range(150)]
    assert {copy.treatment for copy in copies} == {
        "plain",
        "reposted",
        "grey",
        "caption",
        "border",
        "screenshot",
    }
    assert {copy.compression.split()[0] for copy in copies} == {"JPEG", "WebP", "PNG"}
