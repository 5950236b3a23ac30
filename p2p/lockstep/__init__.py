"""One process in one game: what it signs, saves and passes on. The caller brings clock, disk and peers."""
