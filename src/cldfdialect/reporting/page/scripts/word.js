// The detail view of a word with its variants, and the Words tab.
import { allSites, sites } from "./data.js";
import {
  createAside,
  createButton,
  createHeading,
  createHtml,
  createIpaText,
  createLink,
  createSwatch,
  joinWithCommas,
} from "./dom.js";
import {
  formatCount,
  formatDistance,
  formatInteger,
  formatPercent,
  isPresent,
  range,
} from "./format.js";
import { getVariantColour } from "./layers.js";
import {
  ITEM_NOUN,
  ITEM_TITLE,
  computeSiteValues,
  getFormFilter,
  groupFormsBySite,
  listVariants,
  words,
} from "./lexicon.js";
import { createAreaLink, createBreadcrumbs, createSiteLink, createWordLink } from "./links.js";
import { compilePattern } from "./normalization.js";
import { createSummaryColumns, renderNumericItem } from "./numeric.js";
import { getPartition, getSelectedArea, showDetails, state } from "./state.js";
import { createFilteredList, createProportion, createTable } from "./table.js";

function createVariantsByAreaTable(variants) {
  const { areas, assignment } = getPartition();
  const forms = groupFormsBySite(state.word);
  const selection = { area: state.area, word: state.word };
  const createAreaColumn = (area) => {
    const attestedSiteCount = area.members.filter((site) => forms[site].length).length;
    const countUsers = ({ siteIndices }) =>
      siteIndices.filter((site) => assignment[site] === area.index).length;
    const value = (variant) => countUsers(variant) / attestedSiteCount;
    return {
      title: area.name,
      hint: `${attestedSiteCount} of its ${formatCount(area.members.length, "site")} with this word`,
      value,
      format: formatPercent,
      cell(variant) {
        if (!attestedSiteCount) return "no data";
        return value(variant) ? createProportion(countUsers(variant), attestedSiteCount) : "·";
      },
    };
  };
  const renderFormCell = (variant) => [
    !getFormFilter() && createSwatch(getVariantColour(variants.indexOf(variant))),
    createLink(createIpaText(variant.text), () =>
      showDetails({ ...selection, variant: variant.form }),
    ),
  ];
  const columns = [
    { title: "Form", value: ({ text }) => text, cell: renderFormCell },
    { title: "Sites", value: ({ siteIndices }) => siteIndices.length, format: formatInteger },
    ...areas.map(createAreaColumn),
  ];
  return createTable("Variants", columns, variants, { initialRowCount: 12 });
}

function createRecordedWordTable() {
  const { distances = [] } =
    getSelectedArea()?.words?.find(({ word }) => word === state.word) ?? {};
  const rows = allSites
    .filter((site) => isPresent(distances[site]))
    .sort((a, b) => distances[a] - distances[b]);
  const columns = [
    { title: "Site", value: (site) => sites.labels[site], cell: createSiteLink },
    {
      title: "Mean distance to the area",
      value: (site) => distances[site],
      format: formatDistance,
    },
  ];
  return createTable("Sites by their distance in this word", columns, rows, {
    initialRowCount: 20,
  });
}

function createPatternInput() {
  const oninput = ({ target }) =>
    target.setCustomValidity(
      compilePattern(target.value)
        ? ""
        : "Put \\ before ( ) [ ] { } + * ? to match them as they are.",
    );
  const input = createHtml("input.ipa", {
    type: "search",
    value: state.pattern,
    placeholder: "ə$",
    size: 8,
    autocapitalize: "off",
    oninput,
  });
  const onkeydown = ({ key }) => key === "Enter" && submitPattern();
  const submitPattern = () =>
    input.reportValidity() &&
    showDetails({ area: state.area, word: state.word, pattern: input.value || null });
  return createHtml(
    "p",
    createHtml("label", { onkeydown }, "Map the forms that match ", input),
    " ",
    createButton("Map", submitPattern),
    createHtml("small", "a regular expression"),
  );
}

export function renderWordDetails() {
  const name = `“${words.names[state.word]}”`;
  const area = getSelectedArea() && createAreaLink(getSelectedArea());
  if (!words.forms)
    return [createBreadcrumbs(area), createHeading(name), createRecordedWordTable()];
  if (words.numeric)
    return [createBreadcrumbs(area), createHeading(name), renderNumericItem(state.word)];
  const variants = listVariants(state.word);
  const variant = variants.find(({ form }) => form === state.variant);
  const formFilter = !variant && getFormFilter();
  const matches = formFilter ? variants.filter(({ form }) => formFilter.has(form)) : variants;
  return [
    createBreadcrumbs(area, getFormFilter() && createWordLink(state.word, { area: state.area })),
    createHeading(getFormFilter() && [getFormFilter().label, " for "], name),
    variant &&
      createHtml(
        "details",
        { open: variant.siteIndices.length <= 20 ? "" : null },
        createHtml("summary", `Used at ${formatCount(variant.siteIndices.length, "site")}`),
        createHtml("p", joinWithCommas(variant.siteIndices.map(createSiteLink))),
      ),
    createPatternInput(),
    createHtml(
      "h3",
      formFilter && `${formatInteger(matches.length)} of `,
      formatCount(variants.length, "variant"),
    ),
    matches.length
      ? [
          createAside(
            `Recorded at ${formatInteger(words.coverage[state.word])} of ${formatCount(allSites.length, "site")}. `,
            "An area's share is of its sites that have this word. Choose a form for its own map.",
          ),
          createVariantsByAreaTable(matches),
        ]
      : createAside("No form of this word matches."),
  ];
}

export function renderWordsTab() {
  const columns = [
    { title: ITEM_TITLE, value: (word) => words.names[word], cell: (word) => createWordLink(word) },
    ...(words.numeric
      ? createSummaryColumns(computeSiteValues)
      : [
          { title: "Commonest", cell: (word) => createIpaText(listVariants(word)[0]?.text) },
          { title: "Variants", value: (word) => words.variants[word], format: formatInteger },
        ]),
    { title: "Sites", value: (word) => words.coverage[word], format: formatInteger },
  ];
  return [
    createHeading(formatCount(words.names.length, ITEM_NOUN)),
    createAside(`Choose one for the map of its ${words.numeric ? "values" : "variants"}.`),
    createFilteredList(
      `Filter the ${ITEM_NOUN}s`,
      range(words.names.length),
      (word) => words.names[word],
      (rows) => createTable(`${ITEM_TITLE}s`, columns, rows, { initialRowCount: 30 }),
    ),
  ];
}
