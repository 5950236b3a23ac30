"""The application, and the only way from a front end to a live game.

Theory of operation. A front end starts a session with a plan, sends it commands, and is handed snapshots;
see `plans`, `commands` and `model`. A snapshot is immutable and complete, so a front end holds no state of
the game, and can draw from the latest one alone. `changes` says what is new between two.

`Session` turns the plan into a seat at a table. From then on `TableDriver` joins the parts that do no I/O (a
`LobbyPeer`, and a node for each game) to the mesh, the disk and the clock. Whatever happens, be it a message,
a command or a tick, only wakes the driver. It then runs one pass, in which the lobby is updated, its orders
are carried out and a snapshot is published. Nothing else publishes while a table is open, so no snapshot
shows half of a change.

All of this runs on one trio thread, and so needs no locks. A node proves and writes to disk, so it works
in another thread, and is reached only through its `GameDriver`'s queue.

A front end's first screen must not wait for trio to load, so `plans`, `commands`, `model`, `changes`,
`background` and `watcher` do not import it.
"""
