// The comparison of the selected site with another one.
import { allSites, getDistance, sites } from "./data.js";
import { createAside, createHtml, createIpaText } from "./dom.js";
import { formatCount, formatDistance, formatInteger, isPresent, range } from "./format.js";
import { ITEM_NOUN, ITEM_TITLE, listSiteForms, words } from "./lexicon.js";
import { createWordLink } from "./links.js";
import { state, updateState } from "./state.js";
import { collator, createTable } from "./table.js";

export const hasLowCoverage = (site) => sites.lowCoverage.includes(site);

/** Return the sites that have a distance to `site`, by ascending distance. */
export const sortSitesByDistance = (site) =>
  allSites
    .filter((other) => other !== site && isPresent(getDistance(site, other)))
    .sort((a, b) => getDistance(site, a) - getDistance(site, b));

/** Return the compared site. The default is the nearest site that has enough data. */
export function getComparedSite() {
  if (state.site == null) return null;
  if (state.comparedSite != null) return state.comparedSite;
  const otherSites = sortSitesByDistance(state.site);
  return otherSites.find((site) => !hasLowCoverage(site)) ?? otherSites[0];
}

/** Compare the forms of `site` with those of `other`, differing forms first. */
function createFormComparison(site, other) {
  const [siteForms, otherForms] = [site, other].map((siteIndex) =>
    listSiteForms(siteIndex).map((forms) => forms.sort(collator.compare).join(" / ")),
  );
  const isShared = (word) => Boolean(siteForms[word] && otherForms[word]);
  const formsDiffer = (word) => isShared(word) && siteForms[word] !== otherForms[word];
  const rows = range(siteForms.length)
    .filter((word) => siteForms[word])
    .sort((a, b) => formsDiffer(b) - formsDiffer(a));
  const createFormColumn = (siteIndex, forms) => ({
    title: sites.labels[siteIndex],
    value: (word) => (words.numeric ? parseFloat(forms[word]) : forms[word]),
    format: words.numeric ? String : undefined,
    cell: (word) => createIpaText(forms[word]),
  });
  const columns = [
    { title: ITEM_TITLE, value: (word) => words.names[word], cell: (word) => createWordLink(word) },
    createFormColumn(site, siteForms),
    createFormColumn(other, otherForms),
  ];
  return [
    createAside(
      `They differ in ${formatInteger(rows.filter(formsDiffer).length)} of the `,
      `${formatCount(rows.filter(isShared).length, ITEM_NOUN)} that both have.`,
    ),
    createTable(`${words.numeric ? "Values" : "Forms"} of the two sites`, columns, rows, {
      initialRowCount: 10,
      isDimmed: (word) => !formsDiffer(word),
    }),
  ];
}

export function renderComparison(site) {
  const other = getComparedSite();
  if (other == null) return null;
  const options = allSites
    .filter((option) => option !== site)
    .sort((a, b) => collator.compare(sites.labels[a], sites.labels[b]))
    .map((option) => new Option(sites.labels[option], option, false, option === other));
  const onchange = ({ target }) => updateState({ comparedSite: Number(target.value) });
  const distance = getDistance(site, other);
  return [
    createHtml("h3", "Beside another site"),
    createHtml("label", "Compare with ", createHtml("select", { onchange }, options)),
    createHtml(
      "p",
      isPresent(distance)
        ? ["Their distance is ", createHtml("strong", formatDistance(distance)), "."]
        : "They have no data in common, so they have no distance.",
    ),
    words?.forms && createFormComparison(site, other),
  ];
}
