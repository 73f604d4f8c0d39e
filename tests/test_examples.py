import re
from pathlib import Path

from commands import run

ROOT = Path(__file__).parent.parent


def test_the_live_app_warms_the_car():
    assert "at work: warming the car for commute home" in run("python", ROOT / "examples" / "live_app.py").stdout


def test_the_readmes_python_runs():
    code = re.search("```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    result = run("python", "-c", code, cwd=ROOT)
    assert (result.stderr, "place-2" in result.stdout) == ("", True)
