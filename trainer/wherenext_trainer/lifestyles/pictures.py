"""A study's pictures: the t-SNE map, the index curve, and each lifestyle's days as colour strips."""

import io
import math

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from wherenext.predict.day_tokens import MEANINGS, TOKENS
from wherenext.predict.lifestyle import Lifestyle
from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.cohort import Cohort
from wherenext_trainer.lifestyles.descriptions import sphere_of
from wherenext_trainer.lifestyles.discovery import Discovery

_MOST_STRIPS = 150
_OWN_COLOURS = {"no record": "#ffffff", "home": "#dde5ee", "travelling": "#333333", "other": "#9a9a9a"}
_SHADES = {"work": ("Blues", 0.95, 0.4), "out": ("YlOrRd", 0.95, 0.2), "away": ("Purples", 1.0, 0.5)}


def png_files(cohort: Cohort, found: Discovery, lifestyles: list[Lifestyle]) -> dict[str, bytes]:
    """By file name."""
    figures = {
        "map": _map(cohort, found, lifestyles),
        "index": _curve(found.curve, len(lifestyles)),
        "days": _strips(cohort, found, lifestyles),
    }
    files = {}
    for name, figure in figures.items():
        figure.savefig(data := io.BytesIO(), format="png", dpi=110)
        files[f"{name}.png"] = data.getvalue()
    return files


def _map(cohort: Cohort, found: Discovery, lifestyles: list[Lifestyle]) -> Figure:
    figure = Figure((10, 6.5), layout="constrained")
    axes, colours = figure.subplots(), colormaps["tab20"].resampled(20)
    sizes = np.bincount(found.clusters[cohort.days]) ** 0.7 * min(14, 4000 / len(found.points))
    for number, lifestyle in enumerate(lifestyles):
        own, colour = found.lifestyles == number, colours((2 * number + number // 10) % 20)
        axes.scatter(found.points[own, 0], found.points[own, 1], sizes[own], color=colour, linewidths=0, alpha=0.85)
        axes.plot([], [], "o", color=colour, label=f"{number + 1}  {lifestyle.name}")
        halo = [withStroke(linewidth=3, foreground="white")]
        points = found.points[own]
        x, y = points[np.linalg.norm(points - np.median(points, axis=0), axis=1).argmin()]
        axes.text(x, y, str(number + 1), ha="center", va="center", weight="bold", path_effects=halo)
    axes.set_axis_off()
    axes.set_title("t-SNE map of the clusters of days, sized by their days", loc="left")
    figure.legend(loc="outside right center", frameon=False, ncols=math.ceil(len(lifestyles) / 27))
    return figure


def _curve(curve: dict[int, float], chosen: int) -> Figure:
    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(list(curve), list(curve.values()), ".-")
    axes.plot(chosen, curve[chosen], "o", color="tab:red", label=f"{chosen} lifestyles")
    axes.set(xlabel="Number of lifestyles", ylabel="Calinski-Harabasz index")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure


def _strips(cohort: Cohort, found: Discovery, lifestyles: list[Lifestyle]) -> Figure:
    columns, palette = min(4, len(lifestyles)), _palette()
    rows = math.ceil(len(lifestyles) / columns)
    figure = Figure((3.1 * columns + 2, max(7.5, 2.2 * rows)), layout="constrained")
    grid = figure.add_gridspec(rows, columns)
    for number, lifestyle in enumerate(lifestyles):
        own = cohort.days[found.labels[cohort.days] == number]
        own = own[np.lexsort((own, found.points[found.clusters[own], 0]))]
        shown = own[np.linspace(0, len(own) - 1, min(len(own), _MOST_STRIPS)).astype(int)]
        axes = figure.add_subplot(grid[number])
        typical = [[TOKENS[meaning] for meaning in lifestyle.typical_day]]
        for days, (low, high) in ((cohort.unique[shown], (0.0, 0.85)), (np.array(typical), (0.89, 1.0))):
            axes.imshow(palette[days], aspect="auto", interpolation="nearest", extent=(0, 24, low, high))
        axes.set(xticks=range(0, 25, 6), yticks=[], ylim=(0, 1), frame_on=False)
        axes.set_title(f"{number + 1}  {lifestyle.name} ({len(own):,})", loc="left", fontsize=9)
    keys = [Patch(fc=palette[token], ec="#bbbbbb", label=MEANINGS[token]) for token in np.unique(cohort.unique)]
    figure.legend(handles=keys, loc="outside right center", frameon=False, fontsize=8)
    figure.suptitle("Each lifestyle's typical day, and below it its days, hour by hour")
    return figure


def _palette() -> Table:
    """A colour for each token. Meanings of one sphere are shades of one hue."""
    colours = {meaning: to_rgb(colour) for meaning, colour in _OWN_COLOURS.items()}
    for sphere, (shades, darkest, lightest) in _SHADES.items():
        own = [meaning for meaning in MEANINGS if sphere_of(meaning) == sphere and meaning not in colours]
        for number, meaning in enumerate(own):
            # Steps of the golden ratio keep neighbours apart.
            colours[meaning] = to_rgb(colormaps[shades](darkest + (lightest - darkest) * ((0.25 + 0.618 * number) % 1)))
    return np.array([colours[meaning] for meaning in MEANINGS])
