"""Fills a template. A page is one file with no script, and its own policy forbids it any request."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

_OWN_PACKAGE = "wherenext.cli.pages"


def render(template: str, package: str = _OWN_PACKAGE, **content: Any) -> str:
    """The page that a template makes. It lies in the package's `templates`, and may build on those here."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_OWN_PACKAGE)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "along": along, "number": "{:,.0f}".format, "counted": counted}
    environment.filters["date"] = "{0.day} {0:%B %Y}".format
    return environment.get_template(template).render(content)


def percent(share: float) -> str:
    """A share for reading. Rounding never makes it look impossible or certain."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def along(share: float) -> str:
    """A share as a position or a length in CSS and SVG."""
    return f"{round(100 * share, 2):g}%"


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
