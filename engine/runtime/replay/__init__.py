"""The replay format, and playing one."""
