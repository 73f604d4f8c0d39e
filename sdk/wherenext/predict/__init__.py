"""Forecasts from a timeline and a bundle."""
