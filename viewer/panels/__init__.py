"""The widgets around the panes. Each reads the workspace and owns its own controls."""
