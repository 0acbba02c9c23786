"""`python -m ridgeflow` is the `ridgeflow` command."""

import sys

from ridgeflow.commands.main import main

if __name__ == "__main__":
    sys.exit(main())
