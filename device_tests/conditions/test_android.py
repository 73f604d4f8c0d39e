"""Android's conditions, as the example app sets them: its pip list, the bridge, and LiteRT as a bare library."""

import inspect
import re
import shutil
import subprocess
import zipfile
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import ai_edge_litert
import pytest
from agreement import assert_agrees
from installing import ROOT, environment, run, site_packages

from wherenext import Engine
from wherenext.bridge import METHODS, Bridge

APP = ROOT / "examples/android/app"
GRADLE = (APP / "build.gradle.kts").read_text()


@pytest.fixture(scope="module")
def phone(wheel, tmp_path_factory):
    """A Python with exactly the app's pip list, and the SDK as Chaquopy packs it: bytecode and data, no source."""
    assert re.findall(r"\bpip \{(.*?)\}", GRADLE, re.DOTALL) == [' install("-r", "requirements.txt") ']
    assert (APP / re.search(r'srcDir\("(.*)"\)', GRADLE)[1]).resolve() == ROOT / "sdk"
    assert 'exclude("**/__pycache__/**", "wherenext/cli/**")' in GRADLE
    python = environment(tmp_path_factory.mktemp("phone"), "--only-binary", ":all:", "-r", APP / "requirements.txt")
    site = site_packages(python)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site, [name for name in archive.namelist() if re.match("wherenext/(?!cli/)", name)])
    run(python, "-m", "compileall", "-bq", site / "wherenext")
    for source in site.glob("wherenext/**/*.py"):
        source.unlink()
    return python


def test_the_pip_list_brings_nothing_without_an_android_build(phone):
    wheels = {path.parent.name.split("-")[0]: path.read_text() for path in site_packages(phone).glob("*/WHEEL")}
    assert [name for name, text in wheels.items() if "-none-any" not in text] == ["numpy"]


def test_the_bridge_answers_as_the_desktop_does(phone, play, desktop, tmp_path):
    assert f'"com.google.ai.edge.litert:litert:{version("ai-edge-litert")}"' in GRADLE
    shutil.copy(Path(ai_edge_litert.__file__).with_name("libLiteRt.so"), tmp_path)
    # Android has no zone files that Python can read, so the rules must come from the package tzdata.
    answers, conditions = play(phone, arguments=["bridge"], env={"LD_LIBRARY_PATH": tmp_path, "PYTHONTZPATH": ""})
    assert (conditions["numpy"][:5], conditions["runtime"], conditions["importable"]) == ("1.26.", "C API", [])
    assert_agrees(answers, desktop)


def test_an_app_without_the_library_fails_as_it_opens_the_bridge(phone, tmp_path):
    code = "from wherenext.bridge import Bridge; Bridge()"
    result = subprocess.run([phone, "-I", "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "BundleError: no TFLite runtime" in result.stderr.splitlines()[-1]


def test_the_kotlin_wrapper_calls_only_what_the_bridge_has():
    kotlin = next(APP.rglob("WhereNext.kt")).read_text()
    direct = set(re.findall(r'bridge\.callAttr\("(\w+)"', kotlin))
    assert direct == {name for name in vars(Bridge) if not name.startswith("_")}
    calls = re.findall(r'\bcall\("(\w+)"(.*)', kotlin)
    assert len(calls) > 10
    for method, rest in calls:
        assert method in METHODS
        inspect.signature(getattr(Engine, method)).bind(None, **dict.fromkeys(re.findall(r'"(\w+)" to ', rest)))
    inspect.signature(Engine).bind(**dict.fromkeys(re.findall(r'"(\w+)" to ', re.search("val options.*", kotlin)[0])))


def test_the_app_cannot_reach_the_network_or_a_backup():
    android, tools = "{http://schemas.android.com/apk/res/android}", "{http://schemas.android.com/tools}"
    manifest = ElementTree.parse(APP / "src/main/AndroidManifest.xml")
    merging = {line.get(f"{android}name"): line.get(f"{tools}node") for line in manifest.iter("uses-permission")}
    assert merging["android.permission.INTERNET"] == "remove"
    assert manifest.find("application").get(f"{android}allowBackup") == "false"
    assert "WhereNext(File(context.noBackupFilesDir," in next(APP.rglob("Worker.kt")).read_text()
