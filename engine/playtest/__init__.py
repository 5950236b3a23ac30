"""Playtesting: bots play the same deals under two sets of rules, and the results are compared.

`comparison.py` plays and counts, `estimates.py` holds the statistics, and `findings.py` says what is clear.
"""
