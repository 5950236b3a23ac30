"""All that a person sees. `run.py` is the way in."""
