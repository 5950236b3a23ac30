"""Web pages: a replay, a live table and a playtest. Python does all the work, and the scripts only draw."""
