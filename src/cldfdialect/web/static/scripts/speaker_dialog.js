// Entry of a new speaker's forms, which are stored as a table in the project.
import { createElement, showDialog } from "./dom.js";
import { uploadFiles } from "./uploads.js";

function formatTsvRow(cells) {
  return cells
    .map((cell) => (/["\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
    .join("\t");
}

/** Ask for a speaker's form of each concept, and resolve to the path of the file, if any. */
export async function enterSpeaker(project, { concepts }) {
  if (!concepts) throw new Error("Typing in a speaker needs an atlas of forms that can be read.");
  const nameInput = createElement("input", {
    value: "New speaker",
    required: true,
    pattern: "[^.\\/\\\\][^\\/\\\\]*",
  });
  const inputs = concepts.map(() =>
    createElement("input", { spellcheck: "false", autocomplete: "off" }),
  );
  const content = [
    createElement("label", {}, "Name of the speaker", nameInput),
    createElement(
      "p",
      { class: "muted" },
      "Transcribe as the atlas does. Leave out what you do not know; more forms give a better estimate.",
    ),
    createElement(
      "div",
      { class: "answers" },
      inputs.map((input, index) => createElement("label", {}, concepts[index], input)),
    ),
  ];
  if (!(await showDialog("A new speaker", content, "Locate", "wide"))) return undefined;
  const name = nameInput.value.trim();
  const rows = inputs
    .map((input, index) => [name, concepts[index], input.value.trim()])
    .filter(([, , form]) => form);
  if (!rows.length) throw new Error("Type at least one form.");
  const text = [["Site", "Concept", "Form"], ...rows]
    .map((row) => `${formatTsvRow(row)}\n`)
    .join("");
  const [path] = await uploadFiles(project, [
    { path: `speakers/${name}.tsv`, file: new Blob([text]) },
  ]);
  return path;
}
