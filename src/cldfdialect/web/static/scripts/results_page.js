// The Results page: the list of runs, and the progress or the result of one.
import { openForm } from "./analyses_page.js";
import { configuration, getApiUrl, getPageUrl, sendRequest, watchJob } from "./api.js";
import {
  createButton,
  createElement,
  createScrollRegion,
  createTable,
  setChildren,
  showDialog,
} from "./dom.js";
import { createErrorMessage, createNoteList, createProgressView } from "./progress.js";
import { formatCount, formatDate, formatLabel, getCommandTitle } from "./text.js";

const LABEL_BY_SUFFIX = {
  html: "Report, as one web page",
  xlsx: "All tables, for Excel",
  tsv: "Main table, tab-separated",
  json: "Everything, as JSON",
  txt: "Summary, as text",
  svg: "Figure, SVG",
  png: "Figure, PNG",
  pdf: "Figure, PDF",
  tif: "Figure, TIFF",
  geojson: "Map data, GeoJSON",
  nwk: "Tree, Newick",
};

function createRunMenu(project, currentId) {
  const links = project.jobs.map(({ id, command, status, started }) =>
    createElement(
      "a",
      { href: getPageUrl(project.name, "results", id), "aria-current": id === currentId && "page" },
      `${parseInt(id)}. ${getCommandTitle(command)}`,
      createElement("small", {}, status === "done" ? formatDate(started) : status),
    ),
  );
  return createElement("nav", { class: "side-menu", "aria-label": "Results" }, links);
}

function createCommandLine(command) {
  const copyCommand = async (event) => {
    await navigator.clipboard.writeText(command);
    event.target.textContent = "Copied";
  };
  return createElement(
    "div",
    { class: "command" },
    createElement("code", { title: command }, command),
    createButton("Copy", copyCommand),
  );
}

function createDownloadCard(project, files, getFileUrl) {
  const items = files.map(({ name, command }) => {
    const suffix = name.split(".").at(-1);
    const link = createElement(
      "a",
      { href: getFileUrl(name), download: name },
      LABEL_BY_SUFFIX[suffix] ?? name,
    );
    return createElement("li", {}, link, createCommandLine(command));
  });
  return createElement(
    "section",
    { class: "card", id: "downloads", tabindex: -1 },
    createElement("h2", {}, "Downloads"),
    createElement(
      "p",
      { class: "muted" },
      `The command beside each file makes it again, in the folder ${project.directory}`,
    ),
    createElement("ul", { class: "download-list" }, items),
  );
}

function createTableSection({ name, columns, rows, rowCount, columnCount }) {
  const isTruncated = rows.length < rowCount || columns.length < columnCount;
  return createElement(
    "details",
    {},
    createElement("summary", {}, `${formatLabel(name)} (${formatCount(rowCount, "row")})`),
    createTable(name, columns, rows),
    isTruncated &&
      createElement(
        "p",
        { class: "muted" },
        `These are the first ${rows.length} rows and ${columns.length} columns. The downloads have all.`,
      ),
  );
}

function createResultView(project, { id, command, notes, result }) {
  const getFileUrl = (name) => getApiUrl("projects", project.name, "jobs", id, "files", name);
  const [page, figure] = [".html", ".svg"].map((suffix) =>
    result.files.find(({ name }) => name.endsWith(suffix)),
  );
  const createCard = (...content) => createElement("section", { class: "card" }, content);
  const noteList = createNoteList(notes);
  return [
    page &&
      createElement("iframe", {
        title: "Report",
        src: getFileUrl(page.name),
        sandbox: "allow-scripts allow-downloads",
      }),
    result.text && createCard(createScrollRegion("Summary", createElement("pre", {}, result.text))),
    noteList && createCard(createElement("h2", {}, "Notes"), noteList),
    figure &&
      createCard(
        createElement("img", {
          class: "figure",
          src: getFileUrl(figure.name),
          alt: `Figure: ${getCommandTitle(command)}`,
        }),
      ),
    result.tables &&
      createCard(createElement("h2", {}, "Tables"), result.tables.map(createTableSection)),
    createDownloadCard(project, result.files, getFileUrl),
  ];
}

function createRunActions(project, { id, command, options, status }) {
  const deleteRun = async () => {
    const warning = createElement(
      "p",
      {},
      "This permanently deletes its files. The data are kept.",
    );
    if (
      status === "done" &&
      !(await showDialog("Delete this result?", warning, "Delete", "destructive"))
    )
      return;
    await sendRequest("DELETE", ["projects", project.name, "jobs", id]);
    location.hash = getPageUrl(project.name, "results");
  };
  const createLink = (label, ...segments) =>
    createElement("a", { class: "button", href: getPageUrl(project.name, ...segments) }, label);
  return [
    status === "done" &&
      command === "report" && [
        createLink("Select sites to explain", "selection", id),
        "locate" in configuration.commands && createLink("Locate a speaker", "analyses", "locate"),
      ],
    status === "done" &&
      createButton("Download", () => document.querySelector("#downloads").focus()),
    createButton("Change options", () => openForm(project, command, options)),
    createButton("Delete", deleteRun, { "aria-label": "Delete this result" }),
  ];
}

export async function renderResultsPage(container, project, signal, jobId) {
  const job = project.jobs.find(({ id }) => id === jobId);
  if (!project.jobs.length) {
    const link = createElement(
      "a",
      { class: "button primary", href: getPageUrl(project.name, "analyses") },
      "Choose an analysis",
    );
    return setChildren(
      container,
      createElement(
        "section",
        { class: "card empty" },
        createElement("h1", {}, "No results yet"),
        link,
      ),
    );
  }
  if (!job) return location.replace(getPageUrl(project.name, "results", project.jobs[0].id));
  const progress = createProgressView(() =>
    sendRequest("POST", ["projects", project.name, "jobs", job.id, "cancel"]),
  );
  const renderRun = (actions, content) => {
    const heading = createElement(
      "div",
      { class: "page-heading" },
      createElement("h1", {}, getCommandTitle(job.command)),
      createElement("div", { class: "actions" }, actions),
    );
    setChildren(
      container,
      createRunMenu(project, job.id),
      createElement("div", {}, heading, content),
    );
  };
  renderRun([], job.status === "running" && progress.element);
  const state = await watchJob(project.name, job.id, signal, progress.showState);
  job.status = state.status;
  const views = {
    done: () => createResultView(project, state),
    failed: () => [
      createErrorMessage("This analysis could not be done", state.error),
      createNoteList(state.notes),
    ],
    cancelled: () =>
      createElement("p", { class: "card", role: "status" }, "Cancelled. The project is unchanged."),
  };
  renderRun(createRunActions(project, state), views[state.status]());
  if (document.activeElement === document.body) document.querySelector("main").focus();
}
