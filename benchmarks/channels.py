"""The CNN paper's comparison of channels, on the student diaries' training rows: three random 80/20 splits by person.

python benchmarks/channels.py SHARED

A channel that is left out is taken out of the data, so the blend cannot use it either.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

import wherenext
from wherenext.observations import History
from wherenext.predict.category_cnn import LABELS, MODEL_NAME, Vocabulary, WindowEncoder
from wherenext.readers import read_people
from wherenext_trainer import conversion, training
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.dataset.preparation import prepare
from wherenext_trainer.job import Job
from wherenext_trainer.settings import CnnLearning, TrainingSettings

CHANNELS = {
    "Place only": ("category",),
    "Plus purpose": ("category", "purpose"),
    "Plus mood and company": ("category", "mood", "company"),
    "All five": ("category", "purpose", "mood", "company", "hour"),
}


def markov(known, asked):
    """The paper's baseline: one first-order chain for everyone."""
    after = defaultdict(Counter)
    for visits in known:
        for visit, following in pairwise(visits):
            after[visit.category][following.category] += 1
    return [after[visit.category].most_common(1)[0][0] for visits in asked for visit in visits[:-1]]


def trained(known, channels, seed):
    sources = [partial(list, [(str(number), History(events=visits))]) for number, visits in enumerate(known)]
    settings = TrainingSettings(categories=CnnLearning(channels=channels, kernel_sizes=(6,), separable=False))
    with tempfile.TemporaryDirectory() as folder:
        job, base = Job(Path(folder), settings, seed), wherenext.load_bundle()
        return conversion.convert(training.train(prepare(sources, Recipe(), base, job), base.settings, base, job))


def guesses(bundle, asked):
    """Those of the CNN alone, and of the blend."""
    cnn, alone, blended = bundle.models[MODEL_NAME], [], []
    vocabulary = Vocabulary.of(cnn)
    for visits in asked:
        engine, person = wherenext.Engine(bundle=bundle), Recipe().person("", History(events=visits))
        encoder, stays = WindowEncoder(vocabulary, person.words.texts), person.stays
        for count, visit in enumerate(visits[:-1], 1):
            window = encoder.window(stays[:count], stays["category"][:count], visit.start + visit.start_offset_s)
            alone.append(vocabulary.values["low"][cnn(window[np.newaxis])[0, 1 : vocabulary.size("low")].argmax()])
            engine.add_history(History(events=[visit]))
            blended.append(next(value for value, _ in engine.next_categories(2, now=visit.start) if value))
    return alone, blended


def main(shared):
    people = [history.events for _, history in read_people(shared / "data/student-diaries/train.csv.gz")]
    scores = defaultdict(list)
    for seed in range(3):
        order, cut = np.random.default_rng(seed).permutation(len(people)), len(people) // 5
        truth = [visit.category for number in order[:cut] for visit in people[number][1:]]
        answers = {
            "Markov chain": markov(*([people[number] for number in part] for part in (order[cut:], order[:cut])))
        }
        for name, channels in CHANNELS.items():
            hidden = dict.fromkeys(set(LABELS) - set(channels))
            seen = [[visit._replace(**hidden) for visit in people[number]] for number in order]
            answers[f"{name}, CNN"], answers[f"{name}, blend"] = guesses(
                trained(seen[cut:], channels, seed), seen[:cut]
            )
        for name, answer in answers.items():
            scores[name].append([accuracy_score(truth, answer), f1_score(truth, answer, average="macro")])
    for name, rows in scores.items():
        (accuracy, f1), (accuracy_sd, f1_sd) = 100 * np.mean(rows, axis=0), 100 * np.std(rows, axis=0, ddof=1)
        print(f"{name:30} accuracy {accuracy:.1f} ± {accuracy_sd:.1f}, macro F1 {f1:.1f} ± {f1_sd:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
