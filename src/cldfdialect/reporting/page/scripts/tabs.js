// The tab list and the tab panel.
import { renderAreaDetails } from "./area.js";
import { data } from "./data.js";
import {
  cloneChildNodes,
  createHeading,
  createHtml,
  getElement,
  setAttributes,
  setChildren,
} from "./dom.js";
import { renderDownloadsTab } from "./downloads.js";
import { ITEM_TITLE, words } from "./lexicon.js";
import { isSamePanel, takeScrollOffsets } from "./navigation.js";
import { renderOverview } from "./overview.js";
import { renderPairDetails } from "./pair.js";
import { renderPlotsTab } from "./plots.js";
import { renderQualityTab } from "./quality.js";
import { hasQuiz, renderQuizTab } from "./quiz.js";
import { renderPredictorsTab } from "./regression.js";
import { renderSiteDetails, renderSitesTab } from "./site.js";
import { addStateListener, getSelectedArea, getSelectedPair, state, updateState } from "./state.js";
import { renderTakesTab } from "./takes.js";
import { renderTreeTab } from "./tree.js";
import { renderWordDetails, renderWordsTab } from "./word.js";

function renderFindingsTab() {
  if (state.site != null) return renderSiteDetails(state.site);
  if (state.word != null) return renderWordDetails();
  if (getSelectedPair()) return renderPairDetails(getSelectedArea(), getSelectedPair());
  return getSelectedArea() ? renderAreaDetails(getSelectedArea()) : renderOverview();
}

export const TABS = [
  { name: "Findings", render: renderFindingsTab },
  data.tree && { name: "Tree", render: renderTreeTab },
  { name: "Plots", render: renderPlotsTab },
  data.regression && { name: "Predictors", render: renderPredictorsTab },
  { name: "Sites", render: renderSitesTab },
  words?.forms && { name: `${ITEM_TITLE}s`, render: renderWordsTab },
  data.takes && { name: "Listen", render: renderTakesTab },
  hasQuiz && { name: "Quiz", render: renderQuizTab },
  { name: "Quality", render: renderQualityTab },
  {
    name: "Methods",
    render: () => [createHeading("Methods"), createHtml("div.prose", cloneChildNodes("methods"))],
  },
  { name: "Downloads", render: renderDownloadsTab },
].filter(Boolean);

const SELECTION_KEYS = ["area", "pair", "word", "variant", "pattern", "site"];

/** On a narrow screen, scroll the map with its title and legend into view. */
function revealFigure() {
  const [viewport, caption] = ["viewport", "caption"].map(getElement);
  if (
    caption.getBoundingClientRect().top < 0 ||
    viewport.getBoundingClientRect().bottom > innerHeight + 1
  )
    caption.scrollIntoView();
}

function renderPanel(previousState) {
  const panel = getElement("panel");
  const listControls = () => [...panel.querySelectorAll("button, select")];
  const focusedIndex = listControls().indexOf(document.activeElement);
  setChildren(
    setAttributes(panel, { "aria-labelledby": `tab-${TABS[state.tab].name}` }),
    TABS[state.tab].render(),
  );
  const scrollOffsets = takeScrollOffsets();
  if (isSamePanel(previousState)) {
    listControls()[focusedIndex]?.focus({ preventScroll: true });
  } else {
    panel.scrollTop = 0;
    const selectionChanged = SELECTION_KEYS.some((key) => previousState[key] !== state[key]);
    // Rendering may have removed the focused element.
    const needsFocus = selectionChanged || focusedIndex >= 0;
    if (needsFocus && document.activeElement === document.body)
      panel.querySelector("h2").focus({ preventScroll: true });
    if (needsFocus && !getElement("controls").matches(":focus-within")) revealFigure();
  }
  if (scrollOffsets) {
    panel.scrollTop = scrollOffsets[0];
    scrollTo(0, scrollOffsets[1]);
  }
}

export function initTabs() {
  const buttons = TABS.map(({ name }, tab) =>
    createHtml(
      "button",
      {
        id: `tab-${name}`,
        type: "button",
        role: "tab",
        "aria-controls": "panel",
        onclick: () => updateState({ tab }),
      },
      name,
    ),
  );
  setAttributes(setChildren(getElement("tabs"), buttons), {
    onkeydown(event) {
      const nextTab = { ArrowLeft: state.tab - 1, ArrowRight: state.tab + 1, Home: 0, End: -1 }[
        event.key
      ];
      if (nextTab == null) return;
      event.preventDefault();
      updateState({ tab: (nextTab + TABS.length) % TABS.length });
      buttons[state.tab].focus();
    },
  });
  addStateListener((previousState) => {
    buttons.forEach((node, tab) =>
      setAttributes(node, {
        "aria-selected": tab === state.tab,
        tabindex: tab === state.tab ? 0 : -1,
      }),
    );
    renderPanel(previousState);
  });
}
