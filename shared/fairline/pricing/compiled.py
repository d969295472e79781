"""The one way in which numeric loops are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from fairline.domain.games import MAX_SCORE

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_OPTIONS = {"cache": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}

# Numba's cache sees a change only in a function's own file, and would keep its old copy of a loop
# or constant from another. Those that are shared are here, so the cache's names follow this folder.
_SHARED_SOURCE = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
_EDITION = zlib.crc32(_SHARED_SOURCE, MAX_SCORE)


def compiled(function: Function, *, nogil: bool = True) -> Function:
    """Other threads run meanwhile, such as the one that renews a worker's lease."""
    function.__qualname__ += f"_{_EDITION:08x}"
    return cast(Function, numba.njit(function, nogil=nogil, **_OPTIONS))


def compiled_brief(function: Function) -> Function:
    """For a call of microseconds, which would wait longer to get the GIL back than it runs."""
    return compiled(function, nogil=False)
