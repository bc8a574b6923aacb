"""One module to a topic. An entry is `make(n)`, which sets up and returns what is timed."""
