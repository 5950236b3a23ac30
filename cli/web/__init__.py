"""A game as one web page. Python works out every position and sentence, and the page's script only draws."""
