// Map layers. A layer has a `title`, `fills` (for each site one colour, or several for stripes),
// legend data, and optionally `describeSite(site)` and `lines`. Its `hint` explains the colours;
// its `instruction` applies only on screen.
import {
  DISTANCE_COLOUR_STOPS,
  createColourScale,
  fitColourScale,
  mixWithWhite,
} from "./colours.js";
import { getComparedSite } from "./comparison.js";
import { allSites, data, getDistance, palette, sites } from "./data.js";
import { createIpaText } from "./dom.js";
import {
  formatCount,
  formatDistance,
  formatInteger,
  formatPercent,
  formatValue,
  isPresent,
} from "./format.js";
import {
  computeSiteValues,
  formatForms,
  getFormFilter,
  groupFormsBySite,
  listVariants,
  words,
} from "./lexicon.js";
import { createQuizLayer, isQuizOpen } from "./quiz.js";
import { getPartition, getSelectedArea, getSelectedPair, getSiteArea, state } from "./state.js";

const VARIANT_COLOUR_COUNT = 8;
const RARE_VARIANT_COLOUR = "#8c8c8c";
const [SELECTED_RING_COLOUR, COMPARED_RING_COLOUR] = ["#d7263d", "#ffb000"];
const BACKGROUND_COLOUR = "#fffefa";

export const getVariantColour = (rank) =>
  rank < VARIANT_COLOUR_COUNT ? palette.categories[rank] : RARE_VARIANT_COLOUR;

function createAreaLayer() {
  const selectedArea = getSelectedArea();
  const { areas, outliers, certainty } = getPartition();
  const getColour = (area) =>
    selectedArea && area !== selectedArea ? mixWithWhite(area.colour, 0.25) : area.colour;
  return {
    title: selectedArea ? selectedArea.name : getPartition().title,
    instruction: selectedArea
      ? "Click a site in it for the distances from there."
      : "Click an area for what marks it, or a site's dot for the distances from it.",
    fills: allSites.map((site) =>
      getSiteArea(site) ? getColour(getSiteArea(site)) : palette.noData,
    ),
    areas,
    outliers,
    legendEntries: allSites.every(getSiteArea) ? [] : [{ colour: palette.noData, label: "in no group" }],
    describeSite: (site) => [
      outliers.includes(site) && "an outlier in its area",
      isPresent(certainty?.[site]) && `certainty ${formatPercent(certainty[site])}`,
    ],
  };
}

const createContinuumLayer = () => ({
  title: "The continuum",
  hint:
    "Alike sites have alike colours: three dimensions as red, green and blue, which keep " +
    `${formatPercent(data.scaling.explained.at(-1))} of the variance.`,
  fills: data.scaling.colours,
});

function createLineLayer(title, hint, pairs, emphasizeSimilar) {
  const values = pairs.map(([a, b]) => getDistance(a, b));
  const scale = fitColourScale(
    emphasizeSimilar ? DISTANCE_COLOUR_STOPS.slice(0, -1) : palette.rates,
    values,
  );
  const getStrength = (value) =>
    emphasizeSimilar ? 1 - scale.fraction(value) : scale.fraction(value);
  const lines = pairs
    .map((pair, index) => ({ pair, index, value: values[index] }))
    .filter(({ value }) => isPresent(value))
    .map((line) => ({
      ...line,
      colour: scale.colour(line.value),
      strength: getStrength(line.value),
    }))
    .sort((a, b) => a.strength - b.strength);
  return {
    title,
    hint,
    fills: allSites.map(() => BACKGROUND_COLOUR),
    scale,
    format: formatDistance,
    lines,
  };
}

const createIsoglossLayer = () => ({
  ...createLineLayer(
    "Isogloss bundles",
    "The heavier a border, the more its two sites differ.",
    data.map.neighbours,
    false,
  ),
  followsBorders: true,
});

const createBeamLayer = () =>
  createLineLayer(
    "Beams",
    "Each site and those most like it; the darker, the closer.",
    data.map.beams,
    true,
  );

const createNetworkLayer = () =>
  createLineLayer(
    "Network",
    "Neighbours on the map; the darker, the more alike.",
    data.map.network,
    true,
  );

export const OVERVIEW_LAYERS = [
  { label: "Areas", create: createAreaLayer },
  { label: "Continuum", create: createContinuumLayer },
  data.map?.beams.length > 0 && { label: "Beams", create: createBeamLayer },
  data.map?.network.length > 0 && { label: "Network", create: createNetworkLayer },
  data.map?.neighbours.length > 0 && { label: "Isoglosses", create: createIsoglossLayer },
].filter(Boolean);

