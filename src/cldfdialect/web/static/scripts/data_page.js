// The Data page: the files, how they were read, and what the check found.
import { configuration, getPageUrl, inspectDataset, sendRequest, startAnalysis } from "./api.js";
import {
  catchErrors,
  createButton,
  createElement,
  createSelect,
  createTable,
  setChildren,
  showAlert,
  showDialog,
} from "./dom.js";
import { createOptionsForm } from "./forms.js";
import { createPreviewTable, LAYOUT_OPTIONS } from "./preview.js";
import { createErrorMessage, createNoteList, createProgressView } from "./progress.js";
import { createSiteMap } from "./site_map.js";
import {
  capitalize,
  formatCount,
  formatInputPath,
  formatSize,
  translateParameters,
} from "./text.js";
import { createDropZone, listInputPaths, uploadFiles } from "./uploads.js";

function createCard(title, ...content) {
  return createElement("section", { class: "card" }, createElement("h2", {}, title), content);
}

function createSummary(project, { summary }) {
  const counts = [
    formatCount(summary.sites, "site"),
    summary.concepts && formatCount(summary.concepts, "concept"),
    summary.forms && formatCount(summary.forms, "form"),
    summary.recordings && formatCount(summary.recordings, "recording"),
  ];
  const coverage =
    summary.coverage == null
      ? ""
      : `, with ${Math.floor(summary.coverage * 100)}% of the cells filled`;
  const methods = [
    ["dtw:model=mfcc", "Spectra (MFCC): fast, no download"],
    ["dtw", "Speech model (XLS-R): must be installed"],
  ];
  const methodMenu =
    summary.data === "recordings" &&
    createSelect(methods, null, { "aria-label": "Acoustic method" });
  const startReport = () =>
    startAnalysis(project.name, "report", methodMenu ? { acoustic: methodMenu.value } : {});
  return createElement(
    "div",
    { class: "page-heading" },
    createElement(
      "div",
      {},
      createElement("h1", {}, counts.filter(Boolean).join(", ")),
      createElement(
        "p",
        { class: "muted" },
        `Read as ${summary.data}${coverage}. Check below that this is right.`,
      ),
    ),
    createElement(
      "div",
      { class: "actions" },
      methodMenu,
      createButton("Make the report", startReport, { class: "primary large" }),
      createElement(
        "a",
        { class: "button large", href: getPageUrl(project.name, "analyses") },
        "Other analyses",
      ),
    ),
  );
}

function createTableCard(inspection, options, saveOptions) {
  const { preview, inventory = [] } = inspection;
  const resetLayout = () =>
    saveOptions({
      ...options,
      ...Object.fromEntries(LAYOUT_OPTIONS.map((name) => [name, undefined])),
    });
  const instructions = preview.isDerived
    ? "The first sites and concepts."
    : "If a column is misread, choose its role in the menu above it.";
  const segments = inventory.map(([segment, count]) =>
    createElement("span", { class: "segment", title: formatCount(count, "time") }, segment),
  );
  return createCard(
    "How it was read",
    createElement(
      "p",
      { class: "muted" },
      preview.description && `${capitalize(preview.description)}. `,
      instructions,
    ),
    createPreviewTable(inspection, options, saveOptions),
    LAYOUT_OPTIONS.some((name) => name in options) &&
      createButton("Detect the layout again", resetLayout, { id: "reset-layout" }),
    segments.length > 0 &&
      createElement(
        "details",
        {},
        createElement(
          "summary",
          {},
          `All ${formatCount(segments.length, "segment")}, the most frequent first`,
        ),
        createElement("p", { class: "inventory" }, segments),
      ),
  );
}

function createFindingsCard({ findings, findingCount }, notes) {
  const groups = [...Map.groupBy(findings, (finding) => finding.Kind)].map(([kind, group]) =>
    createElement(
      "details",
      {},
      createElement("summary", {}, `${capitalize(kind)} (${group.length})`),
      createTable(
        kind,
        ["What", "Where", "What to do"],
        group.map(({ Subject, Place, Fix }) => [Subject, Place, translateParameters(Fix)]),
      ),
    ),
  );
  return createCard(
    "What the check found",
    findings.length + notes.length === 0 &&
      createElement("p", { class: "success" }, "Nothing looks doubtful."),
    createNoteList(notes),
    groups,
    findingCount > findings.length &&
      createElement(
        "p",
        { class: "muted" },
        `These are the first ${findings.length} of ${findingCount}. “Check the data” under Analyses lists all.`,
      ),
  );
}

function createMapCard(inspection) {
  if (!inspection.map) {
    return createCard(
      "Map",
      createElement(
        "p",
        {},
        "No site has coordinates. The analyses work without them; for maps, add a table with the columns Site, Latitude and Longitude, or a KML or GeoJSON file.",
      ),
    );
  }
  const { located_sites: locatedCount, sites: siteCount } = inspection.summary;
  return createCard(
    "Map",
    createSiteMap(inspection).element,
    createElement(
      "p",
      { class: "muted" },
      `${locatedCount} of ${formatCount(siteCount, "site")} have coordinates.`,
    ),
  );
}

class DataPage {
  #container;
  #project;
  #pageSignal;
  #controller = new AbortController();

  constructor(container, project, signal) {
    this.#container = container;
    this.#project = project;
    this.#pageSignal = signal;
  }

