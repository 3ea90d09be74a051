// Conversion between the view state and the URL fragment. The fragment holds names and IDs, never
// indices, so a link keeps its meaning in a rebuilt report.
import { data, sites } from "./data.js";
import { range } from "./format.js";
import { INITIAL_STATE, getPairsAndRules } from "./state.js";

/** Return the label of a correspondence or a rule. */
export const formatPair = ({ inside, outside, rule }) =>
  `${inside} : ${outside}${rule?.environment ? ` / ${rule.environment}` : ""}`;

const getAreas = ({ partition }) => data.partitions[partition].areas;
const isClustered = ({ partition }) => data.partitions[partition].label !== "Groups";

/** Return the texts of the forms of `word`, in a sparse array that is indexed like `words.forms`. */
function listFormTexts({ word }) {
  const texts = [];
  if (word == null || !data.words.forms) return texts;
  const { starts, form, forms } = data.words;
  for (const index of form.subarray(starts[word], starts[word + 1])) texts[index] = forms[index];
  return texts;
}

/**
 * Define a parameter for the state field `key`, which indexes `listNames(state)`. A parameter is
 * written if `isWritten(state)` holds.
 */
const defineIndexParameter = (name, key, listNames, isWritten = () => true) => ({
  name,
  format: (state) => (isWritten(state) ? listNames(state)[state[key]] : null),
  parse(text, state) {
    const index = listNames(state).indexOf(text);
    return index < 0 ? null : { [key]: index };
  },
});

/** An area's number can change in a rebuilt report, so the area is identified by a member. */
const areaOfSiteParameter = {
  name: "area-of",
  format(state) {
    const area = isClustered(state) && getAreas(state)[state.area];
    return area ? sites.ids[area.typical[0] ?? area.members[0]] : null;
  },
  parse(text, { partition }) {
    const area = data.partitions[partition].assignment[sites.ids.indexOf(text)];
    return area >= 0 ? { area } : null;
  },
};

const patternParameter = {
  name: "pattern",
  format: ({ pattern }) => pattern,
  parse: (pattern, { word }) => (word == null ? null : { pattern }),
};

const getPoints = ({ plane }) => (plane ? data.scaling : data.map).points;

/** The value is "zoom,dx,dy,site ID": the centre is an offset from the nearest site. */
const zoomParameter = {
  name: "zoom",
  format(state) {
    if (!state.viewport) return null;
    const { zoom, centre } = state.viewport;
    const points = getPoints(state);
    const getOffset = (site) => centre.map((value, axis) => Math.round(value - points[site][axis]));
    const nearest = range(points.length)
      .filter((site) => points[site])
      .reduce((a, b) => (Math.hypot(...getOffset(b)) < Math.hypot(...getOffset(a)) ? b : a));
    return [Number(zoom.toPrecision(4)), ...getOffset(nearest), sites.ids[nearest]].join();
  },
  parse(text, state) {
    const fields = text.split(",");
    const [zoom, ...offset] = fields.slice(0, 3).map(Number);
    const point = getPoints(state)[sites.ids.indexOf(fields.slice(3).join())];
    if (!point || ![zoom, ...offset].every(Number.isFinite)) return null;
    return { viewport: { zoom, centre: point.map((value, axis) => value + offset[axis]) } };
  },
};

/** Return the `parse` and `format` functions for a page with these tabs and layers. */
export function createUrlCodec(tabNames, layerNames) {
  const defineOptionParameter = (name, key, names) =>
    defineIndexParameter(
      name,
      key,
      () => names,
      (state) => state[key] !== INITIAL_STATE[key],
    );
  // The order matters: a parameter may depend on the fields that earlier ones set.
  const parameters = [
    defineIndexParameter("areas", "partition", () => data.partitions.map(({ label }) => label)),
    defineOptionParameter("tab", "tab", tabNames),
    defineOptionParameter("layer", "layer", layerNames),
    defineOptionParameter("plane", "plane", [data.map && "Map", "Similarity"]),
    areaOfSiteParameter,
    defineIndexParameter(
      "group",
      "area",
      (state) => getAreas(state).map(({ label }) => label),
      (state) => !isClustered(state),
    ),
    defineIndexParameter("sounds", "pair", (state) =>
      getPairsAndRules(getAreas(state)[state.area]).map(
        (pair) => `${pair.rule ? "rule " : ""}${formatPair(pair)}`,
      ),
    ),
    defineIndexParameter("concept", "word", () => data.words?.ids ?? []),
    defineIndexParameter("form", "variant", listFormTexts),
    patternParameter,
    defineIndexParameter("site-id", "site", () => sites.ids),
    defineIndexParameter("compare", "comparedSite", ({ site }) =>
      site == null ? [] : sites.ids.with(site, null),
    ),
    zoomParameter,
  ];

  function format(state) {
    if (Object.keys(INITIAL_STATE).every((key) => state[key] === INITIAL_STATE[key])) return "#";
    const entries = parameters.map(({ name, format }) => [name, format(state)]);
    return `#${new URLSearchParams(entries.filter(([, text]) => text != null))}`;
  }

  /** Return the `state` of `fragment`, and the `unresolved` [name, text] entries that it omits. */
  function parse(fragment) {
    const entries = new Map(new URLSearchParams(fragment.slice(1)));
    const state = { ...INITIAL_STATE };
    for (const { name, parse } of parameters) {
      const changes = entries.has(name) && parse(entries.get(name), state);
      if (changes) entries.delete(name);
      Object.assign(state, changes);
    }
    return { state, unresolved: [...entries] };
  }

  return { format, parse };
}
