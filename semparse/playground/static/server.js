// Questions to the server.

import { warn } from "./dom.js";
import { keep, recall } from "./store.js";

const GONE = "The server does not answer. Your edits are kept: start semparse serve again, and open its new address.";
let warned = false;

/** The answer, or nothing if there is none or it was withdrawn. */
export async function ask(method, question, signal) {
  let fault;
  try {
    const headers = { "x-semparse-key": recall("secret", "") };
    const response = await fetch(`api/${method}`, { method: "POST", headers, body: JSON.stringify(question), signal });
    if (response.ok) {
      const answer = await response.json();
      if (warned) warn("");
      warned = false;
      return answer;
    }
    fault = `Refused: ${await response.text()}.`;
  } catch {
    fault = GONE;
  }
  if (signal?.aborted) return undefined;
  warned = true;
  warn(fault);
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
      return answer.examples;
    }
  }
}

/** One kind of question, of which only the latest counts: asking again withdraws the last, so no late answer shows. */
export function latest(method, question, show) {
  let controller;
  let timer;
  return (delay = 0) => {
    clearTimeout(timer);
    controller?.abort();
    const { signal } = (controller = new AbortController());
    timer = setTimeout(async () => {
      const answer = await ask(method, question(), signal);
      if (!signal.aborted) show(answer);
    }, delay);
  };
}
