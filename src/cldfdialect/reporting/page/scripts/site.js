// The detail view of a site, and the Sites tab.
import { hasLowCoverage, renderComparison, sortSitesByDistance } from "./comparison.js";
import { allSites, computeMeanDistance, getDistance, sites } from "./data.js";
import { createAside, createHeading, createHtml, joinWithCommas } from "./dom.js";
import { formatCount, formatDistance, formatInteger, formatPercent, isPresent } from "./format.js";
import { ITEM_NOUN, ITEM_TITLE } from "./lexicon.js";
import { createAreaLabel, createAreaLink, createBreadcrumbs, createSiteLink } from "./links.js";
import { getPartition, getSiteArea } from "./state.js";
import { collator, createBar, createFilteredList, createTable } from "./table.js";

const siteColumn = {
  title: "Site",
  value: (site) => sites.labels[site],
  cell: (site) => [
    createSiteLink(site),
    hasLowCoverage(site) && createHtml("small", `few ${ITEM_NOUN}s`),
  ],
};
const areaColumn = {
  title: "Area",
  value: (site) => getSiteArea(site)?.name,
  cell: (site) =>
    getSiteArea(site) && createHtml("span.nowrap", createAreaLabel(getSiteArea(site))),
};

function createDistanceColumn(title, rows, getValue) {
  const maxDistance = rows
    .map(getValue)
    .filter(isPresent)
    .reduce((a, b) => Math.max(a, b), 0);
  return {
    title,
    value: getValue,
    format: formatDistance,
    cell: (row) => createBar(formatDistance(getValue(row)), getValue(row) / maxDistance),
  };
}

function createSiteProperties(site) {
  const { outliers, certainty } = getPartition();
  const rows = [
    ["ID", sites.ids[site] !== sites.labels[site] && sites.ids[site]],
    [
      "Area",
      getSiteArea(site) && [
        createAreaLink(getSiteArea(site)),
        outliers.includes(site) && ", as an outlier",
      ],
    ],
    ["Certainty", isPresent(certainty?.[site]) && formatPercent(certainty[site])],
    [
      "Place",
      isPresent(sites.latitude[site]) && `${sites.latitude[site]}, ${sites.longitude[site]}`,
    ],
    [`${ITEM_TITLE}s`, sites.coverage && formatInteger(sites.coverage[site])],
  ];
  return createHtml(
    "dl.properties",
    rows.map(
      ([name, value]) =>
        value && createHtml("div", createHtml("dt", name), createHtml("dd", value)),
    ),
  );
}

export function renderSiteDetails(site) {
  const getDistanceTo = (other) => getDistance(site, other);
  const otherSites = sortSitesByDistance(site);
  const rankedSites = otherSites.filter((other) => !hasLowCoverage(other));
  const { areas } = getPartition();
  const areaDistances = areas.map(({ members }) => computeMeanDistance(site, members));
  const areaColumns = [
    { title: "Area", value: ({ name }) => name, cell: createAreaLink },
    createDistanceColumn("Mean distance", areas, ({ index }) => areaDistances[index]),
  ];
  return [
    createBreadcrumbs(getSiteArea(site) && createAreaLink(getSiteArea(site))),
    createHeading(createHtml("bdi", sites.labels[site])),
    createSiteProperties(site),
    hasLowCoverage(site) &&
      createHtml(
        "p.caution",
        `It has only ${formatCount(sites.coverage[site], ITEM_NOUN)}, under half the usual number, `,
        "so its distances are unreliable.",
      ),
    !hasLowCoverage(site) &&
      rankedSites.length > 1 &&
      createHtml(
        "p",
        rankedSites.length < otherSites.length ? "Of the sites with enough data, most" : "Most",
        " like ",
        createSiteLink(rankedSites[0]),
        ", least like ",
        createSiteLink(rankedSites.at(-1)),
        ".",
      ),
    createHtml("h3", "Distance to the other sites"),
    createTable(
      "Distances",
      [siteColumn, areaColumn, createDistanceColumn("Distance", otherSites, getDistanceTo)],
      otherSites,
      {
        initialRowCount: 8,
      },
    ),
    createHtml("h3", "Distance to the areas"),
    createTable("Distances to the areas", areaColumns, areas),
    renderComparison(site),
  ];
}

export function renderSitesTab() {
  const { outliers, certainty } = getPartition();
  const columns = [
    siteColumn,
    areaColumn,
    createDistanceColumn("Mean distance", allSites, (site) => sites.remoteness[site]),
    certainty && { title: "Certainty", value: (site) => certainty[site], format: formatPercent },
    sites.coverage && {
      title: `${ITEM_TITLE}s`,
      value: (site) => sites.coverage[site],
      format: formatInteger,
      optional: true,
    },
  ].filter(Boolean);
  const sortedSites = [...allSites].sort((a, b) =>
    collator.compare(sites.labels[a], sites.labels[b]),
  );
  const getSearchText = (site) =>
    `${sites.labels[site]} ${sites.ids[site]} ${getSiteArea(site)?.name}`;
  return [
    createHeading(formatCount(allSites.length, "site")),
    outliers.length > 0 &&
      createAside(
        "Outliers, which joined the nearest area: ",
        joinWithCommas(outliers.slice(0, 30).map(createSiteLink)),
        outliers.length > 30 ? ", …" : ".",
      ),
    createAside(
      "The mean distance is to all other sites: low for a central dialect, high for a remote one.",
    ),
    createFilteredList("Filter the sites", sortedSites, getSearchText, (rows) =>
      createTable("Sites", columns, rows, { initialRowCount: 40 }),
    ),
  ];
}
