// The detail view of a correspondence: its statistics and aligned examples.
import { data } from "./data.js";
import { createAside, createHeading, createHtml, createIpaText } from "./dom.js";
import { formatCount, formatPercent, formatScore, isPresent } from "./format.js";
import { words } from "./lexicon.js";
import { createAreaLink, createBreadcrumbs, createWordLink } from "./links.js";
import { createPairLabel } from "./overview.js";

const GAP = "-";

function createAlignment(area, pair, word) {
  const [name, inside, outside, position, rateInside, rateOutside, width] = word;
  const isMarked = (index) => index >= position && index < position + width;
  const createRow = (title, cells, className) =>
    createHtml(
      "tr",
      createHtml("th", { scope: "row" }, title),
      cells.map((cell, index) =>
        createHtml(isMarked(index) ? `td.ipa.${className}` : "td.ipa", cell),
      ),
    );
  return createHtml(
    "li.alignment",
    createHtml(
      "h4",
      createWordLink(words.names.indexOf(name), { area: area.index }),
      createHtml(
        "small",
        pair.inside === GAP ? "nothing" : createIpaText(pair.inside),
        ` in ${formatPercent(rateInside)} here, ${formatPercent(rateOutside)} elsewhere`,
      ),
    ),
    createHtml(
      "div.scrollable",
      createHtml(
        "table",
        { "aria-label": name },
        createRow("here", inside, "inside"),
        createRow("elsewhere", outside, "outside"),
      ),
    ),
  );
}

function createPairStatistics({ score: pairScore, distinctiveness, representativeness, test }) {
  const [p, low, high] = test ?? [];
  const rows = [
    [
      "Score",
      isPresent(low)
        ? `${formatScore(pairScore)} (${formatScore(low)}–${formatScore(high)})`
        : formatScore(pairScore),
    ],
    isPresent(p) && ["p", p < 0.001 ? "< 0.001" : p.toFixed(3)],
    isPresent(distinctiveness) && ["Distinctiveness", formatScore(distinctiveness)],
    isPresent(representativeness) && ["Representativeness", formatScore(representativeness)],
  ];
  return createHtml(
    "dl.properties",
    rows.map((row) => row && createHtml("div", createHtml("dt", row[0]), createHtml("dd", row[1]))),
  );
}

function renderRegularity(area, { regularity, exceptions }) {
  const createException = ([name, inside, outside], index) => [
    index ? "; " : " Exceptions: ",
    createWordLink(words.names.indexOf(name), { area: area.index }),
    " ",
    createIpaText(`${inside} : ${outside}`),
  ];
  return createHtml(
    "p",
    `The rule holds in ${formatPercent(regularity)} of the cases that were held out.`,
    exceptions.map(createException),
  );
}

export function renderPairDetails(area, pair) {
  const createSoundLabel = (text, className) =>
    createHtml(`mark.${className}`, text === GAP ? "nothing" : createIpaText(text));
  const [environment, rateInContext, rateElsewhere] = pair.context ?? [];
  const examples = data.evidence[pair.evidence];
  return [
    createBreadcrumbs(createAreaLink(area)),
    createHeading(createPairLabel(pair)),
    createHtml(
      "p",
      createHtml("bdi", area.name),
      [
        " has ",
        createSoundLabel(pair.inside, "inside"),
        " where other sites have ",
        createSoundLabel(pair.outside, "outside"),
      ],
      `, in ${formatCount(pair.concepts, "word")}. There, ${formatPercent(pair.rateInside)} of its forms have the first, `,
      `against ${formatPercent(pair.rateOutside)} elsewhere.`,
    ),
    environment &&
      createHtml(
        "p",
        ["It holds mostly in the environment ", createHtml("strong", environment)],
        `: ${formatPercent(rateInContext)} of the cases, against ${formatPercent(rateElsewhere)} in others. `,
        createHtml("span.aside", "V is a vowel, C a consonant, # the edge of a word."),
      ),
    pair.doubt && createHtml("p.caution", `Take care: ${pair.reasons.join(", and ")}.`),
    pair.rule ? renderRegularity(area, pair.rule) : createPairStatistics(pair),
    createHtml("h3", "Aligned words"),
    createAside(
      examples.length < pair.concepts ? `The ${examples.length} clearest` : "The clearest first",
      ", each with its commonest form on either side.",
    ),
    createHtml(
      "ul.alignments",
      examples.map((word) => createAlignment(area, pair, word)),
    ),
  ];
}
