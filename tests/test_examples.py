import os
import re
import shutil
from pathlib import Path

import pytest

from commands import run
from wherenext.cli.commands import DEMO_FIXES
from wherenext_trainer.settings import TrainingSettings, read_settings

ROOT = Path(__file__).parent.parent


def samples(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if samples(page, "python")]


def test_the_live_app_warms_the_car():
    assert "at work: warming the car for commute home" in run("python", ROOT / "examples" / "live_app.py").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_python_runs_from_top_to_bottom(page, tmp_path):
    (copy := tmp_path / DEMO_FIXES.relative_to(ROOT)).parent.mkdir(parents=True)
    shutil.copy(DEMO_FIXES, copy)
    result = run(
        "python", "-c", "\n".join(samples(page, "python")), cwd=tmp_path, env=os.environ | {"WHERENEXT_NUMBA": "0"}
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_the_documented_settings_are_the_defaults(tmp_path):
    (path := tmp_path / "settings.toml").write_text(samples(ROOT / "docs" / "training.md", "toml")[0])
    assert read_settings(path) == TrainingSettings()


def test_a_first_run_says_that_it_compiles_and_a_second_does_not(tmp_path):
    code = "import wherenext; engine = wherenext.Engine(); engine.add_visit(1.7e9, place='a'); engine.timeline()"
    first, second = (run("python", "-c", code, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}) for _ in range(2))
    assert (first.stderr.count("is compiling"), second.stderr) == (1, "")
