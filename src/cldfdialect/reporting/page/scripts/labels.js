// Map labels. They are positioned again at each zoom level to avoid overlaps.
import { camera } from "./camera.js";
import { palette, sites } from "./data.js";
import { createSvg } from "./dom.js";
import { sum, truncateText } from "./format.js";
import { getPlane } from "./planes.js";

const LABEL_FONT_SIZE = 12;
const MAX_LABEL_COUNT = 70;
const MAX_BADGE_CANDIDATES = 60;
const MAX_FULLY_LABELLED_SITES = 40;
const measurementContext = new OffscreenCanvas(1, 1).getContext("2d");
measurementContext.font = `${LABEL_FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

export const measureTextWidth = (text) => measurementContext.measureText(text).width;

const boxesOverlap = (a, b, gap) =>
  a.x < b.x + b.width + gap &&
  b.x < a.x + a.width + gap &&
  Math.abs(a.y - b.y) < LABEL_FONT_SIZE + 4 + gap / 2;

const centralSiteCache = new WeakMap();

/** Return a sample of the sites of `area`, by descending local proportion of its members. */
function findCentralSites(area) {
  if (centralSiteCache.get(area)?.plane !== getPlane()) {
    const { points, locatedSites, size } = getPlane();
    const squaredBandwidth = (2 * size[0] * size[1]) / locatedSites.length;
    const computeKernelWeight = ([x, y], site) =>
      1 / (1 + ((points[site][0] - x) ** 2 + (points[site][1] - y) ** 2) / squaredBandwidth) ** 2;
    const computeDensity = (point, siteIndices) =>
      sum(siteIndices.map((site) => computeKernelWeight(point, site)));
    const locatedMembers = area.members.filter((site) => points[site]);
    const computeCentrality = (point) =>
      (computeDensity(point, locatedMembers) - 1) / (computeDensity(point, locatedSites) + 1);
    const candidates = locatedMembers.filter(
      (_, index) => index % Math.ceil(locatedMembers.length / MAX_BADGE_CANDIDATES) === 0,
    );
    const ranked = candidates
      .map((site) => [computeCentrality(points[site]), site])
      .sort((a, b) => b[0] - a[0]);
    centralSiteCache.set(area, { plane: getPlane(), sites: ranked.map(([, site]) => site) });
  }
  return centralSiteCache.get(area).sites;
}

/** Label `area` near its centre, so that the map is readable without colour vision. */
function createAreaBadge(area, pixels, occupiedBoxes) {
  const text = truncateText(area.label, 14);
  const width = Math.max(22, measureTextWidth(text) + 14);
  const { hasPolygons } = getPlane();
  // A badge may cover a large area's cells, but no circle marker and no site of a small area.
  const verticalOffsets = hasPolygons
    ? [area.members.length < 10 || camera.zoom > 2 ? 20 : 0]
    : [22, -22];
  const coversMarker = ({ x, y }) =>
    !hasPolygons &&
    pixels.some(
      (pixel) =>
        pixel && pixel[0] > x - 6 && pixel[0] < x + width + 6 && Math.abs(pixel[1] - y) < 17,
    );
  const box = findCentralSites(area)
    .map((site) => pixels[site])
    .flatMap(([x, y]) =>
      verticalOffsets.map((verticalOffset) => ({ x: x - width / 2, y: y - verticalOffset, width })),
    )
    .filter(({ x, y }) => camera.isVisible([x + width / 2, y], 14))
    .find(
      (candidate) =>
        !occupiedBoxes.some((other) => boxesOverlap(candidate, other, 8)) &&
        !coversMarker(candidate),
    );
  if (!box) return null;
  occupiedBoxes.push(box);
  return createSvg(
    "g.badge",
    { "data-area": area.index, transform: `translate(${box.x} ${box.y})` },
    createSvg("rect", { y: -11, width, height: 22, rx: 11, fill: "#ffffff", stroke: palette.ink }),
    createSvg("text", { x: width / 2, y: 4.5, "text-anchor": "middle", "font-weight": 700 }, text),
  );
}

function createSiteLabel(site, [x, y], occupiedBoxes, offset, gap) {
  const text = truncateText(sites.labels[site], 24);
  const width = measureTextWidth(text);
  const box = [x + offset, x - offset - width]
    .map((left) => ({ x: left, y, width }))
    .filter(
      (candidate) =>
        camera.isVisible([candidate.x, y], 8) && camera.isVisible([candidate.x + width, y], 8),
    )
    .find((candidate) => !occupiedBoxes.some((other) => boxesOverlap(candidate, other, gap)));
  if (!box) return null;
  occupiedBoxes.push(box);
  const halo = {
    stroke: "#ffffff",
    "stroke-width": 3,
    "stroke-opacity": 0.85,
    "paint-order": "stroke",
  };
  return createSvg("text", { x: box.x, y: y + 4, ...halo }, text);
}

/**
 * Create badges for `areas`, labels for `prioritySites`, and other site labels where space allows.
 * `offset` is the distance from a site to its label, in pixels.
 */
export function createLabels(pixels, areas, prioritySites, offset) {
  // The boxes of the plane selector, the scale bar and the attribution.
  const occupiedBoxes = [
    { x: 0, y: 24, width: 140 },
    { x: 0, y: camera.height - 30, width: 140 },
    { x: camera.width - 140, y: camera.height - 8, width: 140 },
  ];
  const visibleSites = pixels.flatMap((pixel, site) =>
    pixel && camera.isVisible(pixel) ? [site] : [],
  );
  const labelsAllSites = visibleSites.length <= MAX_FULLY_LABELLED_SITES;
  const nodes = areas.map((area) => createAreaBadge(area, pixels, occupiedBoxes));
  for (const site of new Set([
    ...prioritySites,
    ...(labelsAllSites || camera.zoom > 1.4 ? visibleSites : []),
  ])) {
    if (occupiedBoxes.length > MAX_LABEL_COUNT) break;
    const gap = labelsAllSites || site === prioritySites[0] ? 0 : 18;
    if (pixels[site]) nodes.push(createSiteLabel(site, pixels[site], occupiedBoxes, offset, gap));
  }
  return createSvg("g.labels", { "font-size": LABEL_FONT_SIZE, fill: palette.ink }, nodes);
}
