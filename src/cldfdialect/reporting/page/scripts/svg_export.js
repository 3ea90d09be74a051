// Export of the current map view, with its title and legend, as an SVG file.
import { camera } from "./camera.js";
import { palette } from "./data.js";
import { createHtml, createSvg, getElement, setAttributes } from "./dom.js";
import { downloadFile } from "./downloads.js";
import { measureTextWidth } from "./labels.js";
import { formatScaleLimits, listLegendEntries } from "./legend.js";
import { renderState } from "./map.js";

const MARGIN = 14;
const LINE_HEIGHT = 20;
const FONT_SIZE = 12;
const COLOUR_BAR_WIDTH = 160;

const extractText = (content) => createHtml("span", content).textContent;
const createSvgText = (x, y, text, attributes = {}) =>
  createSvg("text", { x, y, ...attributes }, text);

/** Estimate the width of `text`. The file's font is wider than the page's. */
const estimateTextWidth = (text, fontSize = FONT_SIZE) =>
  (1.2 * measureTextWidth(text) * fontSize) / FONT_SIZE;

/** Wrap `content` to the width of the map, and return a block for each line. */
function createParagraph(content, fontSize) {
  const lines = [];
  for (const word of extractText(content).split(" ").filter(Boolean)) {
    const line = `${lines.at(-1)} ${word}`;
    if (lines.length && estimateTextWidth(line, fontSize) < camera.width - 2 * MARGIN)
      lines[lines.length - 1] = line;
    else lines.push(word);
  }
  return lines.map((line) => ({
    width: estimateTextWidth(line, fontSize),
    startsRow: true,
    nodes: createSvgText(0, 0, line, { "font-size": fontSize }),
  }));
}

function createLegendSymbol(symbol, colour) {
  if (symbol === "diamond")
    return createSvg("path", { d: "M5.5 -10l5 5 -5 5 -5 -5z", fill: "none", stroke: palette.ink });
  if (symbol === "ring") {
    const geometry = { cx: 5.5, cy: -4.5, r: 5 };
    return createSvg("circle", { ...geometry, fill: "none", stroke: colour, "stroke-width": 2 });
  }
  return createSvg("rect", { y: -10, width: 11, height: 11, fill: colour });
}

const createLegendBlock = ({ symbol, colour, label }, index) => ({
  width: 16 + estimateTextWidth(extractText(label)),
  startsRow: index === 0,
  nodes: [createLegendSymbol(symbol, colour), createSvgText(16, 0, extractText(label))],
});

function createColourBarBlock({ scale, format }) {
  const stops = scale.stops.map((colour, index) =>
    createSvg("stop", { offset: index / (scale.stops.length - 1), "stop-color": colour }),
  );
  const [low, high] = formatScaleLimits(scale, format);
  const x = estimateTextWidth(low) + 6;
  return {
    width: x + COLOUR_BAR_WIDTH + 6 + estimateTextWidth(high),
    startsRow: true,
    nodes: [
      createSvg("linearGradient", { id: "ramp" }, stops),
      createSvgText(0, 0, low),
      createSvg("rect", { x, y: -10, width: COLOUR_BAR_WIDTH, height: 11, fill: "url(#ramp)" }),
      createSvgText(x + COLOUR_BAR_WIDTH + 6, 0, high),
    ],
  };
}

/** Wrap `blocks` into rows below the map. Return the `nodes` and the `size` of the whole file. */
function layoutBlocks(blocks) {
  let [x, y, right] = [MARGIN, camera.height + 4, camera.width];
  const nodes = blocks.map(({ width, startsRow, nodes }) => {
    if (startsRow || x + width > camera.width - MARGIN) [x, y] = [MARGIN, y + LINE_HEIGHT];
    const group = createSvg("g", { transform: `translate(${x} ${y})` }, nodes);
    x += width + MARGIN;
    right = Math.max(right, x);
    return group;
  });
  return { nodes, size: [Math.ceil(right), y + MARGIN] };
}

export function downloadMapSvg() {
  const { layer } = renderState;
  const { width, height } = camera;
  const map = createSvg(
    "svg",
    { width, height },
    [...getElement("map").cloneNode(true).children].slice(0, -1),
  );
  const scaleBar = getElement("scale");
  const caption = layoutBlocks([
    ...createParagraph(layer.title, 15),
    ...createParagraph(layer.hint, FONT_SIZE),
    ...(layer.scale ? [createColourBarBlock(layer)] : []),
    ...listLegendEntries(layer).map(createLegendBlock),
    ...createParagraph(getElement("credit").textContent, 9),
  ]);
  const root = createSvg(
    "svg",
    { "font-family": "DejaVu Sans, sans-serif", "font-size": FONT_SIZE, "stroke-linejoin": "round" },
    createSvg("style", document.styleSheets[0].cssRules[0].cssText),
    createSvg("rect", { width: "100%", height: "100%", fill: "#ffffff" }),
    map,
    !scaleBar.hidden && [
      createSvg("rect", { x: MARGIN, y: height - 20, width: scaleBar.offsetWidth, height: 2 }),
      createSvgText(MARGIN, height - 25, scaleBar.textContent),
    ],
    caption.nodes,
  );
  const [fileWidth, fileHeight] = caption.size;
  setAttributes(root, {
    width: fileWidth,
    height: fileHeight,
    viewBox: `0 0 ${fileWidth} ${fileHeight}`,
  });
  downloadFile("map.svg", [new XMLSerializer().serializeToString(root)], "image/svg+xml");
}
