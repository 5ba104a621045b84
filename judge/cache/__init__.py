"""Files by content hash, shared safely between runs of the judge."""

from judge.cache.hashing import Digest, key_of
from judge.cache.store import Cache

__all__ = ["Cache", "Digest", "key_of"]
