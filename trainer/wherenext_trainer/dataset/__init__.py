"""From location files to examples on disk. Nothing here imports Keras, so workers start quickly."""
