"""Turns what the trainer has learnt into what a device reads."""
