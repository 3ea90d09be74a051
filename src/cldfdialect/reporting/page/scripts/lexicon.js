// Queries on the responses: the forms of each word at each site.
import { allSites, data } from "./data.js";
import { createIpaText } from "./dom.js";
import { range, sum } from "./format.js";
import { compilePattern, normalizeForm } from "./normalization.js";
import { state } from "./state.js";

export const { words } = data;
export const ITEM_TITLE = words?.numeric ? "Item" : "Word";
export const ITEM_NOUN = ITEM_TITLE.toLowerCase();

/** Return, for each site, the form indices of its responses for `word`, with duplicates. */
export function groupFormsBySite(word) {
  const forms = allSites.map(() => []);
  for (let response = words.starts[word]; response < words.starts[word + 1]; response++) {
    forms[words.site[response]].push(words.form[response]);
  }
  return forms;
}

/** Return the forms of `word` with their `siteIndices`, by descending number of sites. */
export function listVariants(word) {
  const sitesByForm = new Map();
  groupFormsBySite(word).forEach((forms, site) => {
    for (const form of new Set(forms))
      sitesByForm.get(form)?.push(site) ?? sitesByForm.set(form, [site]);
  });
  return [...sitesByForm]
    .map(([form, siteIndices]) => ({ form, text: words.forms[form], siteIndices }))
    .sort((a, b) => b.siteIndices.length - a.siteIndices.length || a.form - b.form);
}

/** Return each site's mean value of the numeric item `word`, or NaN. */
export const computeSiteValues = (word) =>
  groupFormsBySite(word).map(
    (forms) => sum(forms.map((form) => Number(words.forms[form]))) / forms.length,
  );

/** Return the `label` and predicate `has(form)` of the selected variant or pattern, or null. */
export function getFormFilter() {
  const { variant, pattern } = state;
  if (variant != null)
    return { label: createIpaText(words.forms[variant]), has: (form) => form === variant };
  const expression = pattern && compilePattern(pattern);
  const has = (form) => expression.test(normalizeForm(words.forms[form]));
  return expression ? { label: ["Forms with ", createIpaText(pattern)], has } : null;
}

/** Return, for each word, the distinct forms of `site`. */
export function listSiteForms(site) {
  return range(words.names.length).map((word) => {
    const forms = new Set();
    for (let response = words.starts[word]; response < words.starts[word + 1]; response++) {
      if (words.site[response] === site) forms.add(words.forms[words.form[response]]);
    }
    return [...forms];
  });
}

export const formatForms = (forms) =>
  [...new Set(forms)].map((form) => words.forms[form]).join(" / ");
