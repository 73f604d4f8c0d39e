"""Makes model bundles from location histories, real or simulated."""
