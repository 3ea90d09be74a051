// The view state. `navigation.js` mirrors it in the URL fragment.
import { data } from "./data.js";

const EMPTY_SELECTION = {
  area: null,
  pair: null,
  word: null,
  variant: null,
  pattern: null,
  site: null,
  comparedSite: null,
};
export const INITIAL_STATE = {
  ...EMPTY_SELECTION,
  partition: data.start,
  tab: 0,
  layer: 0,
  plane: data.map ? 0 : 1,
  /** The map's `zoom` and `centre`, or null if the whole plane is visible. */
  viewport: null,
};

export const state = { ...INITIAL_STATE };
const listeners = [];

/** Call `listener(previousState, isRestored)` on each change; `isRestored` means "from the URL". */
export const addStateListener = (listener) => listeners.push(listener);
export const getPartition = () => data.partitions[state.partition];
export const getSelectedArea = () => getPartition().areas[state.area];
/** Return the correspondences and then the rules of `area`. `state.pair` indexes this list. */
export const getPairsAndRules = (area) => [...(area?.pairs ?? []), ...(area?.rules ?? [])];
export const getSelectedPair = () => getPairsAndRules(getSelectedArea())[state.pair];
export const getSiteArea = (site) => getPartition().areas[getPartition().assignment[site]];
export const hasSelection = () => Object.keys(EMPTY_SELECTION).some((key) => state[key] != null);

function applyState(changes, isRestored) {
  const previous = { ...state };
  Object.assign(state, changes);
  for (const listener of listeners) listener(previous, isRestored);
}

export const updateState = (changes) => applyState(changes, false);
export const restoreState = (savedState) => applyState(savedState, true);

/** Replace the selection, and keep the current tab. */
export const setSelection = (selection) => updateState({ ...EMPTY_SELECTION, ...selection });
/** Replace the selection, and open the Findings tab. */
export const showDetails = (selection) => setSelection({ tab: 0, ...selection });

/** Switch partitions. The area that overlaps most with the selected area becomes selected. */
export function selectPartition(partitionIndex) {
  const { assignment, areas } = data.partitions[partitionIndex];
  const overlapCounts = areas.map(() => 0);
  for (const site of getSelectedArea()?.members ?? [])
    if (assignment[site] >= 0) overlapCounts[assignment[site]]++;
  const maxOverlap = Math.max(...overlapCounts);
  const area = maxOverlap ? overlapCounts.indexOf(maxOverlap) : null;
  const selected = getSelectedPair();
  const pair = areas[area]?.pairs?.findIndex(
    ({ inside, outside }) => inside === selected?.inside && outside === selected?.outside,
  );
  updateState({ partition: partitionIndex, area, pair: pair >= 0 ? pair : null });
}
