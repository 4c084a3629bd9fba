"""The application: the guard, then the API and the pages, over one store and its workers."""

import errno
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

import wattcast
from wattcast.web import api, pages
from wattcast.web.access import Access
from wattcast.web.bodies import complaint
from wattcast.web.guard import Guard, refusal
from wattcast.web.jobs import JOBS
from wattcast.web.store import Store
from wattcast.web.workers import Workers


def create_app(store: Store, access: Access) -> ASGIApp:
    workers = Workers(store)

    @asynccontextmanager
    async def working(_: FastAPI) -> AsyncIterator[None]:
        workers.start()
        try:
            yield
        finally:
            workers.stop()

    app = FastAPI(
        title="wattcast",
        version=wattcast.__version__,
        description="Upload a file, start a job on it, poll the run, and fetch its results. "
        "A server with a token needs the header 'Authorization: Bearer TOKEN'.",
        docs_url=None,  # the stock pages load their scripts from other sites
        redoc_url=None,
        lifespan=working,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys([HTTPException, RequestValidationError, Exception], _explain),
    )
    app.state.store, app.state.workers, app.state.access = store, workers, access
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    return Guard(app, access, store.limits)


async def _explain(request: Request, error: Exception) -> Response:
    """As JSON for the API, and otherwise as a page."""
    path, headers = request.url.path, {"Connection": "close"}  # as Uvicorn does after a fault
    if isinstance(error, RequestValidationError):
        status, message, headers = 422, complaint(error.errors(), JOBS.get(path.removeprefix("/api/jobs/"))), {}
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
        status, message = 507, "The server's disk is full. Delete some files or runs."
    else:
        status, message = 500, "Something went wrong in the server. Its log has the details."
    if path.startswith("/api"):
        return refusal(status, message, headers)
    if message == "Not Found" or isinstance(error, RequestValidationError):
        status, message = 404, "There is no page here."
    return pages.render("error", status, message=message)
