import sys

from cli.main import main

if getattr(sys, "frozen", False):
    import multiprocessing

    multiprocessing.freeze_support()  # The single file's worker processes start here too, and go no further.

sys.exit(main())
