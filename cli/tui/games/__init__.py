"""Each game's own parts of the table, by the game's name."""

from cli.tui.games.dvorak import felt as dvorak_felt
from cli.tui.games.dvorak import pickers as dvorak_pickers
from cli.tui.games.dvorak import showdown
from cli.tui.games.pokeruno import felt as pokeruno_felt
from cli.tui.games.pokeruno import pickers as pokeruno_pickers
from cli.tui.table.display import GameDisplay

DISPLAYS = {
    "pokeruno": GameDisplay(
        pokeruno_felt.felt_rows, pokeruno_felt.draw_felt, pokeruno_felt.draw_ending, pokeruno_pickers.picker
    ),
    "dvorak": GameDisplay(
        dvorak_felt.felt_rows, dvorak_felt.draw_felt, showdown.draw_ending, dvorak_pickers.picker
    ),
}
