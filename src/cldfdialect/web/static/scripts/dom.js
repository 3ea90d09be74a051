// Element construction. Strings become text nodes, so names in the data are never parsed as HTML.

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  setChildren(element, ...children);
  return element;
}

/** Replace the children of `parent`, flattening arrays and omitting null, false and "". */
export function setChildren(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

export function createElement(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

export function createSvgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return populateElement(element, attributes, children);
}

/** Return a button. An error in `action` is shown in the page's alert. */
export function createButton(label, action, attributes = {}) {
  return createElement(
    "button",
    { type: "button", onclick: catchErrors(action), ...attributes },
    label,
  );
}

/** Return a select element for `choices`, which are [value, label] pairs. */
export function createSelect(choices, selected, attributes = {}) {
  const options = choices.map(([value, label]) =>
    createElement("option", { value, selected: value === selected }, label),
  );
  return createElement("select", attributes, options);
}

export function createTable(caption, header, rows) {
  const createRow = (tag, cells) =>
    createElement(
      "tr",
      {},
      cells.map((cell) =>
        createElement(tag, { class: typeof cell === "number" && "number" }, formatCell(cell)),
      ),
    );
  const head = createElement("thead", {}, createRow("th", header));
  const body = createElement(
    "tbody",
    {},
    rows.map((row) => createRow("td", row)),
  );
  return createScrollRegion(caption, createElement("table", {}, head, body));
}

export function createScrollRegion(label, content) {
  return createElement(
    "div",
    { class: "scroll", role: "region", "aria-label": label, tabindex: 0 },
    content,
  );
}

function formatCell(cell) {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell !== "number" || Number.isInteger(cell)) return cell;
  return String(Number(Math.abs(cell) < 1 ? cell.toPrecision(3) : cell.toFixed(3)));
}

export function showAlert(message) {
  const dismissButton = createButton("Dismiss", () => showAlert(null));
  setChildren(
    document.querySelector("#alert"),
    message && [createElement("p", {}, message), dismissButton],
  );
}

export function catchErrors(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      showAlert(error.message);
    }
  };
}

/** Show a modal dialog, and resolve to whether the user confirms it. */
export function showDialog(title, content, confirmLabel, className = "") {
  const { promise, resolve } = Promise.withResolvers();
  const actions = createElement(
    "div",
    { class: "actions" },
    createElement("button", { class: "primary", value: "confirm" }, confirmLabel),
    createButton("Cancel", () => dialog.close(), { autofocus: className === "destructive" }),
  );
  const form = createElement(
    "form",
    { method: "dialog" },
    createElement("h2", {}, title),
    content,
    actions,
  );
  const dialog = createElement("dialog", { class: className, "aria-label": title }, form);
  dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "confirm");
  });
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
