// Joins the parts of the page: a change in one asks the server, and the answers fill the others.

import { $, $$, divider, fill, shortcut, tabs, warn } from "./dom.js";
import { documents } from "./editor/documents.js";
import { Files } from "./editor/files.js";
import { Findings } from "./editor/findings.js";
import { loadMonaco } from "./editor/monaco.js";
import { followLink, offerLink, takeLink } from "./links.js";
import { latest, start } from "./server.js";
import { about, onSettings, set, settings, state } from "./state.js";
import { keep, recall } from "./store.js";
import { ConversationView } from "./views/conversation.js";
import { EntailmentView } from "./views/entailment.js";
import { FormulaView } from "./views/formula.js";
import { Prompt } from "./views/prompt.js";
import { QueryView } from "./views/query.js";
import { SentenceView } from "./views/sentence.js";

const [AFTER_EDIT, POLL] = [250, 2000]; // milliseconds

addEventListener("hashchange", () => location.reload()); // a new key, or a link
const link = takeLink();
const begun = await start();
if (begun) await loadMonaco().then(() => play(begun));

async function play({ examples, blank }) {
  let job; // the view that the user has chosen in this example
  const prompt = new Prompt(() => view().said());
  const views = {
    sentence: new SentenceView(prompt),
    query: new QueryView(prompt),
    entailment: new EntailmentView(),
    conversation: new ConversationView(),
    formula: new FormulaView(),
  };
  const shownJob = () => (Object.hasOwn(views, job) && !$(`#jobs [value=${job}]`).hidden ? job : usualJob());
  const usualJob = () => ($("#jobs [value=query]").hidden ? "sentence" : "query");
  const view = () => views[shownJob()];
  const files = new Files();
  const findings = new Findings(files);
  const markJob = tabs($("#jobs"), (name) => {
    choose(name);
    view().focus();
  });

  const reopen = latest("open", about, (opened) => {
    if (!opened) return;
    const isFirst = !state.opened;
    state.opened = opened;
    if (opened.files) {
      files.list(opened.files, opened.faults.length > 0);
      if (isFirst && opened.queries) files.showWorld();
      $("#jobs [value=conversation]").hidden = !opened.converses;
      if (!opened.faults.length) $("#jobs [value=query]").hidden = !opened.queries;
      if (!opened.faults.some((each) => each.side === "grammar")) prompt.samples = opened.sentences;
    }
    findings.check();
    showJob().refresh();
    prompt.suggest();
    documents.sync();
  });

  /** The files have changed, or may have. */
  function refresh(delay = 0) {
    view().wait();
    findings.wait();
    reopen(delay);
  }

  function showJob() {
    markJob(shownJob());
    for (const part of $$("[data-jobs]")) part.hidden = !part.dataset.jobs.split(" ").includes(shownJob());
    $("#sentence").placeholder = shownJob() === "query" ? "Ask about the tables" : "Type a sentence";
    $("#show-readings").disabled = shownJob() !== "sentence";
    return view();
  }

  function choose(name) {
    job = name;
    keep("example", [recall("secret"), state.example.key, job]);
    showJob().refresh();
  }

  async function open(example, firstJob) {
    Object.assign(state, { example, opened: undefined });
    job = firstJob;
    $("#jobs [value=query]").hidden = true;
    $("#example").value = example.key;
    warn("omitted", example.omitted?.length && `This link lacks ${example.omitted.join(", ")}, so values may differ.`);
    keep("example", [recall("secret"), example.key, job]);
    history.replaceState(null, "", location.pathname + (example.address ?? ""));
    for (const part of [prompt, ...Object.values(views), findings]) part.begin();
    showJob().wait();
    await documents.sync();
    if (state.example !== example) return;
    files.begin();
    refresh();
  }

  function key(event) {
    const control = shortcut(event);
    if (control) {
      if (control.closest("#files")) set({ editors: true });
      if (control.closest("#sentence-view")) choose("sentence");
      control.focus();
      control.click();
    } else if (event.key === "F8") {
      set({ editors: true });
      findings.step(event.shiftKey ? -1 : 1);
    } else if (event.key === "s" && (event.ctrlKey || event.metaKey) && !event.altKey) files.save();
    else return;
    event.preventDefault();
    event.stopPropagation(); // the editor has uses of its own for these
  }

  onSettings(() => {
    $("#files").hidden = !settings.editors;
    $("#results").classList.toggle("no-readings", !settings.readings);
    $("main").style.setProperty("--editors", `${settings.width}%`);
    $("#divider").ariaValueNow = settings.width;
    for (const name of ["editors", "readings"]) $(`#show-${name}`).ariaPressed = settings[name];
  });
  for (const name of ["editors", "readings"]) $(`#show-${name}`).onclick = () => set({ [name]: !settings[name] });
  divider($("#divider"), (width) => set({ width: Math.min(65, Math.max(22, width)) }));
  $("#show-keys").onclick = () => $("#keys").showModal();
  $("#show-link").onclick = () => offerLink(files.paths, shownJob());
  addEventListener("keydown", (event) => $("dialog[open]") || key(event), { capture: true });
  addEventListener("keydown", (event) => event.key === "Escape" && !$("dialog[open]") && view().focus());

  await documents.recover(blank, examples[0]);
  documents.onEdit(() => refresh(AFTER_EDIT));
  const linked = link && (await followLink(link).catch((error) => warn("link", error.message)));
  if (linked) examples.unshift(linked);
  fill($("#example"), examples.map(({ title, key }) => new Option(title, key)));
  $("#example").onchange = (event) => open(examples[event.target.selectedIndex]);
  set({});

  // A new run opens with what it was started with; a reload stays where it was.
  const [run, last, lastJob] = recall("example", []);
  const again = run === recall("secret") && examples.find((each) => each.key === last);
  await (linked ? open(linked, linked.job) : open(again || examples[0], again ? lastJob : undefined));
  $("main").hidden = $("header").inert = false; // only now, or a click or a sentence would be lost
  view().focus();
  addEventListener("focus", () => documents.sync().then(() => refresh()));
  setInterval(() => document.hidden || documents.sync(), POLL);
}
