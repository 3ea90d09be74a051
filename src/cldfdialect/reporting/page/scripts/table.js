// Sortable tables with incremental pagination.
import { createAside, createButton, createHtml, setAttributes, setChildren } from "./dom.js";
import { formatInteger, formatPercent, isPresent } from "./format.js";
import { getControlState } from "./navigation.js";
import { normalizeSearchText } from "./normalization.js";

const PAGE_SIZE = 200;
export const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Create a table. A column has a `title` and a sort key `value(row)`, and optionally a renderer
 * `cell(row)`, a `format` function (which makes it numeric) and a `hint`. Columns with `optional`
 * set are hidden on narrow screens. A click in a row activates the row's first button.
 */
export function createTable(
  name,
  columns,
  rows,
  { initialRowCount = 12, isDimmed = () => false } = {},
) {
  const view = getControlState(name, {
    sortColumn: null,
    descending: false,
    visibleRowCount: initialRowCount,
  });
  const body = createHtml("tbody", {
    onclick: ({ target }) =>
      target.closest("button") || target.closest("tr")?.querySelector("button")?.click(),
  });
  const footer = createHtml("p.pagination");
  const getClassSelector = ({ format, optional }) =>
    `${format ? ".number" : ""}${optional ? ".optional" : ""}`;
  const renderCell = ({ cell, format = (text) => text, value }, row) =>
    cell ? cell(row) : format(value(row));

  function renderRows() {
    const renderRow = (row) =>
      createHtml(
        isDimmed(row) ? "tr.dimmed" : "tr",
        columns.map((column) =>
          createHtml(`td${getClassSelector(column)}`, renderCell(column, row)),
        ),
      );
    setChildren(body, sortRows().slice(0, view.visibleRowCount).map(renderRow));
    const sortOrder = view.descending ? "descending" : "ascending";
    headers.forEach((header, index) =>
      setAttributes(header, { "aria-sort": index === view.sortColumn ? sortOrder : null }),
    );
    const hiddenRowCount = rows.length - view.visibleRowCount;
    setChildren(
      footer,
      hiddenRowCount > 0 && [
        createButton(
          `Show ${formatInteger(Math.min(hiddenRowCount, PAGE_SIZE))} more`,
          showNextPage,
        ),
        createHtml(
          "small",
          `${formatInteger(view.visibleRowCount)} of ${formatInteger(rows.length)} rows`,
        ),
      ],
    );
  }

  function showNextPage() {
    view.visibleRowCount += PAGE_SIZE;
    renderRows();
    setAttributes(body.rows[view.visibleRowCount - PAGE_SIZE], { tabindex: -1 }).focus({
      preventScroll: true,
    });
  }

  function sortRows() {
    const { value, format } = columns[view.sortColumn] ?? {};
    if (!value) return rows;
    const compare = format ? (a, b) => a - b : collator.compare;
    const sorted = rows.filter((row) => isPresent(value(row)));
    sorted.sort((a, b) => (view.descending ? -1 : 1) * compare(value(a), value(b)));
    return [...sorted, ...rows.filter((row) => !isPresent(value(row)))];
  }

  function sortByColumn(index) {
    view.descending = index === view.sortColumn ? !view.descending : Boolean(columns[index].format);
    view.sortColumn = index;
    renderRows();
  }

  const headers = columns.map((column, index) => {
    const header = createHtml(`th${getClassSelector(column)}`, {
      scope: "col",
      title: column.hint,
    });
    const sortButton = createHtml(
      "button",
      { type: "button", onclick: () => sortByColumn(index) },
      column.title,
    );
    return setChildren(header, column.value ? sortButton : column.title);
  });
  renderRows();
  return createHtml(
    "div",
    createHtml(
      "div.scrollable",
      createHtml(
        "table",
        { "aria-label": name },
        createHtml("thead", createHtml("tr", headers)),
        body,
      ),
    ),
    footer,
  );
}

/** Create an input that filters `rows` by `getText(row)`, above the output of `render(rows)`. */
export function createFilteredList(name, rows, getText, render) {
  const filter = getControlState(name, { text: "" });
  function renderMatches() {
    const query = normalizeSearchText(filter.text);
    const matches = query
      ? rows.filter((row) => normalizeSearchText(getText(row)).includes(query))
      : rows;
    return matches.length ? render(matches) : createAside(`Nothing matches “${filter.text}”.`);
  }
  const container = createHtml("div", renderMatches());
  const oninput = ({ target }) => {
    filter.text = target.value;
    setChildren(container, renderMatches());
  };
  const attributes = { type: "search", placeholder: name, "aria-label": name, value: filter.text };
  return [createHtml("input.filter", { ...attributes, oninput }), container];
}

/** Render the proportion `count` / `total` with both numbers, since `total` may be small. */
export const createProportion = (count, total) => [
  formatPercent(count / total),
  createHtml("small.counts", `${formatInteger(count)}/${formatInteger(total)}`),
];

/** Create a label with a background bar that fills `fraction` of the width. */
export const createBar = (text, fraction) =>
  createHtml(
    "span.bar",
    { style: `--fraction:${100 * Math.max(0, Math.min(1, fraction || 0))}%` },
    text,
  );

/** Create a table from the `columns` and `rows` of a result, and infer the numeric columns. */
export function createRawTable(name, { columns, rows }, options) {
  const format = (value) =>
    isPresent(value) ? String(Number(value.toPrecision(Number.isInteger(value) ? 15 : 3))) : "–";
  const columnDefinitions = columns.map((title, index) =>
    rows.some((row) => typeof row[index] === "number") &&
    rows.every((row) => typeof row[index] !== "string")
      ? { title, value: (row) => row[index], format }
      : { title, value: (row) => String(row[index] ?? "") },
  );
  return createTable(name, columnDefinitions, rows, options);
}
