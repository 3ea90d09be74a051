// The heat map of the distance matrix, in dendrogram order.
import { getRelativePosition } from "./chart.js";
import { DISTANCE_COLOUR_STOPS, createColourScale, interpolateRgb } from "./colours.js";
import { allSites, data, getDistance, palette } from "./data.js";
import { createHtml, setAttributes } from "./dom.js";
import { formatDistance, isPresent, range } from "./format.js";
import { createColourBar } from "./legend.js";
import { getPartition, getSiteArea, setSelection } from "./state.js";
import { createHoverHandlers, createSiteTooltipLines } from "./tooltip.js";

export const MAX_HEAT_MAP_SIZE = 500;
const RGBA_LOOKUP_TABLE = range(256).map((shade) => [
  ...interpolateRgb(DISTANCE_COLOUR_STOPS, shade / 255),
  255,
]);

/** Sort the sites by area, then by leaf order. Subsample evenly above `MAX_HEAT_MAP_SIZE`. */
function computeSiteOrder() {
  const leafOrder = data.tree?.order.map((leaf) => data.tree.leaves[leaf]) ?? [];
  const order = [...new Set([...leafOrder, ...allSites])];
  const { assignment } = getPartition();
  order.sort((a, b) => assignment[a] - assignment[b]);
  const size = Math.min(order.length, MAX_HEAT_MAP_SIZE);
  return range(size).map((index) => order[Math.floor((index * order.length) / size)]);
}

function createAreaStrip(order, isVertical) {
  const strip = createHtml("canvas", {
    width: isVertical ? 1 : order.length,
    height: isVertical ? order.length : 1,
  });
  const context = strip.getContext("2d");
  order.forEach((site, index) => {
    context.fillStyle = getSiteArea(site)?.colour ?? palette.noData;
    context.fillRect(isVertical ? 0 : index, isVertical ? index : 0, 1, 1);
  });
  return strip;
}

export function createHeatMap() {
  const order = computeSiteOrder();
  const size = order.length;
  const scale = { ...createColourScale(DISTANCE_COLOUR_STOPS, ...data.limits), isClipped: allSites.length > 10 };
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  const shades = new Uint32Array(Uint8Array.from(RGBA_LOOKUP_TABLE.flat()).buffer);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      const value = getDistance(order[row], order[column]);
      const shade = isPresent(value) ? shades[Math.round(255 * scale.fraction(value))] : 0;
      pixels[row * size + column] = pixels[column * size + row] = shade;
    }
  }
  const getSitePairAtEvent = (event) =>
    getRelativePosition(event).map(
      (fraction) => order[Math.max(0, Math.min(size - 1, Math.floor(fraction * size)))],
    );
  const canvas = createHtml("canvas", {
    width: size,
    height: size,
    role: "img",
    "aria-label": "Heat map of the distances",
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  setAttributes(canvas, {
    ...createHoverHandlers((event) => {
      const [a, b] = getSitePairAtEvent(event);
      return [
        ...createSiteTooltipLines(b),
        ...createSiteTooltipLines(a),
        `distance ${formatDistance(getDistance(a, b))}`,
      ];
    }),
    onclick: (event) => {
      const [comparedSite, site] = getSitePairAtEvent(event);
      setSelection({ site, comparedSite: comparedSite === site ? null : comparedSite });
    },
  });
  return [
    createHtml(
      "div.heat-map",
      createHtml("span"),
      createAreaStrip(order, false),
      createAreaStrip(order, true),
      canvas,
    ),
    createHtml("div.legend", createColourBar(scale, formatDistance)),
  ];
}
