"""Choosing a slice and laying a model on it, before there is a TPU."""
