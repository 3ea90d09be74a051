// Number and text formatting.

export const isPresent = (value) => value != null && !Number.isNaN(value);
export const range = (length) => Array.from({ length }, (_, index) => index);
export const sum = (values) => values.reduce((total, value) => total + value, 0);

const integerFormat = new Intl.NumberFormat("en");
const threeDigitFormat = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const withPlaceholder = (format) => (value) => (isPresent(value) ? format(value) : "–");

export const formatInteger = withPlaceholder(integerFormat.format);
export const formatScore = withPlaceholder((value) => value.toFixed(2));
export const formatPercent = withPlaceholder((fraction) =>
  fraction > 0 && fraction < 0.005 ? "<1%" : `${Math.round(100 * fraction)}%`,
);
/** Format with three significant digits, since the scale depends on the measure. */
export const formatDistance = withPlaceholder((value) =>
  value ? threeDigitFormat.format(value) : "0",
);
/** Format a value of a numeric item, whose scale is unknown. */
export const formatValue = withPlaceholder((value) =>
  String(Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(4))),
);
export const formatCount = (count, noun) =>
  `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
export const truncateText = (text, maxLength) => {
  const characters = [...text];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
};

/** Return the largest of 1, 2, 5, 10, 20, … that is at most `limit`. */
export function floorToNiceNumber(limit) {
  const magnitude = 10 ** Math.floor(Math.log10(limit));
  return magnitude * ([5, 2].find((step) => step * magnitude <= limit) ?? 1);
}
