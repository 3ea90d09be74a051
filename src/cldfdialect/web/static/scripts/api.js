// Requests to the server, and the addresses of the app's pages.
import { translateParameters } from "./text.js";

const CONNECTION_ERROR =
  "The app does not answer. If it was stopped, start it again and open the new address.";

function encodePath(segments) {
  return segments.map(encodeURIComponent).join("/");
}

export function getApiUrl(...segments) {
  return `api/${encodePath(segments)}`;
}

export function getPageUrl(projectName, ...segments) {
  return `#/${encodePath([projectName, ...segments])}`;
}

/** Send `body`, a Blob or JSON data, to the path `segments`, and return the response's data. */
export async function sendRequest(method, segments, body) {
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(getApiUrl(...segments), { method, body: content }).catch((cause) => {
    throw new Error(CONNECTION_ERROR, { cause });
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const data = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok) throw new Error(translateParameters(data.error));
  return data;
}

/** Call `onState` with each state of a job, and resolve to the last. `signal` ends the stream. */
export function watchJob(projectName, jobId, signal, onState) {
  const { promise, resolve, reject } = Promise.withResolvers();
  if (signal.aborted) return promise;
  const source = new EventSource(getApiUrl("projects", projectName, "jobs", jobId, "events"));
  signal.addEventListener("abort", () => source.close());
  source.onmessage = (event) => {
    const state = JSON.parse(event.data);
    if (state.status === "running") return onState(state);
    source.close();
    resolve(state);
  };
  source.onerror = () => {
    source.close();
    reject(new Error(CONNECTION_ERROR));
  };
  return promise;
}

/** Start an analysis, and open its page. */
export async function startAnalysis(projectName, command, options) {
  const { id } = await sendRequest("POST", ["projects", projectName, "jobs"], { command, options });
  location.hash = getPageUrl(projectName, "results", id);
}

/** Read the project's dataset, or reuse the last reading, and resolve to the job's final state. */
export async function inspectDataset(projectName, signal, onState = () => {}, assign = false) {
  const { id } = await sendRequest("POST", ["projects", projectName, "inspection"], { assign });
  return watchJob(projectName, id, signal, onState);
}

export const configuration = await sendRequest("GET", ["configuration"]);
