// The quiz's model: naive Bayes over the sites, with spatially smoothed variant frequencies.
import { allSites, sites } from "./data.js";
import { isPresent, range, sum } from "./format.js";
import { groupFormsBySite, listVariants, words } from "./lexicon.js";

const QUIZ_FORM_COUNT = 7;
const QUIZ_NEIGHBOUR_COUNT = 16;
const QUIZ_RANK_SCALE = 4;
/** The weight of the atlas-wide frequencies, in units of a site's own responses. */
const QUIZ_PRIOR_WEIGHT = 0.5;
/** The exponent of each likelihood. It is below 1 because words are not independent. */
const QUIZ_TEMPERING = 0.7;
const MIN_QUIZ_INFORMATION = 0.005;

export const quizSites = allSites.filter((site) => isPresent(sites.latitude[site]));

function listQuizNeighbours() {
  const points = quizSites.map((site) => {
    const [latitude, longitude] = [sites.latitude[site], sites.longitude[site]].map(
      (degrees) => (degrees * Math.PI) / 180,
    );
    const radius = Math.cos(latitude);
    return [radius * Math.cos(longitude), radius * Math.sin(longitude), Math.sin(latitude)];
  });
  return points.map(([x, y, z]) => {
    const cosines = points.map((point) => x * point[0] + y * point[1] + z * point[2]);
    const order = range(points.length).sort((a, b) => cosines[b] - cosines[a]);
    return order.slice(0, QUIZ_NEIGHBOUR_COUNT).map((index) => quizSites[index]);
  });
}

const computeEntropy = (probabilities) =>
  probabilities.reduce((total, value) => (value ? total - value * Math.log(value) : total), 0);

/** Return the `forms` of `word`, and per site the `likelihoods` of each and of any other form. */
function buildQuestion(word, neighbours) {
  const variants = listVariants(word);
  const forms = variants.slice(0, QUIZ_FORM_COUNT).map(({ form }) => form);
  const width = forms.length + 1;
  const siteChoices = groupFormsBySite(word).map((siteForms) =>
    siteForms.map((form) => (forms.indexOf(form) + width) % width),
  );
  const prior = new Float64Array(width).fill(0.5);
  for (const choices of siteChoices)
    for (const choice of choices) prior[choice] += 1 / choices.length;
  const priorScale = QUIZ_PRIOR_WEIGHT / prior.reduce((a, b) => a + b);
  const rankWeights = range(QUIZ_NEIGHBOUR_COUNT).map((rank) => Math.exp(-rank / QUIZ_RANK_SCALE));
  const likelihoods = new Float32Array(quizSites.length * width);
  const entropies = neighbours.map((nearest, index) => {
    const counts = prior.map((count) => count * priorScale);
    nearest.forEach((site, rank) => {
      for (const choice of siteChoices[site])
        counts[choice] += rankWeights[rank] / siteChoices[site].length;
    });
    const total = counts.reduce((a, b) => a + b);
    const probabilities = counts.map((count) => count / total);
    likelihoods.set(probabilities, index * width);
    return computeEntropy(probabilities);
  });
  return { word, forms, width, likelihoods, entropies };
}

let quizQuestions;

/** Return a question for each word that varies. They are built on first use. */
function getQuestions() {
  if (!quizQuestions) {
    const neighbours = listQuizNeighbours();
    quizQuestions = range(words.names.length)
      .filter((word) => words.variants[word] > 1)
      .map((word) => buildQuestion(word, neighbours));
  }
  return quizQuestions;
}

/** Return the probability of each of `quizSites`. An answer whose `choice` is null is skipped. */
export function computePosterior(answers) {
  let posterior = quizSites.map(() => 1 / quizSites.length);
  for (const { question, choice } of answers.filter((answer) => answer.choice != null)) {
    const { likelihoods, width } = question;
    const weights = posterior.map(
      (value, index) => value * likelihoods[index * width + choice] ** QUIZ_TEMPERING,
    );
    const total = sum(weights);
    posterior = weights.map((weight) => weight / total);
  }
  return posterior;
}

function computeMutualInformation({ likelihoods, width, entropies }, posterior) {
  const marginal = new Float64Array(width);
  let conditionalEntropy = 0;
  posterior.forEach((probability, index) => {
    conditionalEntropy += probability * entropies[index];
    for (let choice = 0; choice < width; choice++)
      marginal[choice] += probability * likelihoods[index * width + choice];
  });
  return computeEntropy(marginal) - conditionalEntropy;
}

/** Return the unasked question with the most information about the site, or null if none has any. */
export function selectQuestion(answers, posterior) {
  const asked = new Set(answers.map(({ question }) => question));
  let [best, maxInformation] = [null, MIN_QUIZ_INFORMATION];
  for (const question of getQuestions()) {
    const information = asked.has(question) ? 0 : computeMutualInformation(question, posterior);
    if (information > maxInformation) [best, maxInformation] = [question, information];
  }
  return best;
}
