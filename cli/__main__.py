import sys

from cli.main import main

if getattr(sys, "frozen", False):
    import multiprocessing

    multiprocessing.freeze_support()  # A user's bot may use it, and its processes then start here.

sys.exit(main())
