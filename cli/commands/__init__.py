"""One module for each command, with `add_arguments(parser)` and `run(args)`, which gives the exit code."""
