"""The architectures, their registry and their weight files."""
