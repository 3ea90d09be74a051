// The dendrogram, with branches coloured by area.
import {
  MUTED_COLOUR,
  createChart,
  createChartText,
  createGridLine,
  createLinearScale,
  getChartWidth,
  getRelativePosition,
} from "./chart.js";
import { data, palette, sites } from "./data.js";
import {
  createAside,
  createHeading,
  createHtml,
  createRadioGroup,
  createSvg,
  setChildren,
} from "./dom.js";
import { formatPercent, truncateText } from "./format.js";
import { getPartition, getSiteArea, setSelection, state } from "./state.js";
import { createHoverHandlers, createSiteTooltipLines } from "./tooltip.js";

const MIN_LABELLED_ROW_HEIGHT = 16;
const MAX_ROW_HEIGHT = 30;
const AXIS_HEIGHT = 24;
const COMPACT_HEIGHT = 440;
let showsSiteLabels = data.tree?.order.length <= 60;

/** Return each node's `height`, `row` and `size`, and its `area` if all its sites share one. */
function computeTreeNodes() {
  const { leaves, order, merges } = data.tree;
  const nodes = leaves.map((site) => ({ height: 0, size: 1, area: getSiteArea(site) }));
  order.forEach((leaf, row) => (nodes[leaf].row = row));
  merges.forEach(([left, right, height], mergeIndex) => {
    const [a, b] = [nodes[left], nodes[right]];
    const area = a.area === b.area ? a.area : null;
    const support = data.tree.support?.[mergeIndex];
    nodes.push({
      height,
      row: (a.row + b.row) / 2,
      size: a.size + b.size,
      area,
      support,
      children: [a, b],
    });
  });
  return nodes;
}

function createBranches(nodes, x, y) {
  const paths = new Map();
  for (const { height, row, children = [] } of nodes) {
    for (const child of children) {
      const colour = child.area?.colour ?? MUTED_COLOUR;
      paths.set(
        colour,
        `${paths.get(colour) ?? ""}M${x(height)} ${y(row)}V${y(child.row)}H${x(child.height)}`,
      );
    }
  }
  return [...paths].map(([stroke, d]) =>
    createSvg("path", { d, stroke, fill: "none", "stroke-width": showsSiteLabels ? 1.6 : 1 }),
  );
}

/** Label clusters by descending size, and omit a label that would overlap an earlier one. */
function createSupportLabels(nodes, x, y) {
  const labels = [];
  for (const { support, height, row } of nodes.sort((a, b) => b.size - a.size)) {
    const [left, top] = [x(height) - 3, y(row) - 3];
    const hasNoOverlap = labels.every(
      (other) => Math.abs(other[0] - left) > 36 || Math.abs(other[1] - top) > 13,
    );
    if (support >= 0.5 && hasNoOverlap) labels.push([left, top, formatPercent(support)]);
  }
  return createSvg(
    "g.support",
    labels.map((label) => createChartText(...label, "end")),
  );
}

function createDendrogram() {
  const nodes = computeTreeNodes();
  const rows = data.tree.order.map((leaf) => data.tree.leaves[leaf]);
  const rowHeight = Math.min(
    MAX_ROW_HEIGHT,
    Math.max(showsSiteLabels ? MIN_LABELLED_ROW_HEIGHT : 0, COMPACT_HEIGHT / rows.length),
  );
  const height = AXIS_HEIGHT + rowHeight * rows.length + 8;
  const labelWidth = Math.min(showsSiteLabels ? 180 : 120, 0.45 * getChartWidth()) - 20;
  const leafX = getChartWidth() - labelWidth - 20;
  const x = createLinearScale(
    nodes.reduce((maxHeight, node) => Math.max(maxHeight, node.height), 0),
    leafX,
    data.tree.support ? 36 : 18,
  );
  const y = (row) => AXIS_HEIGHT + rowHeight * (row + 0.5);
  const getSiteAtEvent = (event) =>
    rows[Math.floor((getRelativePosition(event)[1] * height - AXIS_HEIGHT) / rowHeight)];
  const createRowLabel = (row, text, weight) =>
    createSvg(
      "text",
      { x: leafX + 20, y: y(row) + 4, fill: palette.ink, "font-weight": weight },
      truncateText(text, Math.floor(labelWidth / 7)),
    );

  const runs = [];
  rows.forEach((site, row) => {
    if (runs.length && runs.at(-1).area === getSiteArea(site)) runs.at(-1).length++;
    else runs.push({ area: getSiteArea(site), row, length: 1 });
  });
  const createColourStrip = ({ area, row, length }) =>
    createSvg("rect", {
      x: leafX + 3,
      y: y(row - 0.5),
      width: 11,
      height: rowHeight * length,
      fill: area?.colour ?? palette.noData,
    });
  const createRunLabel = ({ area, row, length }) =>
    area && rowHeight * length >= 12 && createRowLabel(row + (length - 1) / 2, area.name, 600);
  const selectedRow = rows.indexOf(state.site);

  return createChart(
    `Dendrogram of the sites, coloured by ${getPartition().title}`,
    height,
    {
      ...createHoverHandlers(
        (event) => getSiteAtEvent(event) != null && createSiteTooltipLines(getSiteAtEvent(event)),
      ),
      onclick: (event) =>
        getSiteAtEvent(event) != null && setSelection({ site: getSiteAtEvent(event) }),
    },
    selectedRow >= 0 &&
      createSvg("rect.selected", {
        y: y(selectedRow) - Math.max(rowHeight, 4) / 2,
        width: "100%",
        height: Math.max(rowHeight, 4),
      }),
    x.ticks.map((tick) => [
      createGridLine(`M${x(tick)} ${AXIS_HEIGHT - 4}V${height}`),
      createChartText(x(tick), 13, tick),
    ]),
    createBranches(nodes, x, y),
    runs.map(createColourStrip),
    showsSiteLabels
      ? rows.map((site, row) => createRowLabel(row, sites.labels[site]))
      : runs.map(createRunLabel),
    createSupportLabels(
      nodes.slice(0, -1).filter(({ size }) => size * rowHeight > 30),
      x,
      y,
    ),
  );
}

export function renderTreeTab() {
  const container = createHtml("div.tree", createDendrogram());
  const detailGroup = createRadioGroup(
    "Detail of the tree",
    [
      { label: "Whole tree", value: false },
      { label: "Every name", value: true },
    ],
    (value) => {
      showsSiteLabels = value;
      setChildren(container, createDendrogram());
    },
  );
  detailGroup.setValue(showsSiteLabels);
  return [
    createHeading("The tree"),
    createAside(
      `${data.tree.heightDescription} Click a site to see it on the map.`,
      data.tree.support && " Percentages say how often disturbed trees hold a cluster.",
    ),
    detailGroup.node,
    container,
  ];
}
