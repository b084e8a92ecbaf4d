"""What people add to a picture before they post it. Each function keeps the picture's size."""

import random
import string

from PIL import Image, ImageDraw, ImageFont

_PAGES = (("white", "black"), ("black", "white"), ("#15202b", "#e7e9ea"), ("#f0f2f5", "#1c1e21"))


def captioned(image: Image.Image, rng: random.Random) -> Image.Image:
    copy = image.copy()
    size = round(min(image.size) * rng.uniform(0.05, 0.1))
    ImageDraw.Draw(copy).text(
        (image.width / 2, image.height * rng.choice([0.12, 0.25, 0.75, 0.88])),
        _words(rng, rng.randint(2, 5)),
        rng.choice(["white", "white", "yellow"]),
        ImageFont.load_default(size),
        anchor="mm",
        stroke_width=size // 12,
        stroke_fill="black",
    )
    return copy


def bordered(image: Image.Image, rng: random.Random) -> Image.Image:
    margin = round(min(image.size) * rng.uniform(0.02, 0.12))
    across, down = rng.choice([(margin, margin), (margin, 0), (0, margin)])
    return _on_page(image, rng.choice(_PAGES)[0], across, down)


def in_screenshot(image: Image.Image, rng: random.Random) -> Image.Image:
    """The picture in a post, between a line of text and a line of counts."""
    paper, ink = rng.choice(_PAGES)
    line = max(5, min(image.size) // 24)
    page = _on_page(image, paper, line, 4 * line)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(line)
    draw.ellipse((line, line, 3 * line, 3 * line), fill=tuple(rng.randbytes(3)))
    draw.text((4 * line, line // 2), f"{_words(rng, 2)}\n{_words(rng, 7)}", ink, font)
    counts = "        ".join(str(rng.randint(1, 999)) for _ in range(4))
    draw.text((2 * line, page.height - 3 * line), counts, ink, font)
    return page


def _on_page(image: Image.Image, colour: str, across: int, down: int) -> Image.Image:
    width, height = image.width - 2 * across, image.height - 2 * down
    scale = max(width / image.width, height / image.height)
    left, top = (image.width - width / scale) / 2, (image.height - height / scale) / 2
    box = (
        max(0, left),
        max(0, top),
        min(image.width, image.width - left),
        min(image.height, image.height - top),
    )
    page = Image.new("RGB", image.size, colour)
    page.paste(image.resize((width, height), Image.Resampling.BICUBIC, box), (across, down))
    return page


def _words(rng: random.Random, count: int) -> str:
    text = " ".join("".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 7))) for _ in range(count))
    return rng.choice([text, text.upper(), text.title()])
