// The Analyses page: the menu of commands, and the form of one.
import { configuration, getPageUrl, inspectDataset, startAnalysis } from "./api.js";
import { createButton, createElement, setChildren } from "./dom.js";
import { createOptionsForm } from "./forms.js";
import { enterSpeaker } from "./speaker_dialog.js";
import { COMMAND_TEXTS, getCommandTitle } from "./text.js";

/** The section of this option comes first in a command's form, and is open. */
const MAIN_OPTIONS = new Map([
  ["cluster", "areas"],
  ["map", "kind"],
  ["report", "title"],
]);
const draftsByPage = new Map();

export function listCommands() {
  const names = new Set([...Object.keys(COMMAND_TEXTS), ...Object.keys(configuration.commands)]);
  return [...names].filter((name) => name in configuration.commands);
}

export function getCommandQuestion(command) {
  return COMMAND_TEXTS[command]?.[1] ?? configuration.commands[command].summary;
}

/** Open the form of `command`, filled in with `options`. */
export function openForm(project, command, options) {
  const url = getPageUrl(project.name, "analyses", command);
  draftsByPage.set(url, options);
  location.hash = url;
}

function listFormFields(command) {
  // The Data page sets the dataset's options. An analysis may need a reference of its own.
  const datasetNames = new Set(configuration.datasetFields.map(({ name }) => name));
  datasetNames.delete("reference");
  const fields = configuration.commands[command].fields.filter(
    ({ name }) => !datasetNames.has(name),
  );
  const mainOption = MAIN_OPTIONS.get(command) ?? "group";
  const mainSection = fields.find(({ name }) => name === mainOption)?.section;
  const getRank = ({ section }) =>
    section === mainSection ? 0 : ["output", "execution"].includes(section) ? 2 : 1;
  return fields.toSorted((a, b) => getRank(a) - getRank(b));
}

export function renderAnalysesPage(container, project, signal, item) {
  const commands = listCommands();
  const command = commands.includes(item) ? item : commands[0];
  const getFormUrl = (name) => getPageUrl(project.name, "analyses", name);
  const inspection = inspectDataset(project.name, signal).then((state) => state.result ?? {});
  const fields = listFormFields(command);
  const form = createOptionsForm(
    fields,
    draftsByPage.get(getFormUrl(command)) ?? {},
    { project, getInspection: () => inspection },
    {
      submitLabel: "Run",
      openSections: [fields[0].section],
      onSubmit: (options) => {
        draftsByPage.set(getFormUrl(command), options);
        return startAnalysis(project.name, command, options);
      },
    },
  );
  const locateTypedSpeaker = async () => {
    const path = await enterSpeaker(project, await inspection);
    if (path) await startAnalysis(project.name, command, { speakers: path });
  };
  const links = commands.map((name) =>
    createElement(
      "a",
      { href: getFormUrl(name), "aria-current": name === command && "page" },
      getCommandTitle(name),
    ),
  );
  setChildren(
    container,
    createElement("nav", { class: "side-menu", "aria-label": "Analyses" }, links),
    createElement(
      "section",
      { class: "card" },
      createElement("h1", {}, getCommandTitle(command)),
      createElement("p", { class: "lead" }, getCommandQuestion(command)),
      command === "locate"
        ? createElement(
            "p",
            {},
            createButton("Type in a speaker’s forms…", locateTypedSpeaker),
            " or add a file of speakers below.",
          )
        : createElement(
            "p",
            { class: "muted" },
            "Fields that you leave empty keep their defaults.",
          ),
      form,
    ),
  );
  return inspection;
}
