// Pointer and keyboard events of the map.
import { addGestureHandlers, camera, computePixelDistance, getEventPixel } from "./camera.js";
import { createButton, createHtml, getElement, setAttributes, setChildren } from "./dom.js";
import { drawCursor, drawMarkers, estimateSiteSpacing, renderState } from "./map.js";
import { saveViewport } from "./navigation.js";
import { getPlane } from "./planes.js";
import { getSelectedArea, getSiteArea, showDetails, state } from "./state.js";
import { downloadMapSvg } from "./svg_export.js";
import {
  announceTooltip,
  createHoverHandlers,
  createSiteTooltipLines,
  hideTooltip,
  showTooltip,
} from "./tooltip.js";

const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_FACTORS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6, 0: 0 };
let focusedSite = null;
let usesTouch = false;
/** The last site that was tapped, and the layer in which it was. */
let lastTap = null;

/** Return the site that minimizes `computeCost(pixel)`, or null if no cost is finite. */
function findMinCostSite(computeCost) {
  let [bestSite, minCost] = [null, Infinity];
  for (const site of getPlane().locatedSites) {
    const cost = computeCost(renderState.pixels[site]);
    if (cost < minCost) [bestSite, minCost] = [site, cost];
  }
  return bestSite;
}

/** Return the `site` at the pointer and the `selection` that a click would make, or null. */
function hitTest(event) {
  const { area, site: cell } = event.target.closest("[data-area], [data-site]")?.dataset ?? {};
  if (area) return { selection: { area: Number(area) } };
  const pixel = getEventPixel(event);
  const nearest = findMinCostSite((other) => computePixelDistance(pixel, other));
  const pixelDistance = computePixelDistance(pixel, renderState.pixels[nearest]);
  const hitsMarker =
    pixelDistance <
    (getPlane().hasPolygons ? Math.min(7, estimateSiteSpacing() / 6) : cell ? 0 : 12);
  if (!hitsMarker && !cell) return null;
  const site = hitsMarker ? nearest : Number(cell);
  const selectsArea =
    getPlane().hasPolygons &&
    !hitsMarker &&
    renderState.layer.areas &&
    getSiteArea(site) &&
    getSiteArea(site) !== getSelectedArea();
  return { site, selection: selectsArea ? { area: getSiteArea(site).index } : { site } };
}

const createMapTooltipLines = (site) => [
  ...createSiteTooltipLines(site),
  ...(renderState.layer.describeSite?.(site) ?? []),
];

function handleHover(event) {
  const { site, selection } = hitTest(event) ?? {};
  drawCursor(selection?.site);
  return site != null && createMapTooltipLines(site);
}

/** Touch has no hover: on a layer of forms or values, the first tap shows the site's tooltip. */
function handleClick(event) {
  const { site, selection } = (!camera.dragged && hitTest(event)) || {};
  const { layer } = renderState;
  const isFirstTap = usesTouch && !(lastTap?.site === site && lastTap?.layer === layer);
  lastTap = { site, layer };
  if (site != null && isFirstTap && layer.describeSite && !layer.areas) {
    drawCursor(site);
    const instruction = createHtml("small", "Tap again for the site");
    showTooltip(event.clientX, event.clientY, [...createMapTooltipLines(site), instruction]);
    announceTooltip();
  } else if (selection) showDetails(selection);
}

/** Return the nearest site in direction `[dx, dy]`. Lateral offset is weighted double. */
function findNextSite([dx, dy]) {
  const origin = renderState.pixels[focusedSite];
  const next = findMinCostSite(([x, y]) => {
    const forwardDistance = (x - origin[0]) * dx + (y - origin[1]) * dy;
    return forwardDistance > 0
      ? forwardDistance + 2 * Math.abs((x - origin[0]) * dy + (y - origin[1]) * dx)
      : Infinity;
  });
  return next ?? focusedSite;
}

function focusSite(site) {
  focusedSite = renderState.pixels[site]
    ? site
    : findMinCostSite((pixel) =>
        computePixelDistance(pixel, [camera.width / 2, camera.height / 2]),
      );
  camera.panTo(getPlane().points[focusedSite]);
  drawCursor(focusedSite);
  const { left, top } = getElement("map").getBoundingClientRect();
  const [x, y] = renderState.pixels[focusedSite];
  showTooltip(left + x, top + y, createMapTooltipLines(focusedSite));
  announceTooltip();
}

function handleKeydown(event) {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(key in ARROW_DIRECTIONS || key in ZOOM_FACTORS || key === "Enter" || key === " ")) return;
  event.preventDefault();
  focusSite(focusedSite);
  if (key in ARROW_DIRECTIONS) focusedSite = findNextSite(ARROW_DIRECTIONS[key]);
  else if (key in ZOOM_FACTORS) camera.move(ZOOM_FACTORS[key], renderState.pixels[focusedSite]);
  else
    showDetails(
      key === "Enter" ? { site: focusedSite } : { area: getSiteArea(focusedSite)?.index ?? null },
    );
  focusSite(focusedSite);
}

export function initMap() {
  const map = getElement("map");
  camera.onmove = () => {
    drawMarkers();
    const { zoom, centre } = camera;
    saveViewport(zoom > 1 ? { zoom, centre } : null);
  };
  addGestureHandlers(map);
  setAttributes(map, {
    ...createHoverHandlers(handleHover),
    onkeydown: handleKeydown,
    onpointerdown: ({ pointerType }) => (usesTouch = pointerType === "touch"),
    onclick: handleClick,
  });
  // In some browsers, a focus listener on an SVG element makes its children tab stops.
  setAttributes(getElement("viewport"), {
    onfocusin: () => map.matches(":focus-visible") && focusSite(state.site ?? focusedSite),
    onfocusout() {
      drawCursor(null);
      hideTooltip();
    },
    onpointerleave: () => drawCursor(null),
  });
  const saveButton = createButton("SVG", downloadMapSvg, {
    "aria-label": "Save this map as SVG",
    title: "Save this map",
  });
  const createZoomButton = (sign, name, key) =>
    createButton(sign, () => camera.move(ZOOM_FACTORS[key]), { "aria-label": name, title: name });
  setChildren(
    getElement("zoom"),
    createZoomButton("+", "Zoom in", "+"),
    createZoomButton("−", "Zoom out", "-"),
    saveButton,
  );
  new ResizeObserver(([{ target }]) => {
    camera.resize(target);
    camera.move(1);
  }).observe(getElement("viewport"));
}
