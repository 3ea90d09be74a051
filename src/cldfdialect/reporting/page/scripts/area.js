// The detail view of an area: its correspondences, shibboleths and sites.
import { computeMeanDistance, sites } from "./data.js";
import { createAside, createHeading, createHtml, createIpaText } from "./dom.js";
import { formatDistance, formatInteger, formatPercent, formatScore } from "./format.js";
import { ITEM_NOUN, ITEM_TITLE, words } from "./lexicon.js";
import { createAreaLabel, createBreadcrumbs, createSiteLink, createWordLink } from "./links.js";
import { createAreaSummary, createPairLink, createVariantLink } from "./overview.js";
import { getPartition } from "./state.js";
import { createBar, createProportion, createTable } from "./table.js";

const FEATURE_TABLE_OPTIONS = { isDimmed: (row) => row.doubt, initialRowCount: 10 };
const createCautionLabel = ({ doubt }) => doubt && createHtml("small.caution-label", doubt);
const createWordColumn = (cell) => ({
  title: ITEM_TITLE,
  value: (row) => words.names[row.word],
  cell,
});

function createScoreColumn(rows, hint) {
  const maxScore = Math.max(1, ...rows.map((row) => row.score));
  const cell = (row) => createBar(formatScore(row.score), row.score / maxScore);
  return { title: "Score", hint, value: (row) => row.score, format: formatScore, cell };
}

function renderCorrespondences(area) {
  const columns = [
    {
      title: "Here : elsewhere",
      value: (pair) => pair.inside,
      cell: (pair) => [
        createPairLink(area, pair),
        pair.context && createHtml("small", `/ ${pair.context[0]}`),
        createCautionLabel(pair),
      ],
    },
    createScoreColumn(area.pairs, "Characteristicness"),
    {
      title: "Inside",
      hint: "The first sound's share in the area",
      value: (pair) => pair.rateInside,
      format: formatPercent,
    },
    {
      title: "Outside",
      hint: "Its share elsewhere",
      value: (pair) => pair.rateOutside,
      format: formatPercent,
    },
    {
      title: "Words",
      hint: "In how many concepts the two sounds alternate",
      value: (pair) => pair.concepts,
      format: formatInteger,
    },
  ];
  return [
    createHtml("h3", "Sound correspondences"),
    area.pairs.length
      ? [
          createAside(
            "Choose one for its map and its aligned words. A dash is no sound, and grey rows may mislead.",
          ),
          createTable("Sound correspondences", columns, area.pairs, FEATURE_TABLE_OPTIONS),
        ]
      : createAside("No correspondence sets these sites apart."),
  ];
}

function renderRules(area) {
  const columns = [
    {
      title: "Here : elsewhere",
      value: (row) => row.inside,
      cell: (row) => [
        createPairLink(area, row),
        row.rule.classes && createHtml("small", row.rule.classes),
        createCautionLabel(row),
      ],
    },
    {
      title: "Regularity",
      hint: "How often the rule holds in concepts that were held out",
      value: (row) => row.rule.regularity,
      format: formatPercent,
    },
    { title: "Words", value: (row) => row.concepts, format: formatInteger },
    { title: "Exceptions", value: (row) => row.rule.exceptions.length, format: formatInteger },
  ];
  return [
    createHtml("h3", "Sound rules"),
    createAside(
      "The members of two sets correspond in order. After / comes the context: V is a vowel, C a consonant, # the edge of a word.",
    ),
    createTable("Sound rules", columns, area.rules, FEATURE_TABLE_OPTIONS),
  ];
}

function renderVariantTable(area) {
  const createProportionColumn = (title, key) => ({
    title,
    hint: "The share that use the form, of the sites that have this word",
    value: (row) => row[key][0] / row[key][1],
    cell: (row) => createProportion(...row[key]),
    format: formatPercent,
  });
  const columns = [
    {
      title: "Form",
      value: (row) => words.forms[row.form],
      cell: (row) => [createVariantLink(area, row), createCautionLabel(row)],
    },
    createWordColumn(),
    createScoreColumn(area.variants, "The mean of representativeness and distinctiveness"),
    createProportionColumn("Inside", "countsInside"),
    createProportionColumn("Outside", "countsOutside"),
  ];
  return [
    createHtml("h3", "Shibboleths: forms"),
    createAside(
      "Forms that are commoner in the area than outside it. Shares are of the sites that have the word.",
    ),
    createTable("Characteristic forms", columns, area.variants, FEATURE_TABLE_OPTIONS),
  ];
}

function renderWordTable(area) {
  const createFormColumn = (title, key) => ({
    title,
    value: (row) => row[key],
    cell: (row) => createIpaText(row[key]),
  });
  const createMeanColumn = (title, key) => ({
    title,
    hint: "The mean distance",
    value: (row) => row[key],
    format: formatDistance,
  });
  const columns = [
    createWordColumn((row) => [
      createWordLink(row.word, { area: area.index }),
      createCautionLabel(row),
    ]),
    ...(!words.numeric && area.words.some((row) => row.formInside)
      ? [createFormColumn("Usual here", "formInside"), createFormColumn("Elsewhere", "formOutside")]
      : [createMeanColumn("Within", "within"), createMeanColumn("To the rest", "between")]),
    createScoreColumn(
      area.words,
      "Distance to the rest less distance within, in standard deviations",
    ),
  ];
  return [
    createHtml("h3", `Shibboleths: ${ITEM_NOUN}s`),
    createAside(`${ITEM_TITLE}s that are alike within the area, and different outside it.`),
    createTable(`Characteristic ${ITEM_NOUN}s`, columns, area.words, FEATURE_TABLE_OPTIONS),
  ];
}

function renderMemberTable({ members }) {
  const { outliers, certainty } = getPartition();
  const rows = members.map((site) => ({ site, meanDistance: computeMeanDistance(site, members) }));
  const columns = [
    {
      title: "Site",
      value: ({ site }) => sites.labels[site],
      cell: ({ site }) => [
        createSiteLink(site),
        outliers.includes(site) && createHtml("small", "outlier"),
      ],
    },
    {
      title: "Mean distance to the others",
      value: ({ meanDistance }) => meanDistance,
      format: formatDistance,
    },
    certainty && {
      title: "Certainty",
      value: ({ site }) => certainty[site],
      format: formatPercent,
    },
  ];
  return [
    createHtml("h3", "Sites"),
    createTable(
      "Sites of the area",
      columns.filter(Boolean),
      rows.sort((a, b) => a.meanDistance - b.meanDistance),
      { initialRowCount: 8 },
    ),
  ];
}

export function renderAreaDetails(area) {
  return [
    createBreadcrumbs(),
    createHeading(createAreaLabel(area)),
    createHtml(
      "p",
      createAreaSummary(area),
      area.support != null && ` Disturbed runs recover it to ${formatPercent(area.support)}.`,
    ),
    area.pairs && renderCorrespondences(area),
    area.rules?.length > 0 && renderRules(area),
    area.variants?.length > 0 && renderVariantTable(area),
    area.words?.length > 0 && renderWordTable(area),
    renderMemberTable(area),
  ];
}
