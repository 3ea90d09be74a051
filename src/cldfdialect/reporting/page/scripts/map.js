// Rendering of the current layer on the current plane.
import { camera } from "./camera.js";
import { data, palette } from "./data.js";
import { createSvg, getElement, setAttributes, setChildren } from "./dom.js";
import { floorToNiceNumber } from "./format.js";
import { createLabels } from "./labels.js";
import { createCurrentLayer } from "./layers.js";
import { createCaption } from "./legend.js";
import { createOutline, getPlane } from "./planes.js";
import { getPartition, getSelectedArea, state } from "./state.js";

const LINE_STRENGTH_LEVELS = 24;
const gradients = createSvg("defs");
const [sceneGroup, lineGroup, markerGroup, cursorGroup] = ["g", "g", "g", "g.cursor"].map(
  (selector) => createSvg(selector),
);
setChildren(getElement("map"), gradients, sceneGroup, markerGroup, cursorGroup);

/** The rendered plane and layer, and each site's SVG paint and pixel position. */
export const renderState = { plane: null, layer: null, paints: [], pixels: [] };

function createPaints(fills) {
  const gradientIds = new Map();
  const paints = fills.map((colours) => {
    if (!Array.isArray(colours)) return colours;
    if (new Set(colours).size === 1) return colours[0];
    if (!gradientIds.has(colours.join()))
      gradientIds.set(colours.join(), `stripes-${gradientIds.size}`);
    return `url(#${gradientIds.get(colours.join())})`;
  });
  const createStops = (colour, index, colours) =>
    [index, index + 1].map((edge) =>
      createSvg("stop", { offset: edge / colours.length, "stop-color": colour }),
    );
  setChildren(
    gradients,
    [...gradientIds].map(([key, id]) =>
      createSvg("linearGradient", { id }, key.split(",").map(createStops)),
    ),
  );
  return paints;
}

function createAreaBorders() {
  const { assignment } = getPartition();
  const joinBorders = (predicate) =>
    data.map.borders
      .filter((_, index) =>
        predicate(...data.map.neighbours[index].map((site) => assignment[site])),
      )
      .join("");
  if (!getSelectedArea())
    return createOutline(
      joinBorders((a, b) => a !== b),
      palette.ink,
      1.1,
    );
  const boundary = joinBorders((a, b) => (a === state.area) !== (b === state.area));
  return [
    createOutline(boundary, "#ffffff", 3.5, { "stroke-opacity": 0.8 }),
    createOutline(boundary, palette.ink, 1.6),
  ];
}

/** Merge lines of similar strength into one path, since thousands of elements render slowly. */
function createLinePaths({ lines, followsBorders }) {
  const { points, hasPolygons } = getPlane();
  const pathsByLevel = new Map();
  for (const line of lines) {
    const [a, b] = line.pair.map((site) => points[site]);
    const d = followsBorders && hasPolygons ? data.map.borders[line.index] : `M${a}L${b}`;
    const level = Math.round(line.strength * LINE_STRENGTH_LEVELS);
    pathsByLevel.set(level, { ...line, d: (pathsByLevel.get(level)?.d ?? "") + d });
  }
  const maxWidth = followsBorders ? 4 : Math.min(3, Math.max(1.2, 30 / Math.sqrt(lines.length)));
  return [...pathsByLevel.values()].map(({ d, colour, strength }) =>
    createOutline(d, colour, 0.6 + maxWidth * strength ** 1.5, { "stroke-linecap": "round" }),
  );
}

export function drawLayer(previousState, isRestored) {
  const { viewport } = state;
  const layer = createCurrentLayer();
  const { background, cells, rim, size, name, credit, hasPolygons } = getPlane();
  if (renderState.plane !== getPlane()) {
    setChildren(sceneGroup, background, createSvg("g.cells", cells), rim, lineGroup);
    camera.resetView(size);
    setAttributes(getElement("map"), { "aria-label": name });
    setChildren(getElement("credit"), credit);
  }
  Object.assign(renderState, { plane: getPlane(), layer, paints: createPaints(layer.fills) });
  cells?.forEach((cell, site) => cell?.setAttribute("fill", renderState.paints[site]));
  const hasAreaBorders = hasPolygons && (layer.areas || getSelectedArea());
  setChildren(
    lineGroup,
    layer.lines ? createLinePaths(layer) : hasAreaBorders && createAreaBorders(),
  );
  setChildren(getElement("caption"), createCaption(layer));
  // The caption's height determines that of the map.
  camera.resize(getElement("viewport"));
  if (isRestored) camera.resetView(size);
  if (isRestored && viewport) Object.assign(camera, viewport);
  camera.move(1);
  const point = getPlane().points[state.site];
  if (point && !isRestored && state.site !== previousState.site) camera.panTo(point);
}

