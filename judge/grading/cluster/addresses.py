"""Which addresses students' work and the answers may be sent to."""

from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from judge.model.errors import InputError


def check_address(address: str) -> None:
    try:
        parts = _parts(address)
        well_formed = parts.scheme in ("tcp", "tls") and parts.hostname and parts.port
    except ValueError:
        well_formed = False
    if not well_formed:
        raise InputError(f"write the cluster {address} as tcp://HOST:PORT or tls://HOST:PORT")
    if not is_private_channel(address):
        raise InputError(
            f"{address} would carry students' work and the answers unencrypted; "
            "use a tls:// address, or one on loopback such as tcp://127.0.0.1:8786"
        )


def is_private_channel(address: str) -> bool:
    """TLS, or this machine's loopback. Names are not looked up: a lookup could change."""
    try:
        parts = _parts(address)
        if parts.scheme != "tcp" or "@" in parts.netloc:
            return parts.scheme == "tls"
        return parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False


def _parts(address: str) -> SplitResult:
    return urlsplit(address if "://" in address else f"tcp://{address}")
