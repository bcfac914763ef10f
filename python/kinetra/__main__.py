"""The `kinetra` command."""

import signal
import sys

from kinetra import _core

__all__: list[str] = []


def main() -> int:
    """Carries out the command line, and returns the exit status."""
    # Python's own handler would only take note of Ctrl-C until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.execute(["kinetra", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
