// Links. One is JSON, deflated into the address's fragment, which a browser sends to no server.

import { $ } from "./dom.js";
import { ask } from "./server.js";
import { about, allInputs, set, settings, validInputs } from "./state.js";
import { keep, recall } from "./store.js";

const MARK = "#link=";
const MOST_BYTES = 16 << 20;

/** The link in the address; or else one that was opened before this browser had the server's key. */
export function takeLink() {
  if (location.hash.startsWith(MARK)) keep("link", location.hash);
  return recall("link");
}

/** The example that a link holds. */
export async function followLink(address) {
  keep("link", undefined);
  const held = await unpacked(address.slice(MARK.length)).catch(() => undefined);
  if (!held?.link) throw new Error("This link is damaged: perhaps only a part of it was copied.");
  const example = await ask("follow", held.link);
  if (!example) return undefined;
  if ([...$("#views").children].some((tab) => tab.value === held.view)) set({ view: held.view });
  const omitted = Array.isArray(held.omitted) ? held.omitted.filter((each) => typeof each === "string") : [];
  const title = `Link: ${example.title}`;
  return { ...example, title, inputs: validInputs(held.inputs), job: held.job, omitted, address };
}

export async function offerLink(paths, job) {
  const answer = await ask("link", about({ lines: paths }));
  if (!answer) return;
  const held = await packed({ ...answer, job, view: settings.view, inputs: allInputs() });
  const [box, note] = [$("#link-address"), $("#link-note")];
  box.value = `${location.origin}/${MARK}${held}`;
  note.textContent = answer.omitted.length ? `Left out, as tables or too large: ${answer.omitted.join(", ")}.` : "";
  $("#copy-link").textContent = "Copy";
  $("#link").showModal();
  box.select();
}

$("#copy-link").onclick = async (event) => {
  await navigator.clipboard.writeText($("#link-address").value);
  event.target.textContent = "Copied";
};

$("#follow").onsubmit = (event) => {
  event.preventDefault();
  const address = $("#follow input").value.trim();
  $("#link").close();
  location.hash = address.slice(address.indexOf(MARK));
};

async function packed(value) {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk)),
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  return new Response(stream).json();
}
