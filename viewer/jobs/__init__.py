"""Everything slow, from reading to export, on worker threads."""
