"""One training loop, a recipe for each architecture, and run folders."""