const createValueLayer = (title, hint, values, scale, format) => ({
  title,
  hint,
  fills: values.map(scale.colour),
  scale,
  format,
  hasMissingData: !values.every(isPresent),
  describeSite: (site) => [isPresent(values[site]) ? format(values[site]) : "no data"],
});

const createProportionLayer = (title, hint, proportions) =>
  createValueLayer(title, hint, proportions, createColourScale(palette.rates, 0, 1), formatPercent);

function createSiteLayer() {
  const values = allSites.map((site) => getDistance(state.site, site));
  const scale = fitColourScale(
    DISTANCE_COLOUR_STOPS,
    values.filter((_, site) => site !== state.site),
  );
  const title = `Distance from ${sites.labels[state.site]}`;
  const other = getComparedSite();
  const rings = [{ site: state.site, colour: SELECTED_RING_COLOUR, label: sites.labels[state.site] }];
  if (other != null) {
    const label = `${sites.labels[other]} (${formatDistance(values[other])})`;
    rings.push({ site: other, colour: COMPARED_RING_COLOUR, label });
  }
  return {
    ...createValueLayer(title, "The darker, the more alike.", values, scale, formatDistance),
    rings,
  };
}

function createPairLayer() {
  const { inside, outside, sounds } = getSelectedPair();
  const rates = data.rates.subarray(sounds * allSites.length, (sounds + 1) * allSites.length);
  return createProportionLayer(
    [createIpaText(`${inside} : ${outside}`)],
    ["How often a site has ", createIpaText(inside), " where the two sounds alternate."],
    [...rates],
  );
}

function createWordLayer() {
  const name = `“${words.names[state.word]}”`;
  const forms = groupFormsBySite(state.word);
  if (words.numeric) {
    const values = computeSiteValues(state.word);
    const scale = fitColourScale(palette.rates, values);
    return createValueLayer(name, "Each site's value.", values, scale, formatValue);
  }
  const describeSite = (site) => [
    forms[site].length ? createIpaText(formatForms(forms[site])) : "no data",
  ];
  const formFilter = getFormFilter();
  if (formFilter) {
    const proportions = forms.map(
      (siteForms) => siteForms.filter(formFilter.has).length / siteForms.length,
    );
    const title = [formFilter.label, ` for ${name}`];
    return {
      ...createProportionLayer(title, "The share of a site's forms.", proportions),
      describeSite,
    };
  }
  const variants = listVariants(state.word);
  const rankByForm = new Map(variants.map(({ form }, index) => [form, index]));
  const getStripeColours = (siteForms) =>
    siteForms
      .map((form) => rankByForm.get(form))
      .sort((a, b) => a - b)
      .map(getVariantColour);
  const legendEntries = variants
    .slice(0, VARIANT_COLOUR_COUNT)
    .map(({ text, siteIndices }, index) => ({
      colour: getVariantColour(index),
      label: [createIpaText(text), ` (${formatInteger(siteIndices.length)})`],
    }));
  if (variants.length > VARIANT_COLOUR_COUNT) {
    legendEntries.push({
      colour: RARE_VARIANT_COLOUR,
      label: formatCount(variants.length - VARIANT_COLOUR_COUNT, "other"),
    });
  }
  return {
    title: name,
    hint: [
      "Forms, with their numbers of sites.",
      forms.some((siteForms) => new Set(siteForms).size > 1) &&
        " A site with several forms is striped.",
    ],
    fills: forms.map((siteForms) =>
      siteForms.length ? getStripeColours(siteForms) : palette.noData,
    ),
    legendEntries,
    hasMissingData: forms.some((siteForms) => !siteForms.length),
    describeSite,
  };
}

/** Map each site's distance to the selected area in one word, since recordings have no forms. */
function createRecordedWordLayer() {
  const { name, words: shibbolethWords } = getSelectedArea();
  const { distances } = shibbolethWords.find(({ word }) => word === state.word);
  return createValueLayer(
    `“${words.names[state.word]}”: distance to ${name}`,
    "The darker, the more a site says it as they do.",
    distances,
    fitColourScale(DISTANCE_COLOUR_STOPS, distances),
    formatDistance,
  );
}

const isRecordedWordSelected = () =>
  getSelectedArea()?.words?.some((row) => row.distances && row.word === state.word);

export function createCurrentLayer() {
  if (isQuizOpen()) return createQuizLayer();
  if (state.site != null) return createSiteLayer();
  if (state.word != null && words.forms) return createWordLayer();
  if (isRecordedWordSelected()) return createRecordedWordLayer();
  if (getSelectedPair()) return createPairLayer();
  return getSelectedArea() ? createAreaLayer() : OVERVIEW_LAYERS[state.layer].create();
}
