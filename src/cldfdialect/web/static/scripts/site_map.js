// The map of sites, optionally with selection by click and by lasso.
import { createSvgElement } from "./dom.js";

export const AREA_COLOURS = [
  "#7aa6d6",
  "#e9b65c",
  "#78bb9c",
  "#d998b8",
  "#b3a2d8",
  "#c9c46a",
  "#7fc8d2",
  "#dd9378",
  "#a9a9a9",
  "#b08d63",
];
const MIN_LASSO_POINT_COUNT = 4;

function enableLasso(svg, sites, points, onSelect) {
  const lasso = createSvgElement("polygon", { class: "lasso" });
  svg.append(lasso);
  let vertices = null;
  const formatVertex = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return `${x},${y}`;
  };
  svg.addEventListener("pointerdown", (event) => (vertices = [formatVertex(event)]));
  svg.addEventListener("pointermove", (event) => {
    if (!vertices || !event.buttons) return;
    vertices.push(formatVertex(event));
    if (vertices.length < MIN_LASSO_POINT_COUNT) return;
    svg.setPointerCapture(event.pointerId);
    lasso.setAttribute("points", vertices.join(" "));
  });
  svg.addEventListener("pointerup", () => {
    const isEnclosed = (_, index) =>
      points[index] && lasso.isPointInFill(new DOMPoint(...points[index]));
    if (vertices?.length >= MIN_LASSO_POINT_COUNT)
      onSelect(sites.filter(isEnclosed).map(({ id }) => id));
    vertices = null;
    lasso.removeAttribute("points");
  });
}

/** Return the map's `element`, and `showSelection`, which highlights a set of site IDs. */
export function createSiteMap({ map, sites }, { onToggle, onSelect, colourBySite } = {}) {
  const radius = Math.max(4, Math.min(13, 110 / Math.sqrt(sites.length)));
  const markers = new Map();
  for (const [index, { id, name, isCounted }] of sites.entries()) {
    if (!map.points[index]) continue;
    const [cx, cy] = map.points[index];
    const attributes = {
      cx,
      cy,
      r: radius,
      class: !isCounted && "uncounted",
      fill: colourBySite?.get(id) ?? AREA_COLOURS[0],
    };
    const marker = createSvgElement("circle", attributes, createSvgElement("title", {}, name));
    if (onToggle) marker.addEventListener("click", () => onToggle(id));
    markers.set(id, marker);
  }
  const element = createSvgElement(
    "svg",
    {
      class: `site-map${onToggle ? " selectable" : ""}`,
      viewBox: `0 0 ${map.width} ${map.height}`,
      role: "img",
      "aria-label": "Map of the sites",
    },
    createSvgElement("rect", { class: "sea", width: map.width, height: map.height }),
    createSvgElement("path", { class: "land", d: map.land }),
    createSvgElement("path", { class: "borders", d: map.borders }),
    [...markers.values()],
  );
  if (onSelect) enableLasso(element, sites, map.points, onSelect);
  const showSelection = (selected) =>
    markers.forEach((marker, id) => marker.classList.toggle("selected", selected.has(id)));
  return { element, showSelection };
}
