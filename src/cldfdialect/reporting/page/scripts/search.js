// The search box for sites and words.
import { allSites, sites } from "./data.js";
import { createHtml, getElement, setAttributes, setChildren } from "./dom.js";
import { formatInteger } from "./format.js";
import { ITEM_NOUN, words } from "./lexicon.js";
import { createAreaLabel } from "./links.js";
import { normalizeSearchText } from "./normalization.js";
import { getSiteArea, showDetails } from "./state.js";

const MAX_MATCH_COUNT = 8;

export const searchInput = getElement("search").querySelector("input");

export function initSearch() {
  const list = getElement("matches");
  const entries = [
    ...allSites.map((site) => ({
      label: sites.labels[site],
      alias: sites.ids[site],
      selection: { site },
    })),
    ...(words?.forms ? words.names : []).map((label, word) => ({
      label,
      alias: words.ids[word],
      selection: { word },
    })),
  ].map((entry) => ({ ...entry, keys: [entry.label, entry.alias].map(normalizeSearchText) }));
  let matches = [];
  let matchCount = 0;
  let activeIndex = 0;

  function updateMatches() {
    const query = normalizeSearchText(searchInput.value);
    const predicates = [
      (key) => key === query,
      (key) => key.startsWith(query),
      (key) => key.includes(query),
    ];
    const rankedEntries = predicates.flatMap((predicate) =>
      entries.filter(({ keys }) => keys.some(predicate)),
    );
    const allMatches = query ? [...new Set(rankedEntries)] : [];
    [matches, matchCount] = [allMatches.slice(0, MAX_MATCH_COUNT), allMatches.length];
    activeIndex = 0;
    renderMatches(Boolean(query));
  }

  function createOption({ label, selection }, index) {
    const area = getSiteArea(selection.site);
    const attributes = {
      id: `match-${index}`,
      role: "option",
      "aria-selected": index === activeIndex,
      onclick: () => selectMatch(index),
    };
    return createHtml(
      "li",
      attributes,
      createHtml("bdi", label),
      createHtml("small", "word" in selection ? ITEM_NOUN : area && createAreaLabel(area)),
    );
  }

  function renderMatches(isOpen) {
    list.hidden = !isOpen;
    setChildren(
      list,
      matches.length ? matches.map(createOption) : createHtml("li.aside", "Nothing by that name"),
      matchCount > matches.length &&
        createHtml("li.aside", `${matches.length} of ${formatInteger(matchCount)} matches: type more`),
    );
    setAttributes(searchInput, {
      "aria-expanded": isOpen,
      "aria-activedescendant": isOpen && matches.length ? `match-${activeIndex}` : null,
    });
  }

  function selectMatch(index) {
    const { selection } = matches[index];
    searchInput.value = "";
    updateMatches();
    searchInput.blur();
    showDetails(selection);
  }

  const placeholder = words?.forms ? `Find a site or ${words.numeric ? "an item" : "a word"}` : "Find a site";
  setAttributes(list, { onmousedown: (event) => event.preventDefault() }); // otherwise the input blurs before the click
  setAttributes(searchInput, {
    placeholder,
    "aria-label": placeholder,
    oninput: updateMatches,
    onfocus: updateMatches,
    onblur: () => renderMatches(false),
    onkeydown(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!matches.length || !(step || event.key === "Enter")) return;
      event.preventDefault();
      if (!step) return selectMatch(activeIndex);
      activeIndex = (activeIndex + step + matches.length) % matches.length;
      renderMatches(true);
    },
  });
}
