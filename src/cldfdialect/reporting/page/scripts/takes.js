// The Listen tab: playable takes of each area's most distinctive words.
import { data } from "./data.js";
import { createAside, createHeading, createHtml } from "./dom.js";
import { formatPercent } from "./format.js";

function renderTake({ site, stretch: [start, end], audio, spectrogram }, word) {
  return createHtml(
    "figure.take",
    createHtml("figcaption", site),
    createHtml(
      "div",
      createHtml("img", { src: spectrogram, alt: `Spectrogram of ${word} at ${site}` }),
      createHtml("span", { style: `left:${100 * start}%;right:${100 * (1 - end)}%` }),
    ),
    createHtml("audio", { src: audio, controls: "", "aria-label": `${word} at ${site}` }),
  );
}

function renderContrast({ word, r2, inside, outside }) {
  const renderSide = (title, takes) =>
    createHtml(
      "div",
      createHtml("small", title),
      takes.map((take) => renderTake(take, word)),
    );
  return [
    createHtml("p", createHtml("b", word), ` (R² ${formatPercent(r2)})`),
    createHtml("div.takes", renderSide("Here", inside), renderSide("Elsewhere", outside)),
  ];
}

export function renderTakesTab() {
  const contrastsByArea = Map.groupBy(data.takes, ({ area }) => area);
  return [
    createHeading("Listen"),
    createAside(
      data.takes.length
        ? "Typical takes of the most distinctive words of the areas that this report opens on. " +
            "The box marks where the area differs most, and R² is the share of the variation " +
            "between sites that the area explains there. Spectrograms run from 0 to 8 kHz."
        : "No word is recorded at two sites of an area and at two sites outside it.",
    ),
    [...contrastsByArea].map(([area, contrasts]) => [
      createHtml("h3", area),
      contrasts.map(renderContrast),
    ]),
  ];
}
