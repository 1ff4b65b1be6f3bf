"""Words and shapes as small images, made once and drawn the same on every system."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from bedside_app.rendering.shaping import ShapedLine, Typeface, shape
from stimuli import Picture

SUPERSAMPLING = 4
# Each cached sprite also holds a texture, so this bounds the window's memory.
CACHED = 256


@dataclass(frozen=True, eq=False)
class Sprite:
    coverage: Image.Image  # how much of each pixel the ink covers


@lru_cache(maxsize=CACHED)
def lines(
    text: str, size_px: float, width_px: float | None, typeface: Typeface
) -> tuple[ShapedLine, ...]:
    return shape(text, size_px, width=width_px, typeface=typeface)


@lru_cache(maxsize=CACHED)
def lettering(line: ShapedLine) -> tuple[Sprite, int, int]:
    """The sprite, and its left and top in pixels from the left end of the baseline."""
    coverage, left_px, top_px = line.image()
    return Sprite(coverage), left_px, top_px


def uncached_box(width_px: int, height_px: int, radius_px: float, outline_px: float) -> Sprite:
    """A rectangle, filled when `outline_px` is 0. Uncached for the card, whose size is dragged."""
    width, height = max(1, width_px), max(1, height_px)
    image = Image.new("L", (width * SUPERSAMPLING, height * SUPERSAMPLING))
    ImageDraw.Draw(image).rounded_rectangle(
        (0, 0, image.width - 1, image.height - 1),
        radius_px * SUPERSAMPLING,
        fill=0 if outline_px else 255,
        outline=255,
        width=round(outline_px * SUPERSAMPLING),
    )
    return Sprite(image.reduce(SUPERSAMPLING))


box = lru_cache(maxsize=CACHED // 4)(uncached_box)


@lru_cache(maxsize=CACHED // 2)
def drawing(picture: Picture, size_px: int) -> Sprite:
    image = Image.new("L", (size_px * SUPERSAMPLING,) * 2)
    for polygons, fill in ((picture.shapes, 255), (picture.holes, 0)):
        for corners in polygons:
            points = (np.conj(corners) + 1 + 1j) * image.width / 2 - (0.5 + 0.5j)
            ImageDraw.Draw(image).polygon([(p.real, p.imag) for p in points], fill=fill)
    return Sprite(image.reduce(SUPERSAMPLING))


@lru_cache(maxsize=2)
def cross(length_px: int, width_px: int) -> Sprite:
    on_bar = np.abs(np.arange(length_px) - (length_px - 1) / 2) < width_px / 2
    return Sprite(Image.fromarray(255 * np.logical_or.outer(on_bar, on_bar).astype(np.uint8)))


@lru_cache(maxsize=8)
def stroke(across_px: int, down_px: int, width_px: int) -> Sprite:
    """A line through the middle of its sprite."""
    size = np.abs([across_px, down_px]) + 2 * width_px
    image = Image.new("L", (size * SUPERSAMPLING).tolist())
    ends = (size + np.outer([-1, 1], [across_px, down_px])) / 2 * SUPERSAMPLING - 0.5
    ImageDraw.Draw(image).line(ends.ravel().tolist(), fill=255, width=width_px * SUPERSAMPLING)
    return Sprite(image.reduce(SUPERSAMPLING))


@lru_cache(maxsize=32)
def arc(radius_px: int, width_px: int, start: float, end: float) -> tuple[Sprite, int, int]:
    """An arc from `start` to `end`, which are shares of a turn clockwise from the top.

    Returns the sprite, and its left and top in pixels from the circle's centre.
    """
    reach_px = radius_px + width_px
    axis = np.arange(-reach_px, reach_px, dtype=np.float32) + 0.5
    x, y = axis[None, :], axis[:, None]
    band = np.clip(width_px / 2 + 0.5 - np.abs(np.hypot(x, y) - radius_px), 0, 1)
    turn = np.arctan2(x, -y) / (2 * np.pi) % 1
    image = Image.fromarray((255 * band * ((start <= turn) & (turn <= end))).astype(np.uint8))
    inked = image.getbbox() or (0, 0, 1, 1)
    return Sprite(image.crop(inked)), inked[0] - reach_px, inked[1] - reach_px
