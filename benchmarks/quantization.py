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
from wherenext_trainer.conversion import device_network


def main(source, target):
    bundle = load_bundle(source)
    models = {
        name: Model(
            to_tflite(device_network(bundle, name), quantize=False), model.vocabulary, model.weights, model.settings
        )
        for name, model in bundle.models.items()
    }
    write_bundle(replace(bundle, models=models), target)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
