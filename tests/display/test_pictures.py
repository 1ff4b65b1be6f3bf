import io

import numpy as np
from PIL import Image

from bedside_app.display.pictures import task_overview
from bedside_app.domain.settings import load_settings


def test_the_overview_shows_moving_dots_for_every_task():
    pixels = np.asarray(Image.open(io.BytesIO(task_overview(load_settings()))), dtype=int)
    blue = pixels[..., 2] - pixels[..., 0] > 50
    assert all(column.sum() > 300 for column in np.array_split(blue, 6, axis=1))
