// The Quiz tab and its map layer: the reader selects their own form of one word after another.
import { createColourScale } from "./colours.js";
import { allSites, data, palette, sites } from "./data.js";
import {
  createAside,
  createButton,
  createHeading,
  createHtml,
  createIpaText,
  getElement,
} from "./dom.js";
import { formatCount, formatPercent, isPresent, range } from "./format.js";
import { words } from "./lexicon.js";
import { computePosterior, quizSites, selectQuestion } from "./quiz_model.js";
import { state, updateState } from "./state.js";

const MIN_QUIZ_SITE_COUNT = 10;
let quizAnswers = [];

export const hasQuiz = Boolean(
  data.map && words?.forms && !words.numeric && quizSites.length >= MIN_QUIZ_SITE_COUNT,
);
export const isQuizOpen = () => getElement("tabs").children[state.tab]?.id === "tab-Quiz";
const countQuizAnswers = () => quizAnswers.filter(({ choice }) => choice != null).length;

function setQuizAnswers(answers) {
  quizAnswers = answers;
  updateState({});
  getElement("panel").querySelector("h2").focus({ preventScroll: true });
  getElement("figure").scrollIntoView();
}

export function createQuizLayer() {
  const posterior = computePosterior(quizAnswers);
  const maxProbability = Math.max(...posterior);
  const values = allSites.map(() => NaN);
  quizSites.forEach((site, index) => (values[site] = posterior[index] / maxProbability));
  const scale = createColourScale(palette.rates, 0, 1);
  const answerCount = countQuizAnswers();
  return {
    title: answerCount
      ? `Your origin, from ${formatCount(answerCount, "answer")}`
      : "Where are you from?",
    hint: answerCount ? "The darker, the likelier." : "Answer to narrow the map.",
    fills: values.map((value) => scale.colour(answerCount ? value : 0.3)),
    describeSite: (site) => [
      isPresent(values[site]) && `probability ${formatPercent(values[site] * maxProbability)}`,
    ],
  };
}

function createQuizChoices(question) {
  const createChoice = (content, choice) =>
    createButton(content, () => setQuizAnswers([...quizAnswers, { question, choice }]));
  return createHtml(
    "div.quiz-choices",
    question.forms.map((form, choice) => createChoice(createIpaText(words.forms[form]), choice)),
    createChoice("Another form", question.forms.length),
    createChoice("Skip", null),
  );
}

export function renderQuizTab() {
  const posterior = computePosterior(quizAnswers);
  const question = selectQuestion(quizAnswers, posterior);
  const likeliest = range(quizSites.length)
    .sort((a, b) => posterior[b] - posterior[a])
    .slice(0, 3)
    .map((index) => sites.labels[quizSites[index]]);
  return createHtml(
    "div.quiz",
    createHeading(
      question
        ? `How do you say “${words.names[question.word]}”?`
        : "No other word would tell more",
    ),
    question && createQuizChoices(question),
    countQuizAnswers() > 0 &&
      createHtml("p.quiz-result", `Likeliest so far: ${likeliest.join("; ")}.`),
    quizAnswers.length > 0 &&
      createHtml(
        "div.quiz-choices",
        createButton("Undo", () => setQuizAnswers(quizAnswers.slice(0, -1))),
        createButton("Start again", () => setQuizAnswers([])),
      ),
    createAside(
      "Each word is the one whose answer would tell most, given your answers so far. The quiz " +
        "assumes that you are from the surveyed area. Your answers stay on this device.",
    ),
  );
}
