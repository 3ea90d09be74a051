// The router. An address is #/PROJECT/PAGE/ITEM.
import { renderAnalysesPage } from "./analyses_page.js";
import { getPageUrl, sendRequest } from "./api.js";
import { renderDataPage } from "./data_page.js";
import {
  catchErrors,
  createButton,
  createElement,
  setChildren,
  showAlert,
  showDialog,
} from "./dom.js";
import { renderHomePage } from "./home_page.js";
import { renderResultsPage } from "./results_page.js";
import { renderSelectionPage } from "./selection_page.js";

const PAGES = new Map([
  ["data", { title: "Data", render: renderDataPage }],
  ["analyses", { title: "Analyses", render: renderAnalysesPage }],
  ["selection", { title: "Select sites", render: renderSelectionPage }],
  ["results", { title: "Results", render: renderResultsPage }],
]);
const main = document.querySelector("main");
const projectBar = document.querySelector("#project-bar");
let pageController = new AbortController();

async function renameProject(project) {
  const input = createElement("input", { value: project.name, required: true });
  input.select();
  if (
    !(await showDialog("Rename the project", createElement("label", {}, "Name", input), "Rename"))
  )
    return;
  const { name } = await sendRequest("PATCH", ["projects", project.name], {
    name: input.value.trim(),
  });
  location.hash = getPageUrl(name, "data");
}

async function deleteProject(project) {
  const warning = createElement(
    "p",
    {},
    `This permanently deletes ${project.directory}, with its data and results.`,
  );
  if (!(await showDialog(`Delete “${project.name}”?`, warning, "Delete", "destructive"))) return;
  await sendRequest("DELETE", ["projects", project.name]);
  location.hash = "#/";
}

function renderProjectBar(project, currentPage) {
  const links = [...PAGES].map(([page, { title }]) =>
    createElement(
      "a",
      { href: getPageUrl(project.name, page), "aria-current": page === currentPage && "page" },
      title,
    ),
  );
  setChildren(
    projectBar,
    createElement("strong", { title: project.directory }, project.name),
    createElement("nav", { "aria-label": "Project" }, links),
    createButton("Rename", () => renameProject(project), { class: "link" }),
    createButton("Delete project", () => deleteProject(project), { class: "link" }),
  );
}

async function renderCurrentPage() {
  pageController.abort();
  const { signal } = (pageController = new AbortController());
  const [projectName, page = "data", item] = location.hash
    .slice(2)
    .split("/")
    .map(decodeURIComponent);
  const container = createElement("div", { class: `page ${projectName ? page : "home"}` });
  const isProjectPage = projectName && PAGES.has(page);
  showAlert(null);
  const project = isProjectPage ? await sendRequest("GET", ["projects", projectName]) : null;
  if (signal.aborted) return;
  setChildren(main, container);
  main.focus();
  scrollTo(0, 0);
  document.title = project ? `${PAGES.get(page).title} · ${project.name}` : "cldfdialect";
  if (!project) {
    setChildren(projectBar);
    return renderHomePage(container);
  }
  renderProjectBar(project, page);
  await PAGES.get(page).render(container, project, signal, item);
}

// Without these, the browser leaves the app to show a file that is dropped beside a drop zone.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
addEventListener("hashchange", catchErrors(renderCurrentPage));
catchErrors(renderCurrentPage)();
