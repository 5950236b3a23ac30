"""The front end for a seat with no person at it: `--auto`, and the lines of `--json`."""
