import ipaddress
import os
import re
import socket
from collections.abc import Sequence
from typing import Annotated

from lexstore import Error, InvalidOption, Store
from lexstore.base.progress import say
from lexstore.errors import require_extra

_MAX_HEAD_BYTES = 300_000  # a passage of the longest, percent-encoded, fits in the address


def serve(
    store: Store,
    *,
    port: Annotated[int, "The port; 0 for any that is free."] = 8000,
    host: Annotated[
        str, "The address to listen on. Any but loopback needs LEXSTORE_TOKEN."
    ] = "127.0.0.1",
    allow_host: Annotated[
        Sequence[str], "A name that clients call the server by; repeat for more."
    ] = (),
) -> None:
    """Serve the explorer: read-only pages and a JSON API."""
    require_extra("web", "uvicorn", "The explorer")
    require_extra("web", "fastapi", "The explorer")
    import uvicorn

    from lexstore.interfaces.web.app import create_app

    token = os.environ.get("LEXSTORE_TOKEN") or None
    if token and not re.fullmatch(r"[\w.~+/=-]{16,}", token, re.ASCII):
        raise InvalidOption(
            "LEXSTORE_TOKEN needs 16 or more letters and digits. `openssl rand -hex 16` makes one."
        )
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (token or ipaddress.ip_address(address[0]).is_loopback):
            raise InvalidOption(
                f"Others could reach {host}. Set LEXSTORE_TOKEN to a secret that they must give."
            )
        listener = socket.create_server((str(address[0]), port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise Error(
            f"Cannot listen on {host}, port {port}: {error}. Check --host and --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown = f"[{host}]" if ":" in host else host
    say(f"The explorer is at http://{shown}:{listener.getsockname()[1]}/ until Ctrl-C.")
    app = create_app(store, token, [host, socket.gethostname(), *allow_host])
    # No access log: addresses hold people's texts, and perhaps the token.
    settings = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        log_level="warning",
        access_log=False,
        h11_max_incomplete_event_size=_MAX_HEAD_BYTES,
    )
    uvicorn.Server(settings).run([listener])
