"""Trains one network afresh for each fold of the study, compiling it only once."""

import math

import keras
import numpy as np

from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.networks import Shape, build_network
from wherenext_trainer.lifestyles.settings import WEIGHT_DECAY, LifestyleSettings
from wherenext_trainer.models.fitting import predict

_STEPS_A_CALL = 50


class Learner:
    """A `Classifier`. Every fold starts from the same weights and takes the same number of steps.

    Nothing stops it early, so no part of a fold is needed for validation and none can leak.
    """

    def __init__(self, shape: Shape, settings: LifestyleSettings, labels: Table, seed: int) -> None:
        steps = _STEPS_A_CALL * math.ceil(settings.epochs * len(labels) / settings.batch / _STEPS_A_CALL)
        self._batch, self._examples, self._seed = settings.batch, steps * settings.batch, seed
        keras.utils.set_random_seed(seed)
        self._network = network = build_network(shape, int(labels.max()) + 1)
        rate = keras.optimizers.schedules.CosineDecay(0.0, steps, warmup_target=settings.rate, warmup_steps=steps // 20)
        network.compile(
            keras.optimizers.AdamW(rate, weight_decay=WEIGHT_DECAY, global_clipnorm=1.0),
            "sparse_categorical_crossentropy",
            jit_compile="auto",  # On a CPU, TensorFlow runs these small networks faster without XLA.
            steps_per_execution=_STEPS_A_CALL,
        )
        network.optimizer.build(network.trainable_variables)
        # On JAX, a model that takes several steps a call cannot predict a single batch.
        self._predictor = keras.Model(network.input, network.output)
        variables = *network.variables, *network.optimizer.variables
        self._start = [(variable, np.array(variable.numpy())) for variable in variables]

    def __call__(self, days: Table, labels: Table, asked: Table) -> Table:
        for variable, values in self._start:
            variable.assign(values)
        random, passes = np.random.default_rng(self._seed), math.ceil(self._examples / len(days))
        rows = np.concatenate([random.permutation(len(days)) for _ in range(passes)])[: self._examples]
        self._network.fit(days[rows].astype(np.float32), labels[rows], self._batch, shuffle=False, verbose=0)
        return np.asarray(predict(self._predictor, asked).argmax(axis=1))
