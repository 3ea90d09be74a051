// The report's payload. Long arrays and sections are compressed, and are decoded once on load.
import { getElement } from "./dom.js";
import { isPresent, range, sum } from "./format.js";

const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
};

/** Undo the byte transposition of `encode_array`. */
function interleaveBytes(planes, elementSize) {
  if (elementSize === 1) return planes;
  const bytes = new Uint8Array(planes.length);
  let source = 0;
  for (let offset = 0; offset < elementSize; offset++)
    for (let target = offset; target < bytes.length; target += elementSize)
      bytes[target] = planes[source++];
  return bytes;
}

function dequantize(codes, step, low) {
  const values = new Float32Array(codes.length);
  for (let index = 0; index < codes.length; index++)
    values[index] = codes[index] ? low + step * (codes[index] - 1) : NaN;
  return values;
}

async function decodeArray({ packed, type, step, low, isJson }) {
  const binaryString = atob(packed);
  const bytes = new Uint8Array(binaryString.length);
  for (let index = 0; index < binaryString.length; index++)
    bytes[index] = binaryString.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  if (isJson) return decodeNestedArrays(JSON.parse(new TextDecoder().decode(planes)));
  const ArrayType = ARRAY_TYPES[type];
  const array = new ArrayType(interleaveBytes(planes, ArrayType.BYTES_PER_ELEMENT).buffer);
  return step ? dequantize(array, step, low) : array;
}

async function decodeNestedArrays(parent) {
  if (parent.constructor !== Object) return parent;
  for (const [key, value] of Object.entries(parent)) {
    if (value?.constructor !== Object) continue;
    parent[key] =
      typeof value.packed === "string" ? await decodeArray(value) : await decodeNestedArrays(value);
  }
  return parent;
}

export const data = await decodeNestedArrays(JSON.parse(getElement("data").textContent));
export const { sites, palette } = data;
export const allSites = range(sites.ids.length);

/**
 * Return the distance of sites `a` and `b`, or NaN if they share no concept. `data.matrix` is the
 * lower triangle in row-major order.
 */
export function getDistance(a, b) {
  if (a === b) return 0;
  return data.matrix[a > b ? (a * (a - 1)) / 2 + b : (b * (b - 1)) / 2 + a];
}

export function computeMeanDistance(site, otherSites) {
  const values = otherSites
    .filter((other) => other !== site)
    .map((other) => getDistance(site, other));
  const presentValues = values.filter(isPresent);
  return sum(presentValues) / presentValues.length;
}

for (const partition of data.partitions) {
  partition.areas = partition.areas.map((area, index) => ({
    ...data.shibboleths[area.shibboleths],
    ...area,
    index,
    members: allSites.filter((site) => partition.assignment[site] === index),
  }));
}
