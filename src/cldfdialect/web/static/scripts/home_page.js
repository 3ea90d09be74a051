// The first page: starting a project, and the list of projects.
import { configuration, getPageUrl, sendRequest } from "./api.js";
import { createButton, createElement, setChildren } from "./dom.js";
import { formatCount, formatDate } from "./text.js";
import { checkUploadSizes, createDropZone, uploadFiles } from "./uploads.js";

async function createProjectFromUploads(uploads, showProgress) {
  checkUploadSizes(uploads);
  const isMap = ({ path }) => /\.(km[lz]|geojson)$/i.test(path);
  const [largest] = uploads.toSorted((a, b) => isMap(a) - isMap(b) || b.file.size - a.file.size);
  const stem = largest.path.split("/")[0].replace(/\.\w+$/, "");
  const { name } = await sendRequest("POST", ["projects"], { name: stem.trim() || "Project" });
  try {
    await uploadFiles({ name, files: [] }, uploads, showProgress);
  } catch (error) {
    await sendRequest("DELETE", ["projects", name]);
    throw error;
  }
  location.hash = getPageUrl(name, "data");
}

async function openDemo() {
  const { name } = await sendRequest("POST", ["projects"], { name: "Demo", demo: true });
  location.hash = getPageUrl(name, "data");
}

function createProjectItem({ name, modified, runCount }) {
  const details = `${formatCount(runCount, "result")} · ${formatDate(modified * 1000)}`;
  const link = createElement(
    "a",
    { href: getPageUrl(name, "data") },
    createElement("strong", {}, name),
    createElement("small", {}, details),
  );
  return createElement("li", {}, link);
}

export async function renderHomePage(container) {
  const { projects } = await sendRequest("GET", ["projects"]);
  const instructions = [
    createElement("h2", {}, "Drop your atlas here"),
    createElement(
      "p",
      {},
      "A spreadsheet of sites and words, a zipped CLDF dataset, or recordings.",
    ),
    createElement(
      "p",
      { class: "muted" },
      "For maps, add the coordinates: a table, or a KML or GeoJSON file.",
    ),
  ];
  setChildren(
    container,
    createElement("h1", {}, "Find the dialect areas in your data, and what marks them"),
    createElement(
      "p",
      { class: "lead" },
      "Everything runs on this computer. Your data are not sent anywhere.",
    ),
    createDropZone(instructions, createProjectFromUploads),
    createElement(
      "p",
      { class: "demo" },
      "No data at hand? Try a simulated atlas of 60 sites. ",
      createButton("Open the demo", openDemo, { class: "primary" }),
    ),
    projects.length > 0 && [
      createElement("h2", {}, "Your projects"),
      createElement(
        "ul",
        { class: "project-list" },
        projects.toSorted((a, b) => b.modified - a.modified).map(createProjectItem),
      ),
    ],
    createElement(
      "footer",
      {},
      `cldfdialect ${configuration.version} · Projects are folders in ${configuration.root}`,
    ),
  );
}
