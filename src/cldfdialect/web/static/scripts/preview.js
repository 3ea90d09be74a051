// The table as it was read, with menus that correct the role of each column.
import { createElement, createScrollRegion, createSelect } from "./dom.js";

const MAX_COLUMN_COUNT = 60;
const OPTION_BY_ROLE = { site: "site_column", concept: "concept_column", form: "form_column" };
const LABEL_BY_ROLE = {
  site: "Sites",
  concept: "Concepts",
  form: "Forms",
  ignored: "Ignored",
  segments: "Segments",
  value: "Values",
  cognates: "Cognates",
  distance: "Distances",
  "site metadata": "About sites",
  "concept metadata": "About concepts",
  "form metadata": "About forms",
};
export const LAYOUT_OPTIONS = [...Object.values(OPTION_BY_ROLE), "ignore_columns", "transpose"];

/** Return `options` changed so that the column at `index` has `role`. */
function assignRole(options, preview, index, role) {
  const number = String(index + 1);
  const name = preview.rows[preview.row_roles.indexOf("header")]?.[index];
  const isOtherColumn = (reference) => reference && reference !== number && reference !== name;
  const ignored = (options.ignore_columns ?? "").split(",").filter(isOtherColumn);
  const updated = { ...options };
  for (const option of Object.values(OPTION_BY_ROLE)) {
    if (!isOtherColumn(updated[option])) delete updated[option];
  }
  // Forms fill every unnamed column of a wide table. Only a long table has one form column.
  const isLong = ["site", "concept"].every((other) => preview.column_roles.includes(other));
  if (role === "ignored") ignored.push(number);
  else if (role !== "form" || isLong) {
    updated[OPTION_BY_ROLE[role]] = number;
    delete updated.transpose;
  }
  updated.ignore_columns = ignored.join(",") || undefined;
  return updated;
}

function createRoleMenu(preview, index, options, saveOptions) {
  const role = preview.column_roles[index] ?? "";
  const roles = [...new Set([role, ...Object.keys(OPTION_BY_ROLE), "ignored"])];
  return createSelect(
    roles.map((value) => [value, LABEL_BY_ROLE[value] ?? "Choose…"]),
    role,
    {
      id: `role-${index + 1}`,
      "aria-label": `Role of column ${index + 1}`,
      onchange: (event) => saveOptions(assignRole(options, preview, index, event.target.value)),
    },
  );
}

/** Return the class of a cell: "site", "concept", "form", "metadata", "ignored" or "header". */
function classifyCell(preview, rowIndex, columnIndex) {
  const [rowRole, columnRole] = [preview.row_roles[rowIndex], preview.column_roles[columnIndex]];
  if (!rowRole) return "";
  if (rowRole === "ignored" || columnRole === "ignored") return "ignored";
  if (rowRole === "header") {
    const [hasSites, hasConcepts] = ["site", "concept"].map((role) =>
      preview.column_roles.includes(role),
    );
    if (!["form", "value"].includes(columnRole) || hasSites === hasConcepts) return "header";
    return hasSites ? "concept" : "site";
  }
  if (rowRole.endsWith("metadata") || columnRole.endsWith("metadata")) return "metadata";
  return ["site", "concept", "form"].includes(columnRole) ? columnRole : "";
}

/** Return the forms in `text` with their segments marked, or `text` if they were not read. */
function markSegments(text, segmentsByForm) {
  const forms = segmentsByForm.has(text.trim()) ? [text] : text.split(/\s*[/,;~|]\s*/);
  const segmentations = forms.map((form) => segmentsByForm.get(form.trim()));
  if (!segmentations.every(Boolean)) return text;
  return segmentations.map((segments, index) => [
    index > 0 && " / ",
    segments.split(" ").map((segment) => createElement("span", { class: "segment" }, segment)),
  ]);
}

export function createPreviewTable({ preview, segments }, options, saveOptions) {
  const segmentsByForm = new Map(segments);
  const createCell = (text, rowIndex, columnIndex) => {
    const role = classifyCell(preview, rowIndex, columnIndex);
    const content = role === "form" ? markSegments(text, segmentsByForm) : text;
    return createElement("td", { class: role, title: text }, content);
  };
  const rows = preview.rows.map((row, rowIndex) =>
    createElement(
      "tr",
      {},
      !preview.isDerived && createElement("th", { scope: "row" }, preview.row_numbers[rowIndex]),
      row
        .slice(0, MAX_COLUMN_COUNT)
        .map((text, columnIndex) => createCell(text, rowIndex, columnIndex)),
    ),
  );
  const createMenuCell = (_, index) =>
    createElement("th", {}, createRoleMenu(preview, index, options, saveOptions));
  const menus =
    !preview.isDerived &&
    createElement(
      "tr",
      {},
      createElement("td"),
      preview.rows[0].slice(0, MAX_COLUMN_COUNT).map(createMenuCell),
    );
  const keys = [
    ["site", "Site"],
    ["concept", "Concept"],
    ["metadata", "Further information"],
    ["ignored", "Not read"],
    ["segment", "Segment"],
  ];
  const table = createElement(
    "table",
    { class: "preview" },
    createElement("thead", {}, menus),
    createElement("tbody", {}, rows),
  );
  const usedKeys = keys.filter(([role]) => table.querySelector(`.${role}`));
  return [
    createScrollRegion("The first rows", table),
    createElement(
      "p",
      { class: "legend" },
      usedKeys.map(([role, label]) => createElement("span", { class: role }, label)),
    ),
  ];
}
