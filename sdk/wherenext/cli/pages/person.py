"""Puts one person's report together."""

from datetime import timedelta

from wherenext.cli.pages.flows import stops_and_flows
from wherenext.cli.pages.futures import lanes_of
from wherenext.cli.pages.legend import Legend
from wherenext.cli.pages.lifestyles import lifestyles_on
from wherenext.cli.pages.overview import overview_of
from wherenext.cli.pages.page import render
from wherenext.cli.pages.sketch import sketch_of
from wherenext.cli.pages.strips import latest_weeks, monday_of
from wherenext.cli.text import clock_text as clock
from wherenext.cli.text import length_text as length
from wherenext.engine import Engine


def report_of(engine: Engine, now: float, weeks: int, *, demo: bool = False) -> str:
    """The page for an engine at a time, with a strip for each day of its last `weeks`. It holds no coordinates."""
    timeline, forecast = engine.timeline(), engine.forecast(now)
    events = [event for event in timeline if event.kind != "gap"]
    legend = Legend(engine.bundle.event_types, engine.places())
    shown = latest_weeks(events, legend, weeks)
    days = [strip.day for week in shown.values() for strip in week if strip.blocks]
    day_guesses, kinds = lifestyles_on(days, engine, now)
    stops, flows, more_stops = stops_and_flows(timeline, legend)
    axis, lanes = lanes_of(forecast.futures, forecast.at, legend)
    ahead = [event for future in forecast.futures for event in (future.current, *future.events)]
    has_more = bool(events) and monday_of(events[0].start.date()) < min(shown)
    return render(
        "report.html",
        demo=demo,
        events=events,
        distance_km=sum(event.distance_m or 0 for event in events) / 1000,
        legend=legend,
        forecast=forecast,
        unseen=timedelta(seconds=forecast.observation_age_s or 0),
        axis=axis,
        lanes=lanes,
        future_key=legend.key(event.type for event in ahead),
        weeks=shown,
        key=legend.key(event.type for event in events),
        overview=overview_of(events, legend) if has_more else None,
        day_guesses=day_guesses,
        kinds=kinds,
        stops=stops,
        flows=flows,
        more_stops=more_stops,
        sketch=sketch_of(stops, flows) if len(stops) > 1 else None,
        clock=clock,
        length=length,
    )
