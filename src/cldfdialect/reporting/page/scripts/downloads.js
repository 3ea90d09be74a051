// The Downloads tab. The files are generated in the browser.
import { allSites, data, getDistance, sites } from "./data.js";
import { createAside, createButton, createHeading, createHtml } from "./dom.js";
import { isPresent } from "./format.js";

export function downloadFile(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  createHtml("a", { href, download: `${data.stem}-${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function formatTsvCell(cell) {
  if (typeof cell === "string") return cell.replace(/[\t\r\n]/g, " ");
  if (!isPresent(cell)) return "";
  return typeof cell === "number" && !Number.isInteger(cell) ? Number(cell.toPrecision(7)) : cell;
}

const downloadTsv = (name, { columns, rows }) =>
  downloadFile(
    `${name}.tsv`,
    [columns, ...rows].map((row) => `${row.map(formatTsvCell).join("\t")}\n`),
    "text/tab-separated-values",
  );

const createMatrixTable = () => ({
  columns: ["", ...sites.ids],
  rows: allSites.map((a) => [sites.ids[a], ...allSites.map((b) => getDistance(a, b))]),
});

export function renderDownloadsTab() {
  const createEntry = (fileName, description, onclick) =>
    createHtml("li", createButton(fileName, onclick), createHtml("span", description));
  const matrixDescription = [
    "The distance between each two sites.",
    data.matrixStep &&
      ` Accurate to ±${(data.matrixStep / 2).toPrecision(2)}; dialect.distances gives exact values.`,
  ];
  return [
    createHeading("Downloads"),
    createAside(
      "Open the workbook in a spreadsheet: it keeps all text as text. The TSV files are for programs.",
    ),
    createHtml(
      "ul.downloads",
      createEntry("tables.xlsx", "All the tables below but the distances, as one workbook.", () =>
        downloadFile(
          "tables.xlsx",
          [data.workbook],
          "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        ),
      ),
      createEntry("distances.tsv", matrixDescription, () =>
        downloadTsv("distances", createMatrixTable()),
      ),
      data.tables.map((table) =>
        createEntry(`${table.name}.tsv`, table.about, () => downloadTsv(table.name, table.table)),
      ),
      data.tree &&
        createEntry("tree.nwk", "The tree, in Newick format.", () =>
          downloadFile("tree.nwk", [data.tree.newick, "\n"], "text/plain"),
        ),
    ),
  ];
}
