"""The pages. They only read: their script makes changes through the API."""

import json
from pathlib import Path
from typing import Annotated, Any

import fastapi
import jinja2
from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException

from wattcast.report import assets
from wattcast.report.parts import printable
from wattcast.web import forms, reference
from wattcast.web.access import COOKIE
from wattcast.web.api import SANDBOX, Before, Id, TheStore, job_named, output
from wattcast.web.comparison import MOST_COMPARED, Comparison, settings_of
from wattcast.web.jobs import INSPECT, JOBS, KINDS, Job
from wattcast.web.records import Run, size_in_words
from wattcast.web.store import Store

_HERE = Path(__file__).parent
_STATIC = {
    **{path.name: path for path in (_HERE / "static").iterdir()},
    "page.css": assets.FOLDER / "page.css",
    "plotly.js": assets.plotly_script(),
}
_RECENT, _RUNS_ON_A_PAGE, _MONTH = 5, 100, 30 * 24 * 3600
_QUESTIONS = [job for job in JOBS.values() if job.name != INSPECT]

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"size": size_in_words, "text": printable}
_templates.globals |= {"JOBS": JOBS, "KINDS": KINDS, "settings_of": settings_of, "address_of": forms.address_of}

router = APIRouter()


def render(template: str, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), status)


@router.get("/")
def home(store: TheStore) -> Response:
    runs = store.runs(_RECENT, inspections=False)
    return render("home", questions=_QUESTIONS, files=store.files()[:_RECENT], runs=runs, limits=store.limits)


@router.get("/files")
def files(store: TheStore) -> Response:
    return render("files", files=store.files(), used=store.used(), limits=store.limits)


@router.get("/files/{id}")
def file(store: TheStore, id: Id) -> Response:
    run = next(iter(store.inspections(id)), None)
    given, glance = run.options if run else {"source": [id]}, _glance(store, run)
    kind = glance["holds"] if glance["holds"] in KINDS else "load"
    return render(
        "file",
        file=store.file(id),
        run=run,
        kind=kind,
        glance=glance,
        digest=_digest(store, run.id) if run and run.status == "done" else None,
        form=forms.form_of(INSPECT, KINDS[kind].options, KINDS[kind].first, given),
        questions=[(job, forms.carried_to(job, given)) for job in _QUESTIONS if job.kind == kind],
        files=store.files(),
    )


@router.get("/ask/{name}")
def ask(store: TheStore, request: Request, name: str) -> Response:
    job, query = job_named(name), request.query_params
    given = {option: query.getlist(option) for option in query if option in job.options}
    return render("ask", **_asking(store, job, given))


@router.get("/runs")
def runs(store: TheStore, before: Before = None) -> Response:
    found = store.runs(_RUNS_ON_A_PAGE + 1, before, inspections=False)
    return render("runs", runs=found[:_RUNS_ON_A_PAGE], older=len(found) > _RUNS_ON_A_PAGE)


@router.get("/runs/{id}")
def run(store: TheStore, id: Id) -> Response:
    run = store.run(id)
    if run.status == "failed":  # back to its form, with the error in place
        return render("ask", **{**_asking(store, JOBS[run.job], run.options), "failed": run})
    return render("run", run=run, job=JOBS[run.job])


@router.get("/runs/{id}/frame")
def framed_report(store: TheStore, id: Id) -> Response:
    """The page around a sandboxed frame cannot measure it, so the report is given a script that tells its height."""
    report, script = output(store, id, "report.html").read_bytes(), _STATIC["framed.js"].read_bytes()
    return HTMLResponse(b"%b<script>%b</script>" % (report, script), headers=SANDBOX)


@router.get("/compare")
def compare(store: TheStore, run: Annotated[list[Id], Query(default_factory=list)]) -> Response:
    if not 2 <= len(ids := sorted(set(run))) <= MOST_COMPARED:
        raise HTTPException(422, f"Choose from 2 to {MOST_COMPARED} finished runs to compare.")
    return render("compare", compared=Comparison([store.run(id) for id in ids], [_digest(store, id) for id in ids]))


@router.get("/docs")
def docs(request: Request) -> Response:
    document, site = request.app.openapi(), str(request.base_url).rstrip("/")
    return render("docs", about=document["info"], operations=reference.operations(document), site=site)


@router.get("/login")
def login_form(request: Request) -> Response:
    return render("login", wrong=False) if request.app.state.access.token else RedirectResponse("/", 303)


@router.post("/login")
def login(request: Request, token: Annotated[str, fastapi.Form()] = "") -> Response:
    if not (access := request.app.state.access).is_token(token.strip()):
        return render("login", 401, wrong=True)
    response, secure = RedirectResponse("/", 303), request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, access.session, _MONTH, httponly=True, secure=secure, samesite="lax")
    return response


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    return FileResponse(_STATIC[name])


def _asking(store: Store, job: Job, given: dict[str, Any]) -> dict[str, Any]:
    files = {str(file.id): file for file in store.files()}
    chosen = {name: forms.texts(ids) for name, ids in job.uploads(given).items()}
    sources = [files[id] for id in chosen.get("source", []) if id in files]
    inspected = next((run for file in sources[:1] for run in store.inspections(file.id)), None)
    return {
        "job": job,
        "form": forms.form_of(job.name, job.options, job.first if sources else f"source {job.first}", given),
        "sources": sources,
        "gone": any(id not in files for ids in chosen.values() for id in ids),
        "files": files.values(),
        "glance": _glance(store, inspected),
        "failed": None,
    }


def _glance(store: Store, inspection: Run | None) -> dict[str, Any]:
    if inspection and (path := store.run_folder(inspection.id) / "glance.json").exists():
        return json.loads(path.read_bytes())
    return {"holds": inspection and inspection.options.get("holds"), "columns": [], "rows": []}


def _digest(store: Store, id: int) -> dict[str, Any]:
    return json.loads(output(store, id, "digest.json").read_bytes())