  /** Read the dataset and render the page. With `shouldAssign`, unset file roles are inferred. */
  async refresh(shouldAssign) {
    this.#controller.abort();
    this.#controller = new AbortController();
    const signal = AbortSignal.any([this.#pageSignal, this.#controller.signal]);
    const project = this.#project;
    const focusedId = document.activeElement.id;
    const scrollLeft = this.#container.querySelector(".scroll:has(.preview)")?.scrollLeft;
    const progress = createProgressView(() =>
      sendRequest("POST", ["projects", project.name, "jobs", "inspection", "cancel"]),
    );
    this.#container.querySelector(".progress")?.remove();
    this.#container.prepend(progress.element);
    const state = await inspectDataset(project.name, signal, progress.showState, shouldAssign);
    if (shouldAssign && state.result) await this.#storeSettings(state.result.settings);
    const currentId = document.activeElement.id || focusedId;
    this.#render(state);
    this.#container.querySelector(".scroll:has(.preview)")?.scrollTo(scrollLeft, 0);
    document.getElementById(currentId)?.focus({ preventScroll: true });
  }

  async #storeSettings(settings) {
    await sendRequest("PUT", ["projects", this.#project.name, "settings"], settings);
    this.#project.settings = JSON.parse(JSON.stringify(settings)); // This drops undefined options.
  }

  #saveSettings = catchErrors(async (changes) => {
    showAlert(null);
    await this.#storeSettings({ ...this.#project.settings, ...changes });
    await this.refresh(false);
  });

  #saveOptions = (options) => this.#saveSettings({ options });

  #render(state) {
    const project = this.#project;
    const { options } = project.settings;
    const inspection = state.result ?? {};
    setChildren(
      this.#container,
      inspection.summary ? createSummary(project, inspection) : this.#createProblemMessage(state),
      createElement(
        "div",
        { class: "columns" },
        createElement(
          "div",
          {},
          inspection.preview?.rows.length > 0 &&
            createTableCard(inspection, options, this.#saveOptions),
          inspection.summary && createFindingsCard(inspection, state.notes),
          this.#createOptionsCard(inspection),
        ),
        createElement(
          "div",
          {},
          inspection.summary && createMapCard(inspection),
          this.#createFilesCard(),
        ),
      ),
    );
  }

  #createProblemMessage({ status, error, result }) {
    const { dataset, options } = this.#project.settings;
    if (status === "cancelled") {
      return createErrorMessage(
        "Cancelled",
        "The data were not read.",
        createButton("Read the data", () => this.refresh(!dataset)),
      );
    }
    if (!error && !result.error)
      return createErrorMessage(
        "No atlas yet",
        "Add a spreadsheet, a CLDF dataset or recordings under Files.",
      );
    const readings = result?.preview?.readings ?? [];
    const message = error ?? result.error;
    if (!readings.length) return createErrorMessage("The data cannot be read yet", message);
    const buttons = readings.map(([description, changes]) =>
      createButton(capitalize(description), () => this.#saveOptions({ ...options, ...changes })),
    );
    return createErrorMessage(
      "Which reading is right?",
      message.split(` For ${readings[0][0]}, use `)[0],
      buttons,
    );
  }

  #createOptionsCard(inspection) {
    const { options } = this.#project.settings;
    const fields = configuration.datasetFields.filter(({ name }) => name !== "sites");
    // The form has no field for `sites`, and cannot express the empty string that a reading may set.
    const retained = Object.fromEntries(
      Object.entries(options).filter(([name, value]) => name === "sites" || value === ""),
    );
    const form = createOptionsForm(
      fields,
      options,
      { project: this.#project, getInspection: async () => inspection },
      {
        submitLabel: "Apply",
        onSubmit: (values) => this.#saveOptions({ ...retained, ...values }),
      },
    );
    return createCard("Options for all analyses", form);
  }

  #createFilesCard() {
    const project = this.#project;
    const { dataset, options } = project.settings;
    const choices = [
      ["", "None"],
      ...listInputPaths(project).map((path) => [path, formatInputPath(path)]),
    ];
    const createMenu = (id, label, selected, save) =>
      createElement(
        "label",
        {},
        label,
        createSelect(choices, selected, {
          id,
          onchange: (event) => save(event.target.value || undefined),
        }),
      );
    const entries = Map.groupBy(project.files, ({ path }) => path.split("/")[1]);
    const addFiles = async (uploads, showProgress) => {
      await uploadFiles(project, uploads, showProgress);
      await this.refresh(true);
    };
    return createCard(
      "Files",
      createMenu("dataset-file", "Atlas", dataset, (path) =>
        this.#saveSettings({ dataset: path ?? null }),
      ),
      createMenu("sites-file", "Separate file of coordinates", options.sites, (path) =>
        this.#saveOptions({ ...options, sites: path }),
      ),
      createElement(
        "ul",
        { class: "file-list" },
        [...entries].map(([name, files]) => this.#createFileItem(name, files)),
      ),
      createDropZone(createElement("p", {}, "Drop further files here"), addFiles),
    );
  }

  #createFileItem(name, files) {
    const size = formatSize(files.reduce((sum, file) => sum + file.size, 0));
    const removeFile = async () => {
      const warning = createElement("p", {}, "This permanently deletes the project’s copy.");
      if (!(await showDialog(`Remove “${name}”?`, warning, "Remove", "destructive"))) return;
      await sendRequest("DELETE", ["projects", this.#project.name, "files", "data", name]);
      Object.assign(this.#project, await sendRequest("GET", ["projects", this.#project.name]));
      await this.refresh(false);
    };
    return createElement(
      "li",
      {},
      createElement("span", {}, name),
      createElement("small", {}, files.length > 1 ? `${files.length} files, ${size}` : size),
      createButton("Remove", removeFile, { class: "link", "aria-label": `Remove ${name}` }),
    );
  }
}

export function renderDataPage(container, project, signal) {
  return new DataPage(container, project, signal).refresh(project.settings.dataset === null);
}
