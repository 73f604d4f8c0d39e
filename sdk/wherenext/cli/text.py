"""Timelines and forecasts for people to read in a terminal."""

import sys
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wherenext.cli.terminal import plain
from wherenext.results import Day, Event, Forecast, Guess, Place

_STYLES = {"stay": "", "trip": "cyan", "gap": "dim"}


def show_timeline(events: Sequence[Event], days: Sequence[Day], places: Sequence[Place]) -> None:
    """One line an event, under a heading for each day."""
    console, observed = Console(), {day.date: day.observed for day in days}
    if not events:
        console.print("No stay or trip yet: the fixes cover less than a stay, without moving.")
    # Styling is slow, and years of events are only ever piped to a pager or a file.
    lines, names = [], {place.id: place.name for place in places}
    for day, own in groupby(events, lambda event: event.start.date()):
        lines.append((f"{day:%a %d %b %Y}, {observed.get(day, 0):.0%} observed", "bold"))
        lines += [
            (_line(event._replace(place=names.get(event.place or "") or event.place)), _STYLES[event.kind])
            for event in own
        ]
    if console.is_terminal:
        console.print(Text("\n").join(Text(*line) for line in lines), soft_wrap=True)
    elif lines:
        print("\n".join(text for text, _ in lines))


def show_places(places: Sequence[Place]) -> None:
    """One line a place."""
    table = Table("Id", "Name", "Type", "Category", "Visits", "Hours", "Position", box=None)
    for place in places:
        sure = place.category_confidence in (None, 1)
        category = f"{place.category or ''}{'' if sure else f' ({place.category_confidence:.0%})'}"
        position = "" if place.lat is None else f"{place.lat:.4f}, {place.lon:.4f}"
        cells = place.id, place.name or "", place.type, category, f"{place.visits:,}", f"{place.hours:,.0f}", position
        table.add_row(*(Text(plain(cell)) for cell in cells))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


def show_forecast(forecast: Forecast, places: Sequence[Place]) -> None:
    """The current event, then where, what and when, and the likeliest futures."""
    now, current, ends = forecast.at, forecast.current, forecast.ends_at
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)

    def add(label: str, text: str) -> None:
        table.add_row(label, Text(plain(text)))

    add("Forecast at", f"{now:%a %d %b %Y %H:%M %z}")
    if current and ends:
        age = timedelta(seconds=forecast.observation_age_s or 0)
        seen = f", last seen {length_text(age)} ago" if age >= timedelta(minutes=1) else ""
        add("Now" if current.open else "Last", f"{_name(current)} since {clock_text(current.start, now)}{seen}")
        label = "Ends" if current.open and current.kind != "gap" else "Next ends"
        add(
            label,
            "about {1} (80% between {0} and {2})".format(*(clock_text(time, now) for time in ends)),
        )
    names = {place.id: f"{place.name or place.id} ({place.category or place.type})" for place in places}
    add("Next event", _guesses(forecast.events, {}))
    add("Next place", _guesses(forecast.places, names))
    add("Next kind", _guesses(forecast.categories, {}))
    add("Today", _guesses(forecast.today[:3], {}))
    add("Last whole day", _guesses(forecast.lifestyle[:3], {}))
    for number, future in enumerate(forecast.futures, 1):
        steps = " > ".join(f"{clock_text(event.start, now)} {event.type}" for event in future.events)
        why = ", ".join(dict.fromkeys(moment.name for moment in future.moments))
        add(f"Future {number}", f"{future.probability:.1%}: {steps}" + f" [{why}]" * bool(why))
    Console().print(table)


def _line(event: Event) -> str:
    if event.check_in:
        return plain(f"  {event.start:%H:%M}  {'check-in':<22}  {_name(event)}")
    detail = _name(event)
    if event.distance_m is not None:
        detail += f", {event.distance_m / 1000:.1f} km"
    if len(event.legs) > 1:
        detail += f" ({', '.join(leg.mode for leg in event.legs)})"
    span = f"to {clock_text(event.end, event.start):<9} {length_text(event.end - event.start):>9}"
    return plain(f"  {event.start:%H:%M}  {span}  {detail}{', in progress' * event.open}")


def _name(event: Event) -> str:
    details = ", ".join(filter(None, (event.place, event.category)))
    return f"{event.type} ({details})" if details else event.type or "no data"


def _guesses(guesses: Sequence[Guess], names: dict[str, str]) -> str:
    shown = [
        f"{'somewhere new' if value is None else names.get(value, value)} {probability:.0%}"
        for value, probability in guesses
        if probability >= 0.005
    ]
    return ", ".join(shown) or "too little history"


def clock_text(time: datetime, beside: datetime) -> str:
    days = abs((time.date() - beside.date()).days)
    return f"{time:{'%H:%M' if not days else '%a %H:%M' if days < 7 else '%d %b %H:%M'}}"


def length_text(length: timedelta) -> str:
    hours, minutes = divmod(round(length / timedelta(minutes=1)), 60)
    return f"{minutes} min" if not hours else f"{hours} h {minutes:02}" if hours < 48 else f"{hours / 24:.1f} days"
