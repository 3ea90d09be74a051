// Choosing, dropping and uploading files. An upload is {path, file}, relative to the data directory.
import { configuration, sendRequest } from "./api.js";
import { catchErrors, createButton, createElement, showDialog } from "./dom.js";
import { formatSize } from "./text.js";

const RECORDING_NAME = /\.(wav|flac|ogg|oga|opus|mp3|aiff?|m4a|textgrid)$/i;

function isVisible({ path }) {
  return !path.split("/").some((part) => part.startsWith("."));
}

/** Loose recordings are collected in one directory, which is their dataset. */
function createUpload(file, path) {
  return {
    file,
    path: !path.includes("/") && RECORDING_NAME.test(path) ? `recordings/${path}` : path,
  };
}

async function readEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [createUpload(file, entry.fullPath.slice(1))];
  }
  const reader = entry.createReader();
  const uploads = [];
  for (;;) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!children.length) return uploads;
    for (const child of children) uploads.push(...(await readEntry(child)));
  }
}

async function readDroppedFiles({ items }) {
  const pending = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? readEntry(entry) : createUpload(item.getAsFile(), item.getAsFile().name);
    });
  return (await Promise.all(pending)).flat();
}

/** Return a button that opens the file chooser, and calls `onUploads` with the chosen files. */
export function createFileButton(label, onUploads, inputAttributes = {}, buttonAttributes = {}) {
  const input = createElement("input", { type: "file", hidden: true, ...inputAttributes });
  const readFiles = async () => {
    const uploads = [...input.files].map((file) =>
      createUpload(file, file.webkitRelativePath || file.name),
    );
    input.value = "";
    if (uploads.some(isVisible)) await onUploads(uploads.filter(isVisible));
  };
  input.addEventListener("change", catchErrors(readFiles));
  return [createButton(label, () => input.click(), buttonAttributes), input];
}

/** Return a drop zone. `onUploads` receives the uploads and a function that shows progress. */
export function createDropZone(content, onUploads) {
  const status = createElement("p", { role: "status", class: "muted" });
  const handleUploads = async (uploads) => {
    try {
      if (uploads.length) await onUploads(uploads, (text) => (status.textContent = text));
    } finally {
      status.textContent = "";
    }
  };
  const buttons = [
    createFileButton("Choose files", handleUploads, { multiple: true }),
    createFileButton("Choose a folder", handleUploads, { webkitdirectory: true }),
  ];
  const zone = createElement(
    "div",
    { class: "drop-zone" },
    content,
    createElement("div", { class: "actions" }, buttons),
    status,
  );
  const handleDrop = async (event) => {
    zone.classList.remove("active");
    await handleUploads((await readDroppedFiles(event.dataTransfer)).filter(isVisible));
  };
  zone.addEventListener("dragover", () => zone.classList.add("active"));
  zone.addEventListener("dragleave", () => zone.classList.remove("active"));
  zone.addEventListener("drop", catchErrors(handleDrop));
  return zone;
}

export function checkUploadSizes(uploads) {
  const limit = configuration.maxUploadBytes;
  const oversized = uploads.find(({ file }) => file.size > limit);
  if (oversized)
    throw new Error(`${oversized.path} exceeds the upload limit of ${formatSize(limit)}.`);
}

/** Upload `uploads`, update `project.files`, and return the new paths. Replacing needs consent. */
export async function uploadFiles(project, uploads, showProgress = () => {}) {
  checkUploadSizes(uploads);
  const existingPaths = new Set(
    project.files.flatMap(({ path }) => [path, `${path.split("/", 2).join("/")}.zip`]),
  );
  const conflict = uploads.find(({ path }) =>
    existingPaths.has(`data/${path}`.replace(/\.zip$/i, ".zip")),
  );
  if (conflict) {
    const warning = createElement(
      "p",
      {},
      `The project already has ${conflict.path}. Earlier results are kept, but their commands will read the new file.`,
    );
    if (!(await showDialog("Replace the file?", warning, "Replace"))) return [];
  }
  const paths = [];
  for (const [index, { path, file }] of uploads.entries()) {
    showProgress(`Adding ${path} (${index + 1} of ${uploads.length})`);
    const segments = ["projects", project.name, "files", "data", ...path.split("/")];
    paths.push((await sendRequest("PUT", segments, file)).path);
  }
  project.files = (await sendRequest("GET", ["projects", project.name])).files;
  return paths;
}

/** Return the paths that an option can name: top-level entries, and files other than recordings. */
export function listInputPaths(project) {
  const topLevelPaths = project.files.map(({ path }) => path.split("/", 2).join("/"));
  const filePaths = project.files
    .map(({ path }) => path)
    .filter((path) => !RECORDING_NAME.test(path));
  return [...new Set([...topLevelPaths, ...filePaths.slice(0, 500)])];
}
