"""The model bundle: one read-only FlatBuffers file from the trainer. See `docs/bundle.md`."""

from wherenext.bundle.loader import Bundle, load_bundle

__all__ = ["Bundle", "load_bundle"]
