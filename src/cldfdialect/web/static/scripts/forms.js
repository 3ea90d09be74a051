// A form with a collapsible section for each options class.
import { collectValues, createField } from "./controls.js";
import { catchErrors, createElement } from "./dom.js";
import { capitalize } from "./text.js";

/** Return a form for `fields`. The sections in `openSections`, and those with `values`, are open. */
export function createOptionsForm(
  fields,
  values,
  context,
  { submitLabel, onSubmit, openSections = [] },
) {
  const formFields = [];
  const sections = [...Map.groupBy(fields, ({ section }) => section)].map(([section, members]) => {
    const created = members.map((field) => createField(field, values[field.name], context));
    formFields.push(...created);
    const open = openSections.includes(section) || members.some(({ name }) => name in values);
    const summary = createElement(
      "summary",
      {},
      capitalize(section.replace("that dialect.cluster finds", "that are found")),
    );
    return createElement(
      "details",
      { open },
      summary,
      created.map(({ element }) => element),
    );
  });
  const submitForm = (event) => {
    event.preventDefault();
    return onSubmit(collectValues(formFields));
  };
  const actions = createElement(
    "div",
    { class: "actions submit" },
    createElement("button", { class: "primary" }, submitLabel),
  );
  return createElement(
    "form",
    { class: "options", onsubmit: catchErrors(submitForm) },
    sections,
    actions,
  );
}
