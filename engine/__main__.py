"""`python -m engine` is the `hesper` command."""

from engine.tools.cli import main

main()
