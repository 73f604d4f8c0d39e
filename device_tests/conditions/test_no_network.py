"""A network namespace with no interface up, in which every network call of every library is traced."""

import pytest
from agreement import assert_agrees
from installing import program, run, site_packages


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "network calls"


@pytest.fixture
def offline(trace):
    """The command that runs another in the namespace."""
    tracer = program("strace"), "-fqq", "--seccomp-bpf", "--trace=%network", "--signal=none", f"--output={trace}"
    return program("unshare"), "--map-root-user", "--net", *tracer


def test_the_namespace_is_empty_and_a_native_socket_is_seen(offline, trace, installed):
    assert "LOCAL" not in run(*offline, "cat", "/proc/net/fib_trie")  # No address of its own, not even a loopback one.
    run(*offline, installed, "-c", "import ctypes; ctypes.CDLL(None).socket(1, 1, 0)")
    assert "socket(AF_UNIX" in trace.read_text()


def test_the_engine_answers_as_the_desktop_does_without_a_socket(offline, trace, installed, play, desktop):
    answers, conditions = play(*offline, installed)
    assert (conditions["compiled"], trace.read_text()) == (True, "")
    assert_agrees(answers, desktop)


def test_the_c_api_opens_none(offline, trace, installed, play):
    library = site_packages(installed) / "ai_edge_litert/libLiteRt.so"
    _, conditions = play(*offline, installed, arguments=["bridge", library], env={"WHERENEXT_NUMBA": 0})
    assert (conditions["runtime"], trace.read_text()) == ("C API", "")


def test_the_command_opens_none(offline, trace, installed, log):
    assert '"arrival"' in run(*offline, installed.with_name("wherenext"), "watch", input=log)
    assert trace.read_text() == ""
