// The progress, notes and error of a job.
import { createButton, createElement, setChildren } from "./dom.js";
import { translateParameters } from "./text.js";

export function createNoteList(notes) {
  const items = notes.map((note) => createElement("li", {}, translateParameters(note)));
  return notes.length > 0 && createElement("ul", { class: "notes", "aria-label": "Notes" }, items);
}

export function createErrorMessage(title, message, ...actions) {
  return createElement(
    "div",
    { class: "error", role: "alert" },
    createElement("h2", {}, title),
    createElement("p", {}, translateParameters(message)),
    createElement("div", { class: "actions" }, actions),
  );
}

/** Return the progress `element`, and `showState`, which updates it from a job's state. */
export function createProgressView(cancelJob) {
  const label = createElement("p", { role: "status" }, "Starting…");
  const bar = createElement("progress", { "aria-label": "Progress" });
  const notes = createElement("div");
  const row = createElement("div", { class: "actions" }, bar, createButton("Cancel", cancelJob));
  const showState = ({ progress, notes: messages }) => {
    if (label.textContent !== `${progress.label}…`) label.textContent = `${progress.label}…`;
    if (progress.total && progress.completed) bar.value = progress.completed / progress.total;
    else bar.removeAttribute("value");
    setChildren(notes, createNoteList(messages));
  };
  return {
    element: createElement("div", { class: "card progress" }, label, row, notes),
    showState,
  };
}
