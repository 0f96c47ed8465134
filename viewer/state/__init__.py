"""What is open, chosen and computed. Nothing here imports Qt or VTK."""
