"""The line-by-line mode, for screen readers, pipes and consoles that can do no more."""
