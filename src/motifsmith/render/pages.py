"""Self-contained HTML pages, from the templates in `templates/`.

A page extends `base.html`, which describes its blocks and styles. Every value is escaped. Templates can call
`logo`, `energy_logo`, `histogram`, `bars`, `line`, `scatter`, `heat_map` and `download`, and have the filters
`log10` (scientific notation from a logarithm), `number`, `percent` and `counted`.
"""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from motifsmith import __version__
from motifsmith.core.motif import format_log10
from motifsmith.render import plots
from motifsmith.render.logo import energy_logo_svg, logo_svg

TEMPLATES = Path(__file__).with_name("templates")


def render_page(template: str, **context: object) -> str:
    # A file's name need not be valid Unicode, but a page must be.
    return _environment().get_template(template).render(context).encode(errors="replace").decode()


def download(label: str, file_name: str, content: str) -> Markup:
    """A link that saves a text carried inside the page."""
    address = "data:application/octet-stream;base64," + b64encode(content.encode()).decode()
    return Markup('<a class="button" download="{}" href="{}">{}</a>').format(file_name, address, label)


def _log10(value: float | None) -> str:
    return "" if value is None else format_log10(value)


def number(value: float) -> str:
    """
    >>> [number(value) for value in (12345, 1234.56, 12.3456, 1.5e-7)]
    ['12,345', '1,235', '12.3', '1.5e-07']
    """
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def percent(share: float) -> str:
    """Rounding never turns some into none or all.

    >>> [percent(share) for share in (0, 0.0001, 0.034, 0.5, 0.999, 1)]
    ['0%', '<0.1%', '3.4%', '50%', '>99%', '100%']
    """
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def counted(count: float, noun: str) -> str:
    """
    >>> counted(1, "site"), counted(2000, "site")
    ('1 site', '2,000 sites')
    """
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(log10=_log10, number=number, percent=percent, counted=counted)
    drawings = (plots.histogram, plots.bars, plots.line, plots.scatter, plots.heat_map)
    environment.globals.update({drawing.__name__: drawing for drawing in drawings})
    environment.globals.update(
        logo=logo_svg, energy_logo=energy_logo_svg, download=download, asset=_asset, version=__version__
    )
    return environment


def _asset(name: str) -> Markup:
    """Styles and scripts are not templates, which spares compiling them."""
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))
