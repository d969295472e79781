"""Errors as RFC 9457 problem details."""

import logging
from http import HTTPStatus

from litestar import Response
from litestar.exceptions import HTTPException, ValidationException
from msgspec import UNSET, Struct, UnsetType

from fairline.api.inputs import AnyRequest
from fairline.domain.errors import (
    FairlineError,
    InvalidInputError,
    NotFittedError,
    NotFoundError,
    UnknownTeamError,
)

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    InvalidInputError: HTTPStatus.BAD_REQUEST,
    NotFoundError: HTTPStatus.NOT_FOUND,
    NotFittedError: HTTPStatus.CONFLICT,
    FairlineError: HTTPStatus.SERVICE_UNAVAILABLE,
}

log = logging.getLogger(__name__)


class Problem(Struct, frozen=True, kw_only=True):
    """What went wrong. `suggestions` come with a team's name that was not recognised."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    suggestions: tuple[str, ...] | UnsetType = UNSET


def problem_response(request: AnyRequest, error: Exception) -> Response[Problem]:
    headers = None
    if isinstance(error, FairlineError):
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        detail = str(error)
    elif isinstance(error, ValidationException) and isinstance(error.extra, list):
        status = HTTPStatus.BAD_REQUEST
        detail = "; ".join(f"{each['key']}: {each['message']}" for each in error.extra)
    elif isinstance(error, HTTPException):
        status, detail, headers = HTTPStatus(error.status_code), error.detail, error.headers
    else:
        log.error("%s %r failed", request.method, request.scope["path"], exc_info=error)
        status, detail = HTTPStatus.INTERNAL_SERVER_ERROR, "The server's log has the cause."
    problem = Problem(
        title=status.phrase,
        status=status.value,
        detail=detail,
        suggestions=error.suggestions if isinstance(error, UnknownTeamError) else UNSET,
    )
    return Response(problem, status_code=status.value, media_type=MEDIA_TYPE, headers=headers)
