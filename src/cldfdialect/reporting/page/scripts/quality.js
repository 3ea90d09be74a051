// The Quality tab: reliability measures, warnings and validation issues.
import { data } from "./data.js";
import { createAside, createHeading, createHtml, createIpaText } from "./dom.js";
import { formatInteger, sum } from "./format.js";
import { createRawTable } from "./table.js";

const createIssueItem = ([subject, location]) =>
  createHtml(
    "li",
    subject && !location.includes(`"${subject}"`) && [createIpaText(subject), " at "],
    location,
  );

const createIssueGroup = ({ kind, count, fixes }) =>
  createHtml(
    "details",
    { open: count <= 3 ? "" : null },
    createHtml("summary", kind, createHtml("small", formatInteger(count))),
    fixes.map(({ places: locations, fix }) => [
      createHtml("ul", locations.map(createIssueItem)),
      createAside(fix),
    ]),
    count > sum(fixes.map(({ places: locations }) => locations.length)) &&
      createAside("The rest are under Downloads."),
  );

export function renderQualityTab() {
  const { verdicts, notes, doubts: issueGroups } = data.quality;
  return [
    createHeading("How far to trust it"),
    createHtml(
      "div.prose",
      verdicts.map((verdict) => createHtml("p", verdict)),
    ),
    notes.length > 0 && [
      createHtml("h3", "Notes from the analysis"),
      createHtml(
        "ul.notes",
        notes.map((note) => createHtml("li", note)),
      ),
    ],
    data.tables
      .filter(({ shown }) => shown)
      .map((table) => [
        createHtml("h3", table.about.slice(0, -1)),
        createRawTable(table.name, table.table),
      ]),
    createHtml("h3", "Doubts about the data"),
    issueGroups.length
      ? issueGroups.map(createIssueGroup)
      : createAside(notes.length ? "None besides the notes above." : "The checks found none."),
  ];
}
