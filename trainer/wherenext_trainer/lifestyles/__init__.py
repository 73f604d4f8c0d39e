"""Finds kinds of day without labels, and trains and compares the models that name them. See `docs/lifestyles.md`."""
