"""Debian's aarch64 Python with the aarch64 wheels, on the emulated processor of a Raspberry Pi 4.

Compiling the kernels takes minutes there, so they run plain unless WHERENEXT_ARM_NUMBA is 1.
"""

import os

import pytest
from agreement import assert_agrees
from installing import CONSTRAINTS, program, run, uv

NUMBA = os.environ.get("WHERENEXT_ARM_NUMBA", "0")
# LiteRT's processor detection crashes on the host's own description.
CORE = """processor\t: {}
Features\t: fp asimd evtstrm crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 3

"""


def unpack_debian(folder, *packages):
    """Unpack arm64 packages with all that they need, through a state of apt's that is apart from the host's."""
    for part in ("lists/partial", "archives/partial"):
        (folder / part).mkdir(parents=True)
    (folder / "status").touch()
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::State": folder,
        "Dir::State::status": folder / "status",
        "Dir::Cache": folder,
        "Debug::NoLocking": "true",
    }
    apt = [program("apt-get"), "-qq", *(f"--option={name}={value}" for name, value in settings.items())]
    run(*apt, "update")
    run(*apt, "install", "--download-only", "--no-install-recommends", *packages)
    for archive in folder.glob("archives/*.deb"):
        run("dpkg-deb", "--extract", archive, folder / "root")
    return folder / "root"


@pytest.fixture(scope="module")
def board(wheel, tmp_path_factory):
    """The command that starts Python on the board, and its site-packages."""
    qemu, folder = program("qemu-aarch64-static"), tmp_path_factory.mktemp("board")
    root, site = unpack_debian(folder, "python3", "libstdc++6", "libgomp1"), folder / "site"
    python = (root / "usr/bin/python3").resolve()
    target = "--python-platform", "aarch64-manylinux_2_36", "--python-version", python.name.removeprefix("python")
    uv("pip", "install", "--target", site, *target, "--only-binary", ":all:", "--constraint", CONSTRAINTS, wheel)
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc/cpuinfo").write_text("".join(map(CORE.format, range(os.cpu_count()))))
    return (qemu, "-cpu", "cortex-a72", "-L", root, python), site


def test_a_board_answers_as_the_desktop_does(board, play, desktop):
    python, site = board
    answers, conditions = play(*python, env={"PYTHONPATH": site, "WHERENEXT_NUMBA": NUMBA})
    assert (conditions["machine"], conditions["runtime"]) == ("aarch64", "ai_edge_litert")
    assert conditions["compiled"] == (NUMBA == "1")
    assert_agrees(answers, desktop)


def test_so_does_the_bridge_with_the_c_api_as_on_a_phones_processor(board, play, desktop):
    python, site = board
    arguments = "bridge", site / "ai_edge_litert/libLiteRt.so"
    answers, conditions = play(*python, arguments=arguments, env={"PYTHONPATH": site, "WHERENEXT_NUMBA": 0})
    assert (conditions["machine"], conditions["runtime"]) == ("aarch64", "C API")
    assert_agrees(answers, desktop)
