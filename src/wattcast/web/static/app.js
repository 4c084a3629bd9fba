// Every change goes through the JSON API. Text from files and users is only ever set as text.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const SILENT = "The server does not answer. It may have been stopped.";

async function request(method, address, body) {
  const json = body && !(body instanceof FormData);
  const sent = json ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : { body };
  const answer = await fetch(address, { method, ...sent }).catch(() => Promise.reject(new Error(SILENT)));
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({ error: `The server answered ${answer.status}.` }));
  throw Object.assign(new Error(error), { status: answer.status });
}

const post = async (address, body) => (await request("POST", address, body)).json();
const remove = (address) => request("DELETE", address).catch((error) => error.status === 404 || Promise.reject(error));

/** Messages name options as --tz. Each that the form has becomes a link to its field, which `found` is told of. */
function linked(message, form, found = () => {}) {
  return message.split(/(?<![\w'"-])(--[a-z]+(?:-[a-z]+)*=?)/).flatMap((part, place) => {
    const field = place % 2 && form && one(`[data-flag="${part.replace("=", "")}"]`, form);
    if (!field) return part;
    const link = Object.assign(document.createElement("a"), { href: "#", textContent: one("b", field).textContent });
    link.onclick = (event) => (event.preventDefault(), unfold(field), one("input, select", field).focus());
    found(field);
    return [link, part.endsWith("=") ? " " : ""];
  });
}

function unfold(field) {
  for (const fold of all("details")) fold.open ||= fold.contains(field);
}

function complain(message, form) {
  const box = form ? one("[data-error]", form) : one("#notice");
  const mark = (field, wrong) => {
    field.classList.toggle("wrong", wrong);
    one("input, select", field).ariaInvalid = wrong ? "true" : null;
  };
  for (const field of all(".wrong")) mark(field, false);
  box.replaceChildren(...linked(message, form, (field) => (mark(field, true), unfold(field))));
  box.hidden = false;
  box.focus();
}

async function attempt(element, action) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    complain(error.message, element.closest("form[data-job]"));
  } finally {
    element.ariaBusy = null;
  }
}

function on(type, selector, action) {
  for (const element of all(selector)) {
    element.addEventListener(type, (event) => (event.preventDefault(), attempt(element, () => action(element))));
  }
}

// Files

async function upload(files, status) {
  const records = [], said = status.textContent;
  try {
    for (const file of files) {
      status.textContent = `Uploading ${file.name}`;
      const form = new FormData();
      form.append("file", file);
      records.push(await post("/api/files", form));
    }
  } finally {
    status.textContent = said;
  }
  return records;
}

async function uploadAndOpen(files) {
  const records = await upload(files, one("[data-drop] [data-uploading]"));
  if (records.length) location.assign(records.length > 1 ? "/files" : `/files/${records[0].id}`);
}

on("change", "[data-upload]", async (input) => {
  const files = [...input.files], field = input.closest("[data-files]");
  input.value = ""; // so that the same file can be chosen again
  if (!field) return uploadAndOpen(files);
  for (const { id, name } of await upload(files, one("[data-uploading]", field))) {
    const label = document.createElement("label"), box = document.createElement("input");
    label.append(Object.assign(box, { type: "checkbox", name: field.dataset.files, value: id, checked: true }), name);
    input.parentElement.after(label);
  }
});

if (one("[data-drop]")) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") attempt(one("[data-drop]"), () => uploadAndOpen([...event.dataTransfer.files]));
    });
  }
}

on("click", "[data-sample]", async ({ dataset }) => {
  const options = Object.entries(await post(`/api/samples/${dataset.sample}`));
  const query = new URLSearchParams(options.flatMap(([name, value]) => [value].flat().map((each) => [name, each])));
  location.assign(`/ask/${dataset.sample}?${query}`);
});

for (const waiting of all("[data-inspect]")) {
  const source = Number(waiting.dataset.inspect);
  attempt(waiting, () => post("/api/jobs/inspect", { source }).then(() => location.reload()));
}

on("click", "[data-delete]", async ({ dataset }) => {
  if (!confirm(dataset.confirm)) return;
  await remove(dataset.delete);
  location.assign(dataset.then);
});

// Forms

function optionsOf(form) {
  const options = {};
  for (const control of all("[name]", form)) {
    const { name, type, checked } = control, value = control.value.trim();
    if (control.validity.badInput) {
      throw new Error(`${control.closest("[data-flag]").dataset.flag} is not a complete ${type}.`);
    } else if (control.closest("[data-files]")) {
      if (checked) (options[name] ??= []).push(Number(value));
    } else if (type === "checkbox") {
      if (checked) options[name] = true;
    } else if (value) {
      options[name] = type === "number" ? Number(value) : value;
    }
  }
  return options;
}

