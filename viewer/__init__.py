"""The window: `state` holds what is open, `jobs` works on it, `panes` and `panels` show it."""
