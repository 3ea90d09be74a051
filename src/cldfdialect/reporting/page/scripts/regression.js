// The Predictors tab: the share of the variation that geography and each column explain.
import { data } from "./data.js";
import { createAside, createHeading, createHtml } from "./dom.js";
import { createTable } from "./table.js";

const PREDICTOR_COLUMNS = [
  { title: "Predictor", value: (row) => row.name },
  { title: "Share", value: (row) => row.share, cell: (row) => row.shareText, format: String },
  { title: "P", value: (row) => row.p, cell: (row) => row.pText, format: String },
];

export function renderPredictorsTab() {
  const { sample, findings, rows, method } = data.regression;
  return [
    createHeading("What explains the variation"),
    createHtml("div.prose", createHtml("p", `${sample} ${findings}`)),
    createTable("Predictors", PREDICTOR_COLUMNS, rows),
    createAside(method),
  ];
}
