"""Attention, pooling and expansion blocks that models share."""
