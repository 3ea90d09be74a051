// The radio groups that select the partition, the layer and the plane.
import { data } from "./data.js";
import { createHtml, createRadioGroup, getElement, setChildren } from "./dom.js";
import { OVERVIEW_LAYERS } from "./layers.js";
import {
  addStateListener,
  hasSelection,
  selectPartition,
  setSelection,
  state,
  updateState,
} from "./state.js";

export function initControls() {
  const partitionGroup = createRadioGroup(
    "Number of areas",
    data.partitions.map(({ label, title, best }, value) => ({
      value,
      label: best ? createHtml("span.best", label) : label,
      hint: best ? `${title}: the best silhouette` : title,
    })),
    selectPartition,
  );
  const layerGroup = createRadioGroup(
    "Kind of map",
    OVERVIEW_LAYERS.map(({ label }, value) => ({ label, value })),
    (layer) => setSelection({ layer }),
  );
  const planeGroup = createRadioGroup(
    "Place the sites by",
    ["Map", "Similarity"].map((label, value) => ({ label, value })),
    (plane) => updateState({ plane, viewport: null }),
  );
  setChildren(
    getElement("controls"),
    createHtml(
      "div.partitions",
      createHtml("span", { "aria-hidden": true }, "Areas"),
      partitionGroup.node,
    ),
    layerGroup.node,
  );
  setChildren(getElement("planes"), data.map && planeGroup.node);
  addStateListener(() => {
    partitionGroup.setValue(state.partition);
    layerGroup.setValue(hasSelection() ? null : state.layer);
    planeGroup.setValue(state.plane);
  });
}
