"""Who sits at a table, who gathers its games, and chat. No I/O and no clock: the caller brings both."""
