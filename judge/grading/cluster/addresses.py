"""Which addresses students' work and the answers may be sent to."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_private_channel(address: str) -> bool:
    """TLS, or this machine's loopback. Names are not looked up: a lookup could change."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme != "tcp" or "@" in parts.netloc:
            return parts.scheme == "tls"
        return parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False
