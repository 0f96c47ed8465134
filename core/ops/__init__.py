"""Geometry on point sets: `search` for numpy arrays, `batched` for tensors on any device."""
