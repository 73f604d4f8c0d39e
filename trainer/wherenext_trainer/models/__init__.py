"""The Keras networks, and how each is trained."""
