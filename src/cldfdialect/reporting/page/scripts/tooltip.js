// The tooltip that the map and the plots share.
import { sites } from "./data.js";
import { createHtml, getElement, setChildren } from "./dom.js";
import { createAreaLabel } from "./links.js";
import { getSiteArea } from "./state.js";

const tooltip = getElement("tooltip");

export const createSiteTooltipLines = (site) => [
  createHtml("strong", sites.labels[site]),
  getSiteArea(site) && createHtml("span", createAreaLabel(getSiteArea(site))),
];

export function showTooltip(x, y, lines) {
  setChildren(
    tooltip,
    lines.filter(Boolean).map((line) => createHtml("div", line, " ")),
  ).hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = x + 16 + width < innerWidth ? x + 16 : Math.max(0, x - 16 - width);
  const top = y + 16 + height < innerHeight ? y + 16 : y - 16 - height;
  tooltip.style.translate = `${left}px ${top}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

export function announceTooltip() {
  getElement("live-region").textContent = tooltip.textContent;
}

/** Return pointer handlers. `getLines(event)` returns the tooltip lines, or a falsy value. */
export function createHoverHandlers(getLines) {
  return {
    onpointermove(event) {
      const lines = event.pointerType !== "touch" && getLines(event);
      if (lines) showTooltip(event.clientX, event.clientY, lines);
      else hideTooltip();
    },
    onpointerleave: hideTooltip,
  };
}
