"""Pokeruno, by Christine Mi and Yuecheng Zhou. The rules are in rules.md."""
