"""The JSON API. The pages change nothing except through it."""

import io
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import fastapi
from fastapi import APIRouter, Depends, Query, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

import wattcast
from wattcast.web.bodies import LARGEST_ID, body_of
from wattcast.web.guard import too_large
from wattcast.web.jobs import JOBS, Job
from wattcast.web.records import File, Limits, Record, Run
from wattcast.web.store import Store
from wattcast.web.workers import Workers

SANDBOX = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'"}

_ROWS = {
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Refusal(Record):
    error: str
    """The cause and the fix."""


class Server(Record):
    version: str
    """Of wattcast."""
    jobs: list[str]
    """Their names."""
    limits: Limits
    """As the server was started with."""
    used: int
    """The bytes that files and runs hold."""


async def _store(request: Request) -> Store:
    return request.app.state.store


async def _workers(request: Request) -> Workers:
    return request.app.state.workers


TheStore = Annotated[Store, Depends(_store)]
TheWorkers = Annotated[Workers, Depends(_workers)]
Id = Annotated[int, fastapi.Path(ge=1, le=LARGEST_ID)]
Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="Only runs with a lower id.")]

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # only for the schema: the guard checks the token
    responses={"4XX": {"model": Refusal, "description": "Refused"}},
)


@router.get("", tags=["Server"])
def server(store: TheStore) -> Server:
    """The version, the jobs, the limits and the storage in use."""
    return Server(version=wattcast.__version__, jobs=list(JOBS), limits=store.limits, used=store.used())


@router.post("/files", status_code=201, tags=["Files"])
def upload_file(store: TheStore, file: Annotated[UploadFile, fastapi.File(description="The file.")]) -> File:
    """Upload a CSV, text, workbook, Parquet, zip or gzip file, as multipart/form-data."""
    if not file.size:
        raise HTTPException(422, "The file is empty. Save it again, with its rows.")
    if file.size > store.limits.upload:
        raise too_large(store.limits)
    return store.add_file(file.filename or "", file.file)


@router.get("/files", tags=["Files"])
def list_files(store: TheStore) -> list[File]:
    """All files, newest first."""
    return store.files()


@router.get("/files/{id}", tags=["Files"])
def get_file(store: TheStore, id: Id) -> File:
    """One file's record."""
    return store.file(id)


@router.get("/files/{id}/content", response_class=FileResponse, tags=["Files"])
def download_file(store: TheStore, id: Id) -> Response:
    """The file as it was uploaded."""
    name = _safe(store.file(id).name)
    return FileResponse(_present(store.file_path(id)), media_type="application/octet-stream", filename=name)


@router.delete("/files/{id}", status_code=204, tags=["Files"])
def delete_file(store: TheStore, workers: TheWorkers, id: Id) -> None:
    """Delete a file and its inspections. Other runs keep their results; one that has not ended holds the file."""
    inspections = store.inspections(id)
    for run in inspections:
        workers.end(run.id, "cancelled")
    store.delete_file(id)
    for run in inspections:
        store.delete_run(run.id)


@router.post("/samples/{job}", tags=["Files"])
async def add_sample(store: TheStore, workers: TheWorkers, job: str) -> dict[str, Any]:
    """Add the simulated files for a job, unless they are there, and give options that start it on them."""
    chosen = job_named(job)
    options = dict(chosen.sample)
    for option, sample in chosen.uploads(options).items():
        stem = f"simulated-{sample}"
        present = [file for file in await run_in_threadpool(store.files) if file.simulated and stem in file.name]
        if not present:
            content = io.BytesIO(await workers.errand("sample", sample))
            present = [await run_in_threadpool(store.add_file, f"{stem}.csv", content, simulated=True)]
        options[option] = [present[0].id]
    return options


def _add_start(job: Job) -> None:
    def start(store: TheStore, workers: TheWorkers, body: Any) -> Run:
        options = body.model_dump(by_alias=True, exclude_none=True)
        run = store.add_run(job.name, options, [id for ids in job.uploads(options).values() for id in ids])
        workers.wake()
        return run

    start.__annotations__["body"] = body_of(job)
    name, description = f"start_{job.name.replace('-', '_')}", job.purpose
    router.post(f"/jobs/{job.name}", status_code=202, name=name, description=description, tags=["Jobs"])(start)


for _job in JOBS.values():
    _add_start(_job)


@router.get("/runs", tags=["Runs"])
def list_runs(
    store: TheStore,
    limit: Annotated[int, Query(ge=1, le=1000, description="The most to list. Default: 100.")] = 100,
    before: Before = None,
) -> list[Run]:
    """Runs, newest first."""
    return store.runs(limit, before)


@router.get("/runs/{id}", tags=["Runs"])
def get_run(store: TheStore, id: Id) -> Run:
    """One run. Poll this until its status is neither queued nor running."""
    return store.run(id)


@router.get("/runs/{id}/result", response_model=dict[str, Any], tags=["Runs"])
def get_result(store: TheStore, id: Id) -> Response:
    """What the command prints with --json."""
    return FileResponse(output(store, id, "result.json"))


@router.get("/runs/{id}/rows.{format}", response_class=FileResponse, tags=["Runs"])
async def download_rows(
    store: TheStore, workers: TheWorkers, id: Id, format: Literal["csv", "xlsx", "parquet"]
) -> Response:
    """What the command writes with -o."""
    path = await run_in_threadpool(output, store, id, "rows.csv" if format == "csv" else "rows.parquet")
    headers = await run_in_threadpool(_attachment, store, id, format)
    if format == "xlsx":  # slow to write, so only when asked for
        return Response(await workers.errand("workbook", str(path)), headers=headers, media_type=_ROWS[format])
    return FileResponse(path, headers=headers, media_type=_ROWS[format])


@router.get("/runs/{id}/report", response_class=FileResponse, tags=["Runs"])
def download_report(store: TheStore, id: Id) -> Response:
    """What the command writes with --report: one page that opens offline."""
    return FileResponse(output(store, id, "report.html"), headers=SANDBOX | _attachment(store, id, "html"))


@router.post("/runs/{id}/cancel", tags=["Runs"])
def cancel_run(store: TheStore, workers: TheWorkers, id: Id) -> Run:
    """Stop a run that is queued or running. One that has ended stays as it is."""
    workers.end(id, "cancelled")
    return store.run(id)


@router.delete("/runs/{id}", status_code=204, tags=["Runs"])
def delete_run(store: TheStore, workers: TheWorkers, id: Id) -> None:
    """Delete a run and its results, cancelling it first if need be."""
    store.delete_run(cancel_run(store, workers, id).id)


def job_named(name: str) -> Job:
    if name not in JOBS:
        raise HTTPException(404, f"There is no job {name!a}. Choose from {', '.join(JOBS)}.")
    return JOBS[name]


def output(store: Store, id: int, name: str) -> Path:
    if (status := store.run(id).status) != "done":
        raise HTTPException(409, f"Run {id} has no results: its status is {status}.")
    return _present(store.run_folder(id) / name)


def _present(path: Path) -> Path:
    if not path.exists():
        raise HTTPException(410, "This has been removed from the server's folder.")
    return path


def _attachment(store: Store, id: int, suffix: str) -> dict[str, str]:
    run = store.run(id)
    name = f"{'simulated-' * run.simulated}{run.job}-{id}.{suffix}"
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _safe(name: str) -> str:
    return re.sub(r"[^\w ().-]", "_", name)
