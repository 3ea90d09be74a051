// The caption and the legend below the map.
import { palette } from "./data.js";
import { createHtml, createLink, createSwatch } from "./dom.js";
import { formatInteger } from "./format.js";
import { hasSelection, setSelection, showDetails, state, updateState } from "./state.js";

/** Return the labels of both ends of a colour scale. */
export const formatScaleLimits = ({ low, high, isClipped }, format) => [
  `${isClipped ? "≤ " : ""}${format(low)}`,
  `${isClipped ? "≥ " : ""}${format(high)}`,
];

export function createColourBar(scale, format) {
  const [low, high] = formatScaleLimits(scale, format);
  const style = `background:linear-gradient(to right,${scale.stops})`;
  return createHtml("span.colour-bar", low, createHtml("span", { style }), high);
}

export const createLegendEntry = (colour, label) => createHtml("span", createSwatch(colour), label);

/** Return the `symbol`, `colour` and `label` of each legend entry, for the page and the SVG file. */
export const listLegendEntries = (layer) =>
  [
    ...(layer.areas ?? []).map((area) => ({
      area,
      colour: area.colour,
      label: [createHtml("bdi", area.name), ` (${formatInteger(area.members.length)})`],
    })),
    layer.outliers?.length > 0 && { symbol: "diamond", label: "outlier" },
    ...(layer.legendEntries ?? []),
    ...(layer.rings ?? []).map((ring) => ({ ...ring, symbol: "ring" })),
    layer.hasMissingData && { colour: palette.noData, label: "no data" },
  ].filter(Boolean);

function renderLegendEntry({ area, symbol, colour, label }) {
  if (area)
    return createLink([createSwatch(colour), label], () => showDetails({ area: area.index }));
  if (!symbol) return createLegendEntry(colour, label);
  const style = colour && `border-color:${colour}`;
  return createHtml("span", createHtml(`span.${symbol}`, { style }), label);
}

export function createCaption(layer) {
  return [
    createHtml(
      "p.caption-title",
      createHtml("strong", layer.title),
      createHtml("span.hint", layer.hint, layer.instruction),
      hasSelection() && state.tab !== 0 && createLink("Details", () => updateState({ tab: 0 })),
      hasSelection() && createLink("Clear", () => setSelection({})),
    ),
    createHtml(
      "div.legend",
      layer.scale && createColourBar(layer.scale, layer.format),
      listLegendEntries(layer).map(renderLegendEntry),
    ),
  ];
}
