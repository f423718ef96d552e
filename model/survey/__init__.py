"""Pooling the answers of a real class or panel."""
