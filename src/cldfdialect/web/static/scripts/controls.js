// The controls of form fields. Each is {input, extras?, details?, getValue}; unset is undefined.
// `context` has the `project`, and `getInspection`, which resolves to its sites and concepts.
import { configuration } from "./api.js";
import { createButton, createElement, createSelect, setChildren, showDialog } from "./dom.js";
import { createSitePicker } from "./site_picker.js";
import { capitalize, formatInputPath, formatLabel, translateParameters } from "./text.js";
import { createFileButton, listInputPaths, uploadFiles } from "./uploads.js";

let fieldCount = 0;

function createMenu(field, choices, value) {
  const defaultLabel = field.default == null ? "Default" : `Default (${field.default})`;
  return createSelect([["", defaultLabel], ...choices], String(value ?? ""));
}

function createFlagControl(field, value) {
  const input = createElement("input", { type: "checkbox", checked: value === true });
  return { input, getValue: () => input.checked || undefined };
}

function createBooleanControl(field, value) {
  const input = createMenu(
    field,
    [
      ["true", "Yes"],
      ["false", "No"],
    ],
    value,
  );
  return { input, getValue: () => (input.value ? input.value === "true" : undefined) };
}

function createNumberControl(field, value) {
  const step = field.control === "integer" ? 1 : "any";
  const input = createElement("input", { type: "number", step, value, placeholder: field.default });
  return { input, getValue: () => (input.value ? input.valueAsNumber : undefined) };
}

function createChoiceControl(field, value) {
  const input = createMenu(
    field,
    field.choices.map((choice) => [choice, choice]),
    value,
  );
  return { input, getValue: () => input.value || undefined };
}

function listSuggestions({ name, control, metavar }, inspection, project) {
  const columns = Object.keys(inspection.siteColumns ?? {});
  if (control === "partition") return [...columns, ...listInputPaths(project)];
  if (name === "site" || metavar === "SITE") return inspection.sites?.map(({ id }) => id);
  if (name === "concept") return inspection.concepts;
  if (name.endsWith("_column"))
    return inspection.preview?.rows[inspection.preview.row_roles.indexOf("header")];
  return metavar === "COLUMN" || name === "predictors" ? columns : [];
}

function createTextControl(field, value, { project, getInspection }) {
  const list = createElement("datalist", { id: `suggestions-${++fieldCount}` });
  const input = createElement("input", {
    value,
    placeholder: field.default,
    list: list.id,
    spellcheck: "false",
    autocomplete: "off",
  });
  getInspection().then((inspection) => {
    const suggestions = listSuggestions(field, inspection, project) ?? [];
    setChildren(
      list,
      suggestions.map((suggestion) => createElement("option", { value: suggestion })),
    );
  });
  return { input, extras: list, getValue: () => input.value.trim() || undefined };
}

function createLinesControl(field, value = []) {
  const input = createElement(
    "textarea",
    { rows: 2, placeholder: "One on each line" },
    value.join("\n"),
  );
  const getLines = () =>
    input.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  return { input, getValue: () => (getLines().length ? getLines() : undefined) };
}

function createPairControl(field, value = [], context) {
  const [first, second] = [0, 1].map((index) => createTextControl(field, value[index], context));
  second.input.setAttribute("aria-label", `${formatLabel(field.name)}, second value`);
  const getValue = () =>
    first.getValue() || second.getValue() ? [first.input.value, second.input.value] : undefined;
  return { input: first.input, extras: [first.extras, second.input, second.extras], getValue };
}

function createFileControl(field, value, { project }) {
  const input = createElement("select");
  const selectPath = (selected) => {
    const paths = new Set([...listInputPaths(project), selected].filter(Boolean));
    const choices = [["", "None"], ...[...paths].map((path) => [path, formatInputPath(path)])];
    setChildren(input, [...createSelect(choices).options]);
    input.value = selected ?? "";
  };
  selectPath(value);
  const addFile = async (uploads) =>
    selectPath((await uploadFiles(project, uploads))[0] ?? input.value);
  const extras = createFileButton(
    "Add…",
    addFile,
    {},
    { "aria-label": `Add a file for ${formatLabel(field.name)}` },
  );
  return { input, extras, getValue: () => input.value || undefined };
}

function createSitesControl(field, value, context) {
  const control = createTextControl(field, value, context);
  const pickSites = async () => {
    const inspection = await context.getInspection();
    if (!inspection.sites) throw new Error("The sites are not known until the data can be read.");
    const picker = createSitePicker(inspection, control.input.value);
    if (await showDialog(formatLabel(field.name), picker.element, "Use these sites", "wide"))
      control.input.value = picker.getValue();
  };
  const button = createButton("Select…", pickSites, {
    "aria-label": `Select sites for ${formatLabel(field.name)}`,
  });
  return { ...control, extras: [control.extras, button] };
}

/** The value is NAME:key=value,... The plugin's own fields appear when it is chosen. */
function createPluginControl(field, value = "", context) {
  const plugins = configuration.plugins[field.name];
  const [, initialName, settings] = value.match(/^([^:]*):?(.*)$/s);
  const input = createMenu(
    field,
    plugins.map(({ name }) => [name, name]),
    initialName,
  );
  const details = createElement("div", { class: "plugin-options" });
  let pluginFields = [];
  const showPlugin = (values) => {
    const plugin = plugins.find(({ name }) => name === input.value);
    pluginFields = (plugin?.fields ?? []).map((option) =>
      createField({ ...option, isPluginOption: true }, values[option.name], context),
    );
    const summary = plugin && createElement("p", {}, plugin.summary.replaceAll("`", ""));
    setChildren(
      details,
      summary,
      pluginFields.map(({ element }) => element),
    );
  };
  showPlugin(
    Object.fromEntries(settings.split(/,(?=\w+=)/).map((setting) => setting.split(/=(.*)/s))),
  );
  input.addEventListener("change", () => showPlugin({}));
  const getValue = () => {
    const pairs = Object.entries(collectValues(pluginFields)).map((pair) => pair.join("="));
    return [input.value, pairs.join(",")].filter(Boolean).join(":") || undefined;
  };
  return { input, details, getValue };
}

const FACTORY_BY_CONTROL = {
  flag: createFlagControl,
  boolean: createBooleanControl,
  integer: createNumberControl,
  number: createNumberControl,
  choice: createChoiceControl,
  text: createTextControl,
  partition: createTextControl,
  lines: createLinesControl,
  pair: createPairControl,
  file: createFileControl,
  sites: createSitesControl,
  plugin: createPluginControl,
};

/** Return the `name`, labelled `element` and `getValue` of a field described by the server. */
export function createField(field, value, context) {
  const { input, extras, details, getValue } = FACTORY_BY_CONTROL[field.control](
    field,
    value,
    context,
  );
  // A plugin's help quotes values in backticks, and an option's help quotes other options.
  const help = field.isPluginOption
    ? capitalize(field.help.replaceAll("`", ""))
    : translateParameters(field.help);
  input.id = `field-${++fieldCount}`;
  input.setAttribute("aria-describedby", `${input.id}-help`);
  const element = createElement(
    "div",
    { class: "field" },
    createElement("label", { for: input.id }, formatLabel(field.name)),
    createElement("div", { class: "control" }, input, extras),
    createElement("small", { id: `${input.id}-help` }, help),
    details,
  );
  return { name: field.name, element, getValue };
}

export function collectValues(fields) {
  const entries = fields.map(({ name, getValue }) => [name, getValue()]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
