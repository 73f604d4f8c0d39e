"""`python -m wherenext`."""

from wherenext.cli import main

main()