on("submit", "form[data-job]", async (form) => {
  const { job, replaces, then } = form.dataset, given = optionsOf(form);
  // The fields on show are those of the kind that the file was last read as.
  const { source, holds, sheet, encoding } = given, was = one("[data-was]", form)?.dataset.was;
  const options = was && was !== holds ? { source, holds, sheet, encoding } : given;
  const run = await post(`/api/jobs/${job}`, options);
  if (replaces) await remove(`/api/runs/${replaces}`);
  location[replaces ? "replace" : "assign"](then ?? `/runs/${run.id}`);
});

for (const box of all("[data-error]:not([hidden])")) complain(box.textContent, box.closest("form"));
for (const note of all("[data-note]")) note.replaceChildren(...linked(note.textContent, one("form[data-job]")));
one("#zones")?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option("", zone)));

// Runs

/** Shows a run until it ends. A server that is restarting is waited for. */
async function follow(id, show, longestWait) {
  for (let wait = 150; ; wait = Math.min(wait * 1.2, longestWait)) {
    try {
      const run = await (await request("GET", `/api/runs/${id}`)).json();
      show(run);
      if (!["queued", "running"].includes(run.status)) return;
    } catch (error) {
      if (error.status < 500) return;
      show({ status: "unknown", progress: SILENT });
    }
    await pause(wait);
  }
}

function showStatus(tag, { status }) {
  if (tag) tag.textContent = tag.dataset.status = status;
}

for (const panel of all("[data-watch]")) {
  const line = one("[data-progress]", panel), bar = one("progress", panel);
  const show = (run) => {
    const waiting = run.ahead ? `Waiting its turn, behind ${run.ahead} more in the queue` : "Waiting its turn";
    const text = run.status === "queued" ? waiting : (run.progress ?? "Working");
    if (line.textContent !== text) line.textContent = text;
    const [, done, total] = text.replaceAll(",", "").match(/(\d+) of (\d+)/) ?? [];
    total ? (bar.value = done / total) : bar.removeAttribute("value");
    const seconds = Math.max(0, Math.round((Date.now() - Date.parse(run.started)) / 1000));
    one("[data-elapsed]", panel).textContent = run.started ? `${seconds} s so far` : "";
    showStatus(one("[data-status]"), run);
  };
  follow(panel.dataset.watch, show, 700).then(() => location.reload());
}

for (const row of all("[data-follow]")) {
  const show = (run) => {
    showStatus(one("[data-status]", row), run);
    one("[data-outcome]", row).textContent = run.answer ?? run.error ?? run.progress;
  };
  follow(row.dataset.follow, show, 2000);
}

on("click", "[data-cancel]", ({ dataset }) => post(`/api/runs/${dataset.cancel}/cancel`));

// A workbook is written when asked for, which takes a moment and can be refused.
on("click", "[data-download][href$='.xlsx']", async ({ href }) => {
  const answer = await request("GET", href);
  const [, download] = answer.headers.get("Content-Disposition").match(/"(.+)"/);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(await answer.blob()), download }).click();
});

for (const form of all("[data-runs]")) {
  const chosen = () => all(":checked", form), [compare, discard] = all("button", form);
  const finished = (box) => one("[data-status=done]", box.closest("li"));
  const update = () => {
    compare.disabled = chosen().length < 2 || !chosen().every(finished);
    discard.disabled = !chosen().length;
  };
  form.addEventListener("change", update);
  new MutationObserver(update).observe(form, { subtree: true, attributeFilter: ["data-status"] });
  addEventListener("pageshow", update);
  on("click", "[data-runs] .danger", async () => {
    const ids = chosen().map((box) => box.value);
    if (!confirm(`Delete run${ids.length > 1 ? "s" : ""} ${ids.join(", ")}, with the results?`)) return;
    for (const id of ids) await remove(`/api/runs/${id}`);
    location.reload();
  });
}

addEventListener("message", ({ source, data }) => {
  const frame = one("iframe");
  if (source === frame?.contentWindow && Number.isFinite(data)) frame.style.height = `${data + 1}px`;
});

for (const chart of all("[data-chart]")) {
  const { data, layout } = JSON.parse(chart.dataset.chart);
  Plotly.newPlot(chart, data, { ...layout, dragmode: false }, { displayModeBar: false, responsive: true });
}

for (const time of all("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
