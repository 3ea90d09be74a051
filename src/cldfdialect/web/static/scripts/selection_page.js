// The page for selecting sites and asking what marks them.
import { getCommandQuestion, listCommands } from "./analyses_page.js";
import { configuration, getPageUrl, inspectDataset, startAnalysis, watchJob } from "./api.js";
import { createButton, createElement, setChildren } from "./dom.js";
import { createErrorMessage } from "./progress.js";
import { createSitePicker } from "./site_picker.js";
import { getCommandTitle } from "./text.js";

const selectionsByProject = new Map();

/** Resolve to the areas of the report `jobId`, or by default of the latest report. */
async function fetchReportAreas(project, signal, jobId) {
  const job = project.jobs.find(
    ({ id, command, status }) => command === "report" && status === "done" && id === (jobId ?? id),
  );
  return job && (await watchJob(project.name, job.id, signal)).result.areas;
}

export async function renderSelectionPage(container, project, signal, jobId) {
  setChildren(container, createElement("p", { role: "status" }, "Reading the data…"));
  const [{ result: inspection }, areas] = await Promise.all([
    inspectDataset(project.name, signal),
    fetchReportAreas(project, signal, jobId),
  ]);
  if (!inspection?.sites) {
    const link = createElement(
      "a",
      { class: "button", href: getPageUrl(project.name, "data") },
      "Go to Data",
    );
    return setChildren(
      container,
      createErrorMessage("No sites yet", "The data must be readable first.", link),
    );
  }
  const hasGroupOption = (command) =>
    configuration.commands[command].fields.some(({ name }) => name === "group");
  const buttons = listCommands()
    .filter((command) => command !== "map" && hasGroupOption(command))
    .filter((command) => (command === "contrast") === (inspection.summary.data === "recordings"))
    .map((command) =>
      createButton(
        getCommandTitle(command),
        () => startAnalysis(project.name, command, { group: picker.getValue() }),
        {
          class: "primary",
          title: getCommandQuestion(command),
        },
      ),
    );
  const onChange = (value) => {
    selectionsByProject.set(project.name, value);
    for (const button of buttons) button.disabled = !value;
  };
  const picker = createSitePicker(inspection, selectionsByProject.get(project.name) ?? "", {
    areas,
    onChange,
  });
  const heading = createElement(
    "div",
    {},
    createElement("h1", {}, "What marks these sites?"),
    createElement(
      "p",
      { class: "muted" },
      "Select sites, then choose what to compare with all other sites.",
    ),
  );
  setChildren(
    container,
    createElement(
      "div",
      { class: "page-heading" },
      heading,
      createElement("div", { class: "actions" }, buttons),
    ),
    createElement("div", { class: "card" }, picker.element),
  );
}