/** Estimate the distance between neighbouring sites, in pixels. */
export const estimateSiteSpacing = () =>
  0.6 *
  camera.scale *
  Math.sqrt((camera.size[0] * camera.size[1]) / getPlane().locatedSites.length);

function createSiteMarkers() {
  const { locatedSites, cells, hasPolygons } = getPlane();
  const { pixels, paints } = renderState;
  if (!cells) {
    const r = Math.min(8, Math.max(3.5, estimateSiteSpacing() / 4));
    const createCircle = (site) =>
      createSvg("circle", {
        cx: pixels[site][0],
        cy: pixels[site][1],
        r,
        fill: paints[site],
        "data-site": site,
      });
    return createSvg(
      "g",
      { stroke: palette.ink, "stroke-width": 0.5 },
      locatedSites.map(createCircle),
    );
  }
  const dots = hasPolygons ? locatedSites.map((site) => `M${pixels[site]}h0`).join("") : "";
  const width = Math.min(5, Math.max(1.6, estimateSiteSpacing() / 8));
  return [
    createOutline(dots, "#ffffff", width + 1.2, {
      "stroke-linecap": "round",
      "stroke-opacity": 0.5,
    }),
    createOutline(dots, palette.ink, width, { "stroke-linecap": "round", "stroke-opacity": 0.75 }),
  ];
}

const createRing = ([cx, cy], stroke, width) =>
  createSvg("circle.ring", { cx, cy, r: 8, fill: "none", stroke, "stroke-width": width });

/** Draw the elements whose pixel size is independent of the zoom. */
export function drawMarkers() {
  const { layer } = renderState;
  const pixels = (renderState.pixels = getPlane().points.map(
    (point) => point && camera.toPixels(point),
  ));
  setAttributes(sceneGroup, {
    transform: `translate(${camera.toPixels([0, 0])}) scale(${camera.scale})`,
  });
  const r = getPlane().hasPolygons && estimateSiteSpacing() > 14 ? 5 : 3;
  const createDiamond = (site) => `M${pixels[site]}m0 ${-r}l${r} ${r} ${-r} ${r} ${-r} ${-r}z`;
  const diamonds = (layer.outliers ?? []).filter((site) => pixels[site]).map(createDiamond);
  const prioritySites = getPartition().areas.flatMap(({ typical }) => typical.slice(0, 1));
  const rings = (layer.rings ?? []).filter(({ site }) => pixels[site]);
  setChildren(
    markerGroup,
    createSiteMarkers(),
    createOutline(diamonds.join(""), palette.ink, 0.8, { fill: "#ffffff" }),
    rings.map(({ site, colour }) => [
      createRing(pixels[site], "#ffffff", 5),
      createRing(pixels[site], colour, 2.5),
    ]),
    createLabels(
      pixels,
      layer.areas ?? [],
      [...rings.map(({ site }) => site), ...prioritySites],
      getPlane().hasPolygons && !rings.length ? 6 : 12,
    ),
  );
  drawCursor(null);
  drawScaleBar();
  getElement("map").classList.toggle("zoomed", camera.zoom > 1);
}

export function drawCursor(site) {
  const pixel = renderState.pixels[site];
  setChildren(
    cursorGroup,
    pixel && [createRing(pixel, "#ffffff", 4), createRing(pixel, palette.ink, 1.5)],
  );
}

function drawScaleBar() {
  const pixelsPerKm = getPlane().unitsPerKm * camera.scale;
  getElement("scale").hidden = !pixelsPerKm;
  if (!pixelsPerKm) return;
  const km = floorToNiceNumber(120 / pixelsPerKm);
  setAttributes(
    setChildren(getElement("scale"), km < 1 ? `${Math.round(1000 * km)} m` : `${km} km`),
    {
      style: `width:${km * pixelsPerKm}px`,
    },
  );
}
