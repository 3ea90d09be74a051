// DOM construction. Strings always become text nodes, so data is never parsed as markup.

export const getElement = (id) => document.getElementById(id);

const isRenderable = (child) => child || child === 0;

export function setChildren(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(isRenderable));
  return parent;
}

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value == null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  return node;
}

function createElementFactory(createElement) {
  return (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const node = createElement(tag);
    node.classList.add(...classes);
    if (children[0]?.constructor === Object) setAttributes(node, children.shift());
    return setChildren(node, children);
  };
}

/** Usage: `createHtml("p.aside", {title: "…"}, "text", child)`. The attributes are optional. */
export const createHtml = createElementFactory((tag) => document.createElement(tag));
export const createSvg = createElementFactory((tag) =>
  document.createElementNS(getElement("map").namespaceURI, tag),
);

export const createLink = (content, onclick) =>
  createHtml("button.link", { type: "button", onclick }, content);
export const createButton = (content, onclick, attributes = {}) =>
  createHtml("button.button", { type: "button", onclick, ...attributes }, content);
export const createHeading = (...content) => createHtml("h2", { tabindex: -1 }, content);
export const createAside = (...content) => createHtml("p.aside", content);
export const createIpaText = (text) => createHtml("bdi.ipa", text);
export const createSwatch = (colour) =>
  createHtml("span.swatch", { style: `background:${colour}` });
/** Return copies of the child nodes of the pre-rendered element with this `id`. */
export const cloneChildNodes = (id) => [...getElement(id).cloneNode(true).childNodes];
/** Separate `nodes` with commas, and prevent a line break before a comma. */
export const joinWithCommas = (nodes) =>
  nodes.map((node, index) =>
    index + 1 < nodes.length ? [createHtml("span.block", node, ","), " "] : node,
  );

/** Create a segmented radio group. `setValue(value)` checks the matching option, or none. */
export function createRadioGroup(name, options, onSelect) {
  const inputs = options.map(({ value, hint }) =>
    createHtml("input", {
      type: "radio",
      name,
      "aria-label": hint,
      onchange: () => onSelect(value),
    }),
  );
  const node = createHtml(
    "div.choices",
    { role: "radiogroup", "aria-label": name },
    options.map(({ label, hint }, index) =>
      createHtml("label", { title: hint }, inputs[index], createHtml("span", label)),
    ),
  );
  const setValue = (value) =>
    inputs.forEach((input, index) => (input.checked = options[index].value === value));
  return { node, setValue };
}
