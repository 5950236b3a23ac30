"""The signed log, and the one machine that judges it for players, spectators and verifiers. No I/O."""
