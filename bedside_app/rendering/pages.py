"""Self-contained HTML pages: Jinja2 templates, with Matplotlib figures inside them."""

import base64
import io
import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bedside_app.domain.errors import BedsideError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# By format, the metadata that makes the same figure give the same file.
_UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
    "png": {},
}


def render_page(package: str, template: str, /, **values: Any) -> str:
    """Fills a template that lies in the folder of `package`. Every value is escaped."""
    return _environment(package).get_template(template).render(values)


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def svg_uri(svg: bytes) -> str:
    """For an <img src>, where nothing in the picture can act as markup."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def figure_uri(figure: Figure) -> str:
    return svg_uri(figure_bytes(figure, "svg"))


def figure_format(path: Path) -> str:
    """The format that a file's ending asks for."""
    if (ending := path.suffix.lower().removeprefix(".")) not in _UNDATED:
        raise BedsideError(f"A figure's name must end in .svg, .pdf or .png, unlike {path}.")
    return ending


def figure_bytes(figure: Figure, format: str) -> bytes:
    """Labels are saved as text, which journals ask for and a browser can draw in any script."""
    from matplotlib import rc_context  # slow to import, and most pages have no figure

    content = io.BytesIO()
    with (
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "bedside", "pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(content, format=format, dpi=300, metadata=_UNDATED[format])
    return content.getvalue()


def plain_label(text: str) -> str:
    """Users' text for Matplotlib, which would read $...$ as a formula."""
    return text.replace("$", r"\$")
