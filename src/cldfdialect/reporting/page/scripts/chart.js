// Chart size, scales and axes.
import { createSvg, getElement } from "./dom.js";
import { floorToNiceNumber, range } from "./format.js";

const GRID_COLOUR = "#d9d5ca";
export const MUTED_COLOUR = "#66625a";

/** Return the panel's content width. Charts are drawn unscaled to keep the page's font size. */
export function getChartWidth() {
  const panel = getElement("panel");
  return Math.max(260, panel.clientWidth - 2 * parseFloat(getComputedStyle(panel).paddingLeft));
}

export const createChart = (name, height, attributes, ...content) =>
  createSvg(
    "svg.chart",
    { viewBox: `0 0 ${getChartWidth()} ${height}`, role: "img", "aria-label": name, ...attributes },
    content,
  );

/** Return the event's position as fractions of the width and height of `currentTarget`. */
export function getRelativePosition({ currentTarget, clientX, clientY }) {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

/** Return a function that maps 0…`maxValue` to `startPixel`…`endPixel`, with `ticks`. */
export function createLinearScale(maxValue, startPixel, endPixel) {
  const step = floorToNiceNumber((maxValue || 1) / 3);
  const ticks = range(Math.floor((maxValue || 1) / step) + 1).map((index) =>
    Number((index * step).toPrecision(6)),
  );
  return Object.assign(
    (value) => startPixel + ((endPixel - startPixel) * value) / (maxValue || 1),
    { ticks },
  );
}

export const createChartText = (x, y, text, anchor = "middle") =>
  createSvg("text", { x, y, "text-anchor": anchor, fill: MUTED_COLOUR }, String(text));

export const createGridLine = (d) =>
  createSvg("path", { d, stroke: GRID_COLOUR, "stroke-width": 0.7 });
