"""Scores a bundle by replaying held-out histories through the SDK, beside counting baselines."""
