// Questions to the server.

import { warn } from "./dom.js";
import { keep, recall } from "./store.js";

const GONE =
  "The server does not answer. Later edits stay only in this browser, until semparse serve runs on this port again.";

/** The answer, or nothing if there is none or it was withdrawn. */
export async function ask(method, question, signal) {
  try {
    const headers = { "x-semparse-key": recall("secret", "") };
    const response = await fetch(`api/${method}`, { method: "POST", headers, body: JSON.stringify(question), signal });
    const answer = await (response.ok ? response.json() : response.text());
    const refusal = response.ok ? "" : `Refused: ${answer}.`;
    warn("server", response.status === 401 ? refusal : "");
    warn(method, response.status === 401 ? "" : refusal);
    return response.ok ? answer : undefined;
  } catch {
    if (!signal?.aborted) warn("server", GONE);
  }
}

/** Takes the key out of the address, where a class would see it. */
export async function start() {
  const [key, known] = [location.hash.slice(1), recall("secret", "")];
  history.replaceState(null, "", location.pathname);
  for (const secret of /^[\w-]+$/.test(key) ? [key, known] : [known]) {
    keep("secret", secret);
    const answer = await ask("start", {});
    if (answer) {
      keep("secret", answer.secret);
      return answer;
    }
  }
}

/**
 * One kind of question, of which only the latest counts: asking again withdraws the last, so no late answer shows.
 * `withdraw` does that alone.
 */
export function latest(method, question, show) {
  let controller;
  let timer;
  function withdraw() {
    clearTimeout(timer);
    controller?.abort();
  }
  function askAgain(delay = 0) {
    withdraw();
    const { signal } = (controller = new AbortController());
    timer = setTimeout(async () => {
      const answer = await ask(method, question(), signal);
      if (!signal.aborted) show(answer);
    }, delay);
  }
  addEventListener("pagehide", withdraw); // Firefox may leave a request open, and the next page would wait for it
  return Object.assign(askAgain, { withdraw });
}
