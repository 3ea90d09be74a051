// The initial view: the findings, and a summary card for each area.
import { data } from "./data.js";
import {
  cloneChildNodes,
  createHeading,
  createHtml,
  createIpaText,
  createLink,
  getElement,
  joinWithCommas,
} from "./dom.js";
import { formatCount } from "./format.js";
import { ITEM_TITLE, words } from "./lexicon.js";
import { createAreaLink, createSiteLink, createWordLink } from "./links.js";
import { getPairsAndRules, getPartition, showDetails } from "./state.js";
import { formatPair } from "./url.js";

const MAX_FEATURES_PER_CARD = 3;

export const createPairLabel = (pair) => createIpaText(formatPair(pair));
export const createPairLink = (area, pair) =>
  createLink(createPairLabel(pair), () =>
    showDetails({ area: area.index, pair: getPairsAndRules(area).indexOf(pair) }),
  );
export const createVariantLink = (area, { word, form }) =>
  createLink(createIpaText(words.forms[form]), () =>
    showDetails({ area: area.index, word, variant: form }),
  );

export function createAreaSummary({ members, typical, sharp }) {
  return [
    formatCount(members.length, "site"),
    typical.length < members.length ? ", most typically " : ": ",
    joinWithCommas(typical.map(createSiteLink)),
    ".",
    sharp && " Its border is sharp.",
  ];
}

function createAreaCard(area) {
  const createFeatureList = (title, rows, renderRow) => {
    const reliableRows = rows?.filter((row) => !row.doubt).slice(0, MAX_FEATURES_PER_CARD) ?? [];
    return (
      reliableRows.length > 0 &&
      createHtml(
        "p.features",
        createHtml("span", title),
        createHtml("span", reliableRows.map(renderRow)),
      )
    );
  };
  const createChip = (...content) => createHtml("span.chip", content);
  return createHtml(
    "li.card",
    { style: `--colour:${area.colour}` },
    createHtml("h4", createAreaLink(area)),
    createHtml("p", createAreaSummary(area)),
    createFeatureList("Sounds", area.pairs, (pair) => createChip(createPairLink(area, pair))),
    area.variants?.length
      ? createFeatureList("Forms", area.variants, (row) =>
          createChip(
            createVariantLink(area, row),
            createHtml("small", `‘${words.names[row.word]}’`),
          ),
        )
      : createFeatureList(`${ITEM_TITLE}s`, area.words, ({ word }) =>
          createChip(createWordLink(word, { area: area.index })),
        ),
  );
}

export function renderOverview() {
  const { title, remark, areas } = getPartition();
  const { doubts: issueGroups, notes } = data.quality;
  const caveats = [
    ...issueGroups.map(({ kind }) => kind.toLowerCase()),
    ...data.tables.filter(({ shown }) => shown).map(({ name }) => name.replace(/^\w+-/, "")),
    ...(notes.length ? [formatCount(notes.length, "note")] : []),
  ];
  const hasPairs = areas.some(({ pairs }) => pairs?.some(({ doubt }) => !doubt));
  return [
    createHeading("What the data shows"),
    createHtml("div.prose", cloneChildNodes("findings")),
    caveats.length > 0 &&
      createHtml(
        "p.aside",
        "See ",
        createLink("Quality", () => getElement("tab-Quality").click()),
        ` for: ${caveats.join(", ")}.`,
      ),
    createHtml("h3", title),
    remark && createHtml("p", remark),
    createHtml("ul.cards", areas.map(createAreaCard)),
    hasPairs &&
      createHtml(
        "p.aside",
        "“x : y” means that the area has x where other sites have y. A dash is no sound.",
      ),
  ];
}
