// The Plots tab: silhouettes, distance decay and the heat map.
import {
  createChart,
  createChartText,
  createGridLine,
  createLinearScale,
  getChartWidth,
} from "./chart.js";
import { allSites, data, getDistance, palette } from "./data.js";
import { createAside, createHeading, createHtml, createSvg } from "./dom.js";
import { formatInteger, formatPercent, formatScore, isPresent, range } from "./format.js";
import { MAX_HEAT_MAP_SIZE, createHeatMap } from "./heatmap.js";
import { createLegendEntry } from "./legend.js";
import { getPartition, selectPartition, state } from "./state.js";

const [WITHIN_AREA_COLOUR, BETWEEN_AREAS_COLOUR] = ["#2558a0", "#e08a2c"];
const UNGROUPED_COLOUR = "#9a9a9a";
const DECAY_HEIGHT = 300;

function createDecayPlot({ first, second, km, populationSize, intercept, slope, r2 }) {
  const values = Array.from(km, (_, index) => getDistance(first[index], second[index]));
  const [minKm, maxKm] = [Math.min(...km), Math.max(...km)];
  const bottom = DECAY_HEIGHT - 38;
  const x = createLinearScale(maxKm, 48, getChartWidth() - 16);
  const y = createLinearScale(Math.max(...values.filter(isPresent)), bottom, 10);
  const { assignment, label } = getPartition();
  const noun = label === "Groups" ? "group" : "area";
  const getPairColour = (index) => {
    const [a, b] = [assignment[first[index]], assignment[second[index]]];
    if (a < 0 || b < 0) return UNGROUPED_COLOUR;
    return a === b ? WITHIN_AREA_COLOUR : BETWEEN_AREAS_COLOUR;
  };
  const series = [
    { stroke: UNGROUPED_COLOUR, name: `with a site in no ${noun}` },
    { stroke: BETWEEN_AREAS_COLOUR, name: `in two ${noun}s` },
    { stroke: WITHIN_AREA_COLOUR, name: `in one ${noun}` },
  ]
    .map((entry) => ({
      ...entry,
      pairIndices: range(km.length).filter((index) => getPairColour(index) === entry.stroke),
    }))
    .filter(({ pairIndices }) => pairIndices.length > 0);
  const createScatterPath = ({ pairIndices, stroke }) => {
    const d = pairIndices
      .map((index) => `M${x(km[index]).toFixed(1)} ${y(values[index]).toFixed(1)}h0`)
      .join("");
    return createSvg("path", {
      d,
      stroke,
      "stroke-width": km.length > 500 ? 2.4 : 6,
      "stroke-linecap": "round",
      opacity: 0.6,
    });
  };
  const curve = range(61)
    .map((index) => minKm * (maxKm / minKm) ** (index / 60))
    .map((distanceKm) => [x(distanceKm), y(intercept + slope * Math.log(distanceKm))])
    .filter(([, height]) => height <= bottom);
  return [
    createHtml("h3", "Language against geography"),
    createAside(
      km.length < populationSize
        ? `The dots are a random sample of ${formatInteger(km.length)} of the ${formatInteger(populationSize)} pairs of sites. `
        : "Each dot is a pair of sites. ",
      isPresent(r2) &&
        `The curve, on the logarithm of the kilometres, explains ${formatPercent(r2)} of the variance.`,
    ),
    createChart(
      "Linguistic against geographic distance",
      DECAY_HEIGHT,
      {},
      y.ticks.map((tick) => [
        createGridLine(`M48 ${y(tick)}H${x(maxKm)}`),
        createChartText(42, y(tick) + 4, tick, "end"),
      ]),
      x.ticks.map((tick) => createChartText(x(tick), bottom + 16, tick)),
      createChartText(x(maxKm / 2), DECAY_HEIGHT - 4, "kilometres"),
      series.map(createScatterPath),
      createSvg("polyline", {
        points: curve.join(" "),
        fill: "none",
        stroke: palette.ink,
        "stroke-width": 2,
      }),
    ),
    createHtml(
      "div.legend",
      series.toReversed().map(({ stroke, name }) => createLegendEntry(stroke, name)),
    ),
  ];
}

function createSilhouettePlot() {
  const scoredPartitions = data.partitions.flatMap((partition, index) =>
    partition.silhouette == null ? [] : [{ ...partition, index }],
  );
  const maxSilhouette = Math.max(0.01, ...scoredPartitions.map(({ silhouette }) => silhouette));
  const createColumn = ({ index, label, title, silhouette }) =>
    createHtml(
      "button",
      {
        type: "button",
        title: `${title}: silhouette ${formatScore(silhouette)}`,
        "aria-pressed": index === state.partition,
        onclick: () => selectPartition(index),
      },
      createHtml("small", formatScore(silhouette)),
      createHtml("span", { style: `height:${(80 * Math.max(0, silhouette)) / maxSilhouette}px` }),
      label,
    );
  return (
    scoredPartitions.length > 1 && [
      createHtml("h3", "How many areas?"),
      createAside(
        "The silhouette says how much nearer sites are to their own area than to the next; 1 is the most.",
      ),
      createHtml("div.columns", scoredPartitions.map(createColumn)),
    ]
  );
}

export const renderPlotsTab = () => [
  createHeading("The distances as a whole"),
  createSilhouettePlot(),
  data.decay && createDecayPlot(data.decay),
  createHtml(
    "h3",
    allSites.length > MAX_HEAT_MAP_SIZE
      ? `An even sample of ${MAX_HEAT_MAP_SIZE} of the ${formatInteger(allSites.length)} sites`
      : "Every pair of sites",
  ),
  createAside("A dark square on the diagonal is an area whose sites are alike."),
  createHeatMap(),
];
