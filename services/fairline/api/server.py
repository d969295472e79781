"""Running the API on granian."""

import gc
import logging
import multiprocessing
import os
import pkgutil
import signal
import socket
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from threadpoolctl import threadpool_limits

from fairline.api.access import is_loopback
from fairline.domain.errors import FairlineError, UnavailableError
from fairline.processes import end_with_parent, start_logging
from fairline.settings import Settings
from fairline.validation import checked

APPLICATION = f"{__name__}:application"
SECONDS_TO_STOP = 5
SECONDS_PER_THREAD = 0.001

log = logging.getLogger(__name__)


def claimable_address(host: str, port: int) -> str:
    """The host's IP address, once the port is seen to be free there.

    Granian would share a port with another server of its kind and say nothing.
    """
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server(address, family=family):
            return str(address[0])
    except (OSError, UnicodeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UnavailableError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host."
        ) from error


def url_of(address: str, port: int) -> str:
    """Where a client on this machine finds the server."""
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def public_on(address: str, environment: Mapping[str, str]) -> bool | None:
    """Whether private routes are open to all. None leaves them open to this machine alone."""
    if chosen := environment.get("FAIRLINE_PUBLIC"):
        return checked(chosen, bool, name="FAIRLINE_PUBLIC", from_text=True)
    return None if is_loopback(address) else False


def serve_api(host: str, port: int) -> None:
    public = public_on(claimable_address(host, port), os.environ)
    if public is False and not Settings.from_environment(os.environ).api_token:
        log.warning(
            "Nobody can see the dashboard until FAIRLINE_API_TOKEN or FAIRLINE_PUBLIC is set."
        )
    serve(APPLICATION, host, port, public)


def serve(target: str, host: str, port: int, *arguments: object) -> None:
    """Serve what the factory named by `target` makes of `arguments`, until SIGTERM or Ctrl-C."""
    address = claimable_address(host, port)
    log.info("Listening on %s.", url_of(address, port))
    Granian(
        target,
        address=address,
        port=port,
        interface=Interfaces.ASGI,
        websockets=False,
        log_level=LogLevels.error,
        # With no handlers of its own, its errors go through ours, which hides secrets.
        log_dictconfig={"loggers": {}},
        workers_kill_timeout=SECONDS_TO_STOP,
    ).serve(target_loader=partial(_make, arguments))


def _make(arguments: tuple[object, ...], target: str) -> Any:
    return pkgutil.resolve_name(target)(*arguments)


def application(public: bool | None = None) -> object:
    """Runs in granian's child process."""
    _end_with_server()
    from fairline.api.app import create_app

    start_logging("api")
    try:
        front = create_app(Settings.from_environment(os.environ), public)
    except FairlineError as error:
        sys.exit(f"Error: {error}")
    # Full collections would walk every object made at start-up, and show in the slowest requests.
    # Numba makes as many again when the first snapshot is served.
    front.app.on_startup.append(lambda: gc.freeze())
    front.app.state.shelf.on_first_served = gc.freeze
    # A forecast would otherwise wait 5 ms at a time for a thread that loads a snapshot or a page.
    sys.setswitchinterval(SECONDS_PER_THREAD)
    # BLAS's idle threads spin, and would take the cores from requests.
    threadpool_limits(1)
    return front


def _end_with_server() -> None:
    """An orphan would keep the port. Granian can miss a SIGTERM that comes while it starts."""
    end_with_parent(signal.SIGKILL)
    if (parent := multiprocessing.parent_process()) and not parent.is_alive():
        sys.exit(1)
