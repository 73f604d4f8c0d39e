"""The errors that wherenext raises. Each message is one line that names the cause."""


class WherenextError(Exception):
    """The base of every error raised on purpose."""


class InputError(WherenextError, ValueError):
    """A file, a fix, an event or an argument cannot be used."""


class StateError(WherenextError):
    """A state file cannot be opened or written."""


class BundleError(WherenextError):
    """A model bundle cannot be read or written."""
