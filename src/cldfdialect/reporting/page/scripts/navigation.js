// Synchronization of the view state with the browser's history.
import { getElement } from "./dom.js";
import { addStateListener, restoreState, state } from "./state.js";

const VIEWPORT_SAVE_DELAY_MS = 200; // Browsers limit the rate of history updates.
const PANEL_KEYS = ["partition", "area", "pair", "word", "variant", "pattern", "site"];
const canUseHistory = location.protocol !== "about:"; // false in a notebook's iframe

const createEntry = () => ({
  id: `${performance.timeOrigin}:${entriesById.size}`,
  controls: {},
  scrollOffsets: null,
});
const entriesById = new Map();
let currentEntry = createEntry();
let urlCodec = null;
let viewportTimer = null;

/** Whether `state` renders the same panel as `previous`, so that scrolling and sorting persist. */
export const isSamePanel = (previous) =>
  previous.tab === state.tab &&
  (state.tab !== 0 || PANEL_KEYS.every((key) => previous[key] === state[key]));

/** Return the mutable state of the table or filter `name` in the current history entry. */
export const getControlState = (name, defaults) => (currentEntry.controls[name] ??= defaults);

/** Return the `[panel, window]` scroll offsets if the current entry was visited before. */
export const takeScrollOffsets = () => {
  const { scrollOffsets } = currentEntry;
  currentEntry.scrollOffsets = null;
  return scrollOffsets;
};

function switchEntry(entry) {
  clearTimeout(viewportTimer);
  if (entry !== currentEntry) currentEntry.scrollOffsets = [getElement("panel").scrollTop, scrollY];
  entriesById.set(entry.id, entry);
  currentEntry = entry;
}

function writeHistory(method, fragment) {
  if (canUseHistory) history[method](currentEntry.id, "", fragment);
}

/** Store the zoom in the current history entry, without rendering. */
export function saveViewport(viewport) {
  if (JSON.stringify(viewport) === JSON.stringify(state.viewport)) return;
  state.viewport = viewport;
  clearTimeout(viewportTimer);
  viewportTimer = setTimeout(
    () => writeHistory("replaceState", urlCodec.format(state)),
    VIEWPORT_SAVE_DELAY_MS,
  );
}

function showUnresolvedParameters(entries) {
  const list = entries.map(([name, text]) => `${name} “${text}”`).join(", ");
  Object.assign(getElement("link-warning"), {
    hidden: entries.length === 0,
    textContent: entries.length ? `This report does not contain what the link names: ${list}.` : "",
  });
}

function pushHistoryEntry(previous, isRestored) {
  if (isRestored) return;
  showUnresolvedParameters([]);
  const [previousFragment, fragment] = [previous, state].map(urlCodec.format);
  if (fragment === previousFragment) return;
  writeHistory("replaceState", previousFragment); // The last zoom may not be saved yet.
  const controls = isSamePanel(previous) ? structuredClone(currentEntry.controls) : {};
  switchEntry({ ...createEntry(), controls });
  writeHistory("pushState", fragment);
}

/** Restore the state that the URL holds. */
export function readUrl() {
  const parsed = urlCodec.parse(location.hash);
  switchEntry(entriesById.get(history.state) ?? createEntry());
  writeHistory("replaceState", location.hash || undefined);
  showUnresolvedParameters(parsed.unresolved);
  restoreState(parsed.state);
}

/** Call this before other state listeners are added, since they read the current entry. */
export function initNavigation(codec) {
  urlCodec = codec;
  if (canUseHistory) history.scrollRestoration = "manual";
  addStateListener(pushHistoryEntry);
  addEventListener("popstate", readUrl);
}
