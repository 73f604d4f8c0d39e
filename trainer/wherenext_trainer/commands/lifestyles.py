"""`wherenext-trainer lifestyles`. Keras and the rest load only once the arguments are good."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from wherenext.cli.terminal import note, progress_bars
from wherenext.errors import InputError
from wherenext.timeline.clock import parse_zone
from wherenext.timeline.settings import Settings
from wherenext.venues import load_venues
from wherenext_trainer.commands.backend import check_backend, choose_backend, native_logs_hidden
from wherenext_trainer.commands.options import Dask, Data, Jobs, Seed, SettingsFile, VenueFile, Zone, require
from wherenext_trainer.commands.outputs import check_folder, write_folder
from wherenext_trainer.dataset.people import Recipe, sources_in


def lifestyles(
    data: Data,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the tables and pictures.")],
    count: Annotated[int | None, Option(min=2, max=80, help="How many. By default, the index chooses.")] = None,
    seed: Seed = 0,
    settings: SettingsFile = None,
    tz: Zone = None,
    venues: VenueFile = None,
    jobs: Jobs = None,
    dask: Dask = None,
) -> None:
    """Find a cohort's kinds of day without labels, and compare the models that name them."""
    check_backend()
    choose_backend(large=False)
    require("gensim", "hmmlearn", "matplotlib", "rapidfuzz", "scikit_posthocs", "sklearn")
    import msgspec

    from wherenext_trainer.dataset.preparation import read_people
    from wherenext_trainer.dataset.workers import workers
    from wherenext_trainer.job import Stopwatch
    from wherenext_trainer.lifestyles.cohort import gather
    from wherenext_trainer.settings import read_settings

    given, zone = read_settings(settings), parse_zone(tz)
    own = msgspec.structs.replace(given.lifestyles, count=count or given.lifestyles.count)
    if venues:
        load_venues(venues)
    recipe = Recipe(replace(Settings(), **given.timeline), zone, venues=venues and venues.absolute())
    sources = sources_in(data, zone)
    check_folder(out, data)
    with native_logs_hidden(), progress_bars() as show:
        report = Stopwatch(show)
        with tempfile.TemporaryDirectory() as folder, workers(jobs, dask):
            cohort = gather(read_people(sources, recipe, Path(folder), report, note)[0], own.max_missing_h)
        if lack := cohort.lack(own):
            raise InputError(lack)
        from wherenext_trainer.lifestyles import pictures, tables
        from wherenext_trainer.lifestyles.study import run_study

        study = run_study(cohort, own, seed, report)
    page = tables.summary(study)
    print(page)
    texts = tables.csv_files(study) | {"study.md": page}
    files = {name: text.encode() for name, text in texts.items()}
    files["settings.json"] = msgspec.json.encode({"seed": seed, "lifestyles": own, "timeline": recipe.settings})
    write_folder(out, files | pictures.png_files(cohort, study.found, study.lifestyles))
    print(f"Wrote the tables and pictures to {out}. {report}")
