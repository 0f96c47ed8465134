"""Finding where the complete object stands, from a partial scan alone."""
