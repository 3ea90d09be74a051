// The entry point.
import { initControls } from "./controls.js";
import { getElement } from "./dom.js";
import { OVERVIEW_LAYERS } from "./layers.js";
import { drawLayer } from "./map.js";
import { initMap } from "./map_events.js";
import { initNavigation, readUrl } from "./navigation.js";
import { initSearch, searchInput } from "./search.js";
import { addStateListener, hasSelection, setSelection } from "./state.js";
import { TABS, initTabs } from "./tabs.js";
import { hideTooltip } from "./tooltip.js";
import { createUrlCodec } from "./url.js";

initNavigation(
  createUrlCodec(
    TABS.map(({ name }) => name),
    OVERVIEW_LAYERS.map(({ label }) => label),
  ),
);
initControls();
initMap();
initSearch();
addStateListener(hideTooltip);
addStateListener(drawLayer);
addEventListener("scroll", hideTooltip);
initTabs();
getElement("static-content").hidden = true;
document.querySelector("main").hidden = false;
readUrl();

addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=search], select")) return;
  if (event.key === "Escape" && hasSelection()) setSelection({});
  if (event.key === "/") {
    event.preventDefault();
    searchInput.focus();
  }
});
