// Wording: titles of commands, labels of options, and numbers.

/** The title and question of the known commands, in menu order. Others show their docstring. */
export const COMMAND_TEXTS = {
  report: ["Report", "One page to explore and to send on: the areas, and what marks each."],
  cluster: ["Dialect areas", "Which sites belong together, and how sure is that?"],
  map: ["Map or chart", "One figure, fit for a journal."],
  rules: ["Sound laws", "Which sound laws separate a group of sites from the others?"],
  correspondences: ["Sound correspondences", "Which sounds mark a group of sites?"],
  shibboleths: ["Characteristic words", "Which words and variants mark a group of sites?"],
  locate: ["Locate a speaker", "Where is a new speaker from?"],
  distances: ["Distances", "How far apart are the sites?"],
  regress: [
    "Explain the distances",
    "How much do geography and other properties of the sites explain?",
  ],
  predict: ["Predict missing forms", "What would a site say where its form is missing?"],
  align: ["Alignments", "How do the forms of each concept line up?"],
  evaluate: ["Evaluate the distances", "Can the distances be trusted, and which measure is best?"],
  check: ["Check the data", "What in the data looks wrong?"],
  contrast: ["Acoustic contrasts", "Where in each recorded word does a group of sites differ?"],
  embed: ["Speech embeddings", "Compute the embeddings of recordings."],
};

const LABEL_BY_OPTION = {
  sites: "Coordinates",
  data: "Kind of data",
  transpose: "Sites are in columns",
  xsampa: "X-SAMPA",
  areas: "Number of areas",
  top: "Rows to list",
  jobs: "Threads",
  questionnaire: "Questionnaire length",
  cross_validate: "Cross-validate",
  mds: "MDS",
  dpi: "DPI",
  cmap: "Colour scale",
  acoustic: "Acoustic method",
};

export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function formatLabel(name) {
  return LABEL_BY_OPTION[name] ?? capitalize(name.replaceAll("_", " "));
}

export function getCommandTitle(command) {
  return COMMAND_TEXTS[command]?.[0] ?? capitalize(command);
}

/** Replace the parameters that `message` quotes in backticks by the labels of their fields. */
export function translateParameters(message) {
  const translateMatch = (_, name, value) =>
    `“${formatLabel(name)}${value && value !== "True" ? `: ${value.replace(/^(['"])(.*)\1$/, "$2")}` : ""}”`;
  return message.replace(/`([a-z_]+)(?:=([^`]*))?`/g, translateMatch);
}

export function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatSize(byteCount) {
  return byteCount < 1e6
    ? `${Math.ceil(byteCount / 1e3)} kB`
    : `${(byteCount / 1e6).toFixed(1)} MB`;
}

export function formatDate(date) {
  return new Date(date).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** Return the path of an input without the project's data directory. */
export function formatInputPath(path) {
  return path.replace(/^data\//, "");
}
