"""The full-screen front end.

`kit` has the canvas, keys and dialogs; `table` has the parts that every game's table shares; `games` has each
game's own parts. The modules at this level are the screens, and `router` chooses among those of a visit.
"""
