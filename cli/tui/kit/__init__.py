"""What screens are made of: a canvas, cards, keys, dialogs, and the terminal behind them."""
