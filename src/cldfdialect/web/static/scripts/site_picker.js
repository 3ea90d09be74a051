// Selection of sites on the map, by group, or in a list, which also serves the keyboard.
import { createButton, createElement, createSelect } from "./dom.js";
import { AREA_COLOURS, createSiteMap } from "./site_map.js";
import { formatCount } from "./text.js";

const MAX_GROUP_COUNT = 30;

/** Return [label, site IDs] for each value of the site columns that have few distinct values. */
function listColumnGroups({ sites, siteColumns }) {
  return Object.entries(siteColumns).flatMap(([column, values]) => {
    const groups = [...Map.groupBy(sites, (_, index) => values[index])].filter(([value]) => value);
    if (groups.length < 2 || groups.length > Math.min(MAX_GROUP_COUNT, sites.length / 2)) return [];
    return groups.map(([value, members]) => [`${column}: ${value}`, members.map(({ id }) => id)]);
  });
}

function normalizeText(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** `initialValue` and `getValue()` are site IDs joined by commas. `areas` has IDs by area label. */
export function createSitePicker(
  inspection,
  initialValue,
  { areas = {}, onChange = () => {} } = {},
) {
  const { sites } = inspection;
  const selected = new Set(
    sites.map(({ id }) => id).filter((id) => `,${initialValue},`.includes(`,${id},`)),
  );
  const getValue = () => [...selected].join(",");
  const setSelected = (ids, isSelected) => {
    for (const id of ids) selected[isSelected ? "add" : "delete"](id);
    map?.showSelection(selected);
    checkboxes.forEach((checkbox, index) => (checkbox.checked = selected.has(sites[index].id)));
    status.textContent = `${formatCount(selected.size, "site")} selected`;
    onChange(getValue());
  };

  const areaGroups = Object.entries(areas);
  const getColour = (index) => AREA_COLOURS[index % AREA_COLOURS.length];
  const map =
    inspection.map &&
    createSiteMap(inspection, {
      onToggle: (id) => setSelected([id], !selected.has(id)),
      onSelect: (ids) => setSelected(ids, true),
      colourBySite: new Map(
        areaGroups.flatMap(([, ids], index) => ids.map((id) => [id, getColour(index)])),
      ),
    });
  const areaButtons = areaGroups.map(([label, ids], index) => {
    const swatch = createElement("span", { class: "swatch" });
    swatch.style.background = getColour(index);
    return createButton([swatch, `Area ${label}`], () => setSelected(ids, true));
  });

  const checkboxes = sites.map(({ id }) =>
    createElement("input", {
      type: "checkbox",
      onchange: (event) => setSelected([id], event.target.checked),
    }),
  );
  const items = sites.map(({ id, name }, index) =>
    createElement(
      "label",
      {},
      checkboxes[index],
      name,
      name !== id && createElement("small", {}, id),
    ),
  );
  const filterItems = ({ target }) => {
    for (const item of items)
      item.hidden = !normalizeText(item.textContent).includes(normalizeText(target.value));
  };
  const groups = listColumnGroups(inspection);
  const addGroup = ({ target }) => setSelected(groups[target.value]?.[1] ?? [], true);
  const groupChoices = [
    ["", "Add a group…"],
    ...groups.map(([label], index) => [String(index), label]),
  ];
  const status = createElement("strong", { role: "status" });
  const element = createElement(
    "div",
    { class: "site-picker" },
    map &&
      createElement(
        "div",
        {},
        map.element,
        createElement(
          "p",
          { class: "muted" },
          "Click a site, or hold the button down and draw around several.",
        ),
      ),
    createElement(
      "div",
      { class: "site-controls" },
      createElement(
        "div",
        { class: "actions" },
        status,
        createButton("Clear", () => setSelected([...selected], false), { class: "link" }),
      ),
      areaButtons.length > 0 &&
        createElement(
          "div",
          { class: "actions", role: "group", "aria-label": "Add an area of the report" },
          areaButtons,
        ),
      groups.length > 0 &&
        createSelect(groupChoices, "", { "aria-label": "Add a group", onchange: addGroup }),
      createElement("input", {
        type: "search",
        placeholder: "Find a site",
        "aria-label": "Find a site",
        oninput: filterItems,
      }),
      createElement("div", { class: "site-list", role: "group", "aria-label": "Sites" }, items),
    ),
  );
  setSelected([], true);
  return { element, getValue };
}
