"""Writes a copy of a bundle whose models keep their float weights, to score beside the int8 original.

python benchmarks/quantization.py BUNDLE FLOAT_BUNDLE
"""

import sys
from dataclasses import replace
from pathlib import Path

from wherenext import load_bundle
from wherenext.bundle.runtime import Model
from wherenext_converters.tflite import to_tflite
from wherenext_converters.writer import write_bundle
from wherenext_trainer.event_training import network_of
from wherenext_trainer.fitting import load_weights
from wherenext_trainer.place_network import build_ranker


def main(source, target):
    bundle, ranker = load_bundle(source), build_ranker()
    load_weights(ranker, bundle.models["places"].weights)
    models = {
        name: Model(to_tflite(network, quantize=False), bundle.models[name].vocabulary, bundle.models[name].weights)
        for name, network in (("events", network_of(bundle).one_step()), ("places", ranker))
    }
    write_bundle(replace(bundle, models=bundle.models | models), target)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
