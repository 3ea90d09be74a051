// The two coordinate planes: the geographic map and the multidimensional scaling.
import { allSites, data, palette } from "./data.js";
import { createSvg } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";
import { state } from "./state.js";

export const createOutline = (d, stroke, width, attributes = {}) =>
  createSvg("path", {
    d,
    fill: "none",
    stroke,
    "stroke-width": width,
    "vector-effect": "non-scaling-stroke",
    ...attributes,
  });

function createGeographicPlane({
  size,
  points,
  cells,
  symbols,
  sea,
  land,
  countries,
  rim,
  unitsPerKm,
}) {
  const locatedSites = allSites.filter((site) => points[site]);
  const unlocatedCount = allSites.length - locatedSites.length;
  return {
    name: "Map of the sites",
    credit: `${unlocatedCount ? `Without coordinates: ${formatCount(unlocatedCount, "site")}. ` : ""}Coastlines: GSHHG`,
    size,
    points,
    locatedSites,
    unitsPerKm,
    hasPolygons: !symbols,
    background: [
      createSvg("path", { d: sea, fill: palette.sea }),
      createOutline(land, palette.coast, 0.6, { fill: palette.land }),
      createOutline(countries, palette.coast, 0.8, { "stroke-dasharray": "4 2" }),
    ],
    rim: createOutline(rim, "#77746c", 0.6),
    cells: cells.map(
      (d, site) =>
        d &&
        createOutline(d, symbols ? palette.ink : "#ffffff", 0.5, {
          "data-site": site,
          "stroke-opacity": 0.55,
        }),
    ),
  };
}

function createScalingPlane({ size, points, origin, explained }) {
  const axisExtent = 10 * Math.max(...size);
  const [x, y] = origin;
  return {
    name: "The sites by their similarity",
    credit: `Alike sites lie close. Classical scaling; two dimensions keep ${formatPercent(explained[1])} of the variance.`,
    size,
    points,
    locatedSites: allSites,
    background: [
      createOutline(
        `M${x - axisExtent} ${y}h${2 * axisExtent}M${x} ${y - axisExtent}v${2 * axisExtent}`,
        "#e4e1d8",
        1,
      ),
    ],
  };
}

const PLANES = [data.map && createGeographicPlane(data.map), createScalingPlane(data.scaling)];

export const getPlane = () => PLANES[state.plane];
