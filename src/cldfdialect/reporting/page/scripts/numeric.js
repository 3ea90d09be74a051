// The detail view and the summary columns of numeric items.
import { allSites, sites } from "./data.js";
import { createAside, createHtml } from "./dom.js";
import { formatInteger, formatValue, isPresent } from "./format.js";
import { computeSiteValues } from "./lexicon.js";
import { createAreaLink, createSiteLink } from "./links.js";
import { getPartition, getSiteArea } from "./state.js";
import { createTable } from "./table.js";

/** Return the minimum, median and maximum columns for rows whose values are `getValues(row)`. */
export function createSummaryColumns(getValues) {
  const sortedValuesByRow = new Map();
  const computeQuantile = (row, fraction) => {
    if (!sortedValuesByRow.has(row))
      sortedValuesByRow.set(row, Float64Array.from(getValues(row).filter(isPresent)).sort());
    const sorted = sortedValuesByRow.get(row);
    const position = fraction * (sorted.length - 1);
    return (sorted[Math.floor(position)] + sorted[Math.ceil(position)]) / 2;
  };
  return Object.entries({ Minimum: 0, Median: 0.5, Maximum: 1 }).map(([title, fraction]) => ({
    title,
    value: (row) => computeQuantile(row, fraction),
    format: formatValue,
  }));
}

export function renderNumericItem(word) {
  const values = computeSiteValues(word);
  const getAreaValues = ({ members }) => members.map((site) => values[site]).filter(isPresent);
  const areaColumns = [
    { title: "Area", value: ({ name }) => name, cell: createAreaLink },
    { title: "Sites", value: (area) => getAreaValues(area).length, format: formatInteger },
    ...createSummaryColumns(getAreaValues),
  ];
  const siteColumns = [
    { title: "Site", value: (site) => sites.labels[site], cell: createSiteLink },
    { title: "Area", value: (site) => getSiteArea(site)?.name },
    { title: "Value", value: (site) => values[site], format: formatValue },
  ];
  const attestedSites = allSites.filter((site) => isPresent(values[site]));
  return [
    createHtml("h3", "By area"),
    createAside("Over the sites that have a value. A site with several has their mean."),
    createTable("Values by area", areaColumns, getPartition().areas),
    createHtml("h3", "By site"),
    createTable(
      "Values by site",
      siteColumns,
      attestedSites.sort((a, b) => values[b] - values[a]),
    ),
  ];
}
