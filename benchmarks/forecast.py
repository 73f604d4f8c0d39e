"""The beam search beside the stock TFLite form of the same weights, and each question's cost as history grows.

python benchmarks/forecast.py
"""

import itertools
from functools import partial

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from timing import best_cpu_s

import wherenext
from wherenext import jit
from wherenext.bundle.loader import STARTER
from wherenext.observations import History
from wherenext.predict import beam
from wherenext.predict.event_encoder import WINDOW
from wherenext.predict.event_model import EventModel, Prediction
from wherenext_converters.tflite import to_tflite
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.models.event_training import network_of
from wherenext_trainer.simulator import simulate_person

WIDTH, DEPTH = 5, 8


def stock_s(tflite, windows, resolver):
    """Only the model's runs are timed, as if choosing and encoding the hypotheses cost nothing."""
    interpreter = Interpreter(model_content=tflite, num_threads=1, experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    source, result = interpreter.get_input_details()[0]["index"], interpreter.get_output_details()[0]["index"]

    def run():
        interpreter.set_tensor(source, windows)
        interpreter.invoke()
        interpreter.get_tensor(result)

    return DEPTH * best_cpu_s(run, 9, 20)


def beams(events):
    bundle = wherenext.load_bundle()
    model, person = EventModel(bundle), Recipe().person("", History(events=events))
    steps = model.encoder.steps(person.events[-WINDOW:], person.words.texts)
    ours = best_cpu_s(
        partial(beam.search, model, Prediction.of(model.run(steps)[-1]), steps[-1]["local"], WIDTH, DEPTH), 9, 100
    )
    tflite = to_tflite(network_of(bundle).whole_window(WIDTH))
    windows = np.stack([model.encoder.encode(steps)] * WIDTH)
    resolvers = OpResolverType.AUTO, OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    stock = min(stock_s(tflite, windows, resolver) for resolver in resolvers)
    print(
        f"Beam of width {WIDTH} and depth {DEPTH}: {ours * 1e3:.2f} ms; stock {stock * 1e3:.2f} ms; {stock / ours:.0f}x"
    )
    return stock


def growth(events, days, stock):
    """Each question is about a new second, so that no answer is a kept one."""
    known = sum(event.start < events[0].start + days * 86400 for event in events)
    engine, later, seconds = wherenext.Engine(), iter(events[known:]), itertools.count(1)
    engine.add_history(History(events=events[:known]))
    latest = next(later)

    def add():
        nonlocal latest
        latest = next(later)
        if latest.mode:
            engine.add_trip(latest.start, mode=latest.mode)
        else:
            details = {name: getattr(latest, name) for name in ("place", "lat", "lon", "type", "category", "purpose")}
            engine.add_visit(latest.start, **details)

    def ask():
        engine.forecast(latest.start + next(seconds))

    add()
    # 32 events take in one move of the LSTM's window.
    times = [best_cpu_s(ask, 9, 20), best_cpu_s(lambda: (add(), engine.forecast(latest.start)), 5, 32)]
    jit.use_numba(False)
    times += [best_cpu_s(ask, 9, 5), best_cpu_s(lambda: (add(), engine.forecast(latest.start)), 3, 32)]
    jit.use_numba(True)
    print(f"{days:6,} {known:7,}", *(f"{time * 1e3:8.2f} ms {stock / time:4.1f}x" for time in times))


def main():
    events = simulate_person(1, 3700, routine="office").events
    stock = beams(events[:500])
    print("  days  events          forecast     add, forecast     without Numba     add, forecast")
    for days in (30, 365, 3650):
        growth(events, days, stock)
    print(f"The starter: {STARTER.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
