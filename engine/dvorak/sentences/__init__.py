"""What a card can say. Each sentence has its written form, its steps, and its worth to a bot.

Worth is in the points of judgement.py: a card toward a Bank of five is 8, and a pair is 6.
"""
