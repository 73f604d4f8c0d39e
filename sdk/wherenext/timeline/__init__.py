"""Fixes and ready-made events to a timeline of stays, trips and gaps."""
