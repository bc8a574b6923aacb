"""Online play with rollback. Nothing here opens a socket: a platform brings a `Network`."""
