// Colour scales based on the shared palette.
import { palette } from "./data.js";
import { isPresent } from "./format.js";

export const DISTANCE_COLOUR_STOPS = [...palette.distances].reverse();

const parseHexColour = (colour) =>
  [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));

/** Return the RGB channels at `fraction` (0 to 1) of the evenly spaced colour `stops`. */
export function interpolateRgb(stops, fraction) {
  const position = Math.min(1, Math.max(0, fraction)) * (stops.length - 1);
  const stopIndex = Math.min(Math.floor(position), stops.length - 2);
  const [startRgb, endRgb] = [
    parseHexColour(stops[stopIndex]),
    parseHexColour(stops[stopIndex + 1]),
  ];
  return startRgb.map((value, index) =>
    Math.round(value + (endRgb[index] - value) * (position - stopIndex)),
  );
}

export const mixWithWhite = (colour, strength) =>
  `rgb(${interpolateRgb(["#ffffff", colour], strength)})`;

export function createColourScale(stops, low, high) {
  const fraction = (value) => Math.min(1, Math.max(0, (value - low) / (high - low || 1)));
  const colour = (value) =>
    isPresent(value) ? `rgb(${interpolateRgb(stops, fraction(value))})` : palette.noData;
  return { stops, low, high, fraction, colour };
}

/** Fit a scale to the 2nd to 98th percentile of `values`, so that outliers do not compress it. */
export function fitColourScale(stops, values) {
  const sorted = Float64Array.from(values.filter(isPresent)).sort();
  const trimCount = Math.floor(0.02 * sorted.length);
  const scale = createColourScale(stops, sorted[trimCount] ?? 0, sorted.at(-1 - trimCount) ?? 1);
  return { ...scale, isClipped: trimCount > 0 };
}
