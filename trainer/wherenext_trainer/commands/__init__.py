"""The commands of `wherenext-trainer`, one module each."""
