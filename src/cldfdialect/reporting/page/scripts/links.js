// Links to the detail views.
import { sites } from "./data.js";
import { createHtml, createLink, createSwatch } from "./dom.js";
import { words } from "./lexicon.js";
import { showDetails } from "./state.js";

export const createSiteLink = (site) =>
  createLink(createHtml("bdi", sites.labels[site]), () => showDetails({ site }));
export const createAreaLabel = (area) => [createSwatch(area.colour), createHtml("bdi", area.name)];
export const createAreaLink = (area) =>
  createLink(createAreaLabel(area), () => showDetails({ area: area.index }));
export const createWordLink = (word, selection = {}) =>
  createLink(createHtml("bdi", words.names[word]), () => showDetails({ ...selection, word }));

/** Create breadcrumb navigation from the overview through `links`. */
export const createBreadcrumbs = (...links) =>
  createHtml(
    "nav.breadcrumbs",
    { "aria-label": "You are in" },
    [createLink("All findings", () => showDetails({})), ...links]
      .filter(Boolean)
      .map((link) => createHtml("span", link)),
  );
