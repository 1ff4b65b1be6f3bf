"""Self-contained HTML pages: Jinja2 templates, with Matplotlib figures inside them."""

import base64
import io
import warnings
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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


def figure_uri(figure: "Figure") -> str:
    """The figure as SVG for an <img src>, where nothing in it can act as markup."""
    from matplotlib import rc_context

    svg = io.BytesIO()
    # Text stays text, so the browser's fonts draw the scripts that Matplotlib's lack.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "bedside"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def plain_label(text: str) -> str:
    """Users' text for Matplotlib, which would read $...$ as a formula."""
    return text.replace("$", r"\$")
