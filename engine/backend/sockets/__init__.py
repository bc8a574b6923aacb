"""WebSockets on a desktop or a server, through the `websockets` library of the extra `net`."""
