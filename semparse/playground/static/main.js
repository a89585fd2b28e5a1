// Joins the parts of the page: a change in one asks the server, and the answers fill the others.

import { $, divider, fill, shortcut, tabs } from "./dom.js";
import { Figure } from "./figure.js";
import { Files, baseName } from "./files.js";
import { Prompt } from "./prompt.js";
import { showAnalysis, showNote, showProblem } from "./readings.js";
import { latest, start } from "./server.js";
import { editedTexts, keep, onEditElsewhere, recall } from "./store.js";

const [AFTER_KEY, AFTER_EDIT, BEFORE_CHECK] = [60, 250, 400]; // milliseconds
const located = ({ path, line, message }) => `${baseName(path)}:${line}: ${message}`;

addEventListener("hashchange", () => location.reload()); // a new key
const examples = await start();
if (examples) play();
else $("main").hidden = true;

function play() {
  const settings = { view: "tree", meanings: true, features: false, editors: true, readings: true, width: 36 };
  Object.assign(settings, recall("settings", {}));
  let example;
  let answer; // the last to `read`
  let checked; // the last to `check`, if it is of the files as they now are
  let card = 0;
  let relations = null;

  const about = (more) => ({ example: example.key, edits: editedTexts(), ...more });
  const check = latest("check", about, (found) => found && report((checked = found)));
  const tables = latest("tables", about, (found) => found && files.showTables(found.html ?? ""));
  const resuggest = latest(
    "suggest",
    () => about({ text: prompt.beforeCaret }),
    (found) => prompt.offer(found?.words ? found : { words: [] }),
  );
  const reread = latest(
    "read",
    () => {
      const { view, meanings, features } = settings;
      return about({ text: prompt.text, card, relations, view, meanings, features });
    },
    (found) => {
      if (found) show((answer = found));
      $("#results").ariaBusy = !found;
      if (found?.analysis?.unfinished) reread();
    },
  );

  const figure = new Figure((names) => {
    relations = names;
    read();
  });
  const files = new Files(() => refresh(AFTER_EDIT), tables);
  const prompt = new Prompt(said, () => suggest(AFTER_KEY));
  const showView = tabs($("#views"), (view) => set({ view }));

  function read(delay) {
    $("#results").ariaBusy = true;
    reread(delay);
  }

  function suggest(delay) {
    $("#words").ariaBusy = true;
    resuggest(delay);
  }

  function said() {
    [card, relations] = [0, null];
    keep(`sentence ${example.key}`, prompt.text);
    read(AFTER_KEY);
    suggest(AFTER_KEY);
  }

  function refresh(delay = 0) {
    checked = undefined;
    read(delay);
    suggest(delay);
    check(delay && BEFORE_CHECK);
  }

  function choose(at) {
    card = at;
    showAnalysis(answer.analysis, card, choose);
    read();
  }

  function show({ stopped, analysis, faults = [], empty, sentences, ...found }) {
    if (card >= (analysis?.cards.length ?? 0)) card = 0;
    showAnalysis(analysis, card, choose);
    const fault = faults.find((each) => each.side === "grammar");
    if (stopped) showProblem("Stopped", stopped);
    else if (fault) showProblem("The grammar cannot be read", located(fault));
    else if (faults.length) showNote(`no value: ${located(faults[0])}`);
    else if (empty && analysis?.cards[0]?.formula) showNote("no value: the world is empty");
    const view = settings.view === "tree" && analysis?.cards.length === 0 ? "chart" : settings.view;
    const words = prompt.text.match(/[\p{L}\p{N}]+/gu) ?? [];
    const stale = (figure.stale = Boolean(fault) && view !== "world");
    if (!stale) figure.show(found.figure ?? {}, [...words.slice(0, 8), view].join("-").slice(0, 80));
    showView(view);
    $("#meanings").parentNode.hidden = view !== "tree";
    $("#features").parentNode.hidden = view === "world";
    report();
    if (stopped) return;
    files.list(found.files, faults.length > 0);
    if (!fault) prompt.samples = sentences;
    if (!prompt.text && sentences.length && recall(`sentence ${example.key}`) === undefined) prompt.nextSample(1);
  }

  let reported;
  function report() {
    const findings = [...(answer?.faults ?? []), ...(checked?.findings ?? [])];
    const verdict = checked?.stopped ? `Not checked: ${checked.stopped}` : "✓ No findings";
    const otherwise = checked ? verdict : "Checking…";
    const now = JSON.stringify([example.key, findings, otherwise]);
    if (now !== reported) files.report(findings, otherwise);
    reported = now;
  }

  function set(changes) {
    keep("settings", Object.assign(settings, changes));
    $("#files").hidden = !settings.editors;
    $("#results").classList.toggle("no-readings", !settings.readings);
    $("main").style.setProperty("--editors", `${settings.width}%`);
    $("#divider").ariaValueNow = settings.width;
    for (const name of ["editors", "readings"]) $(`#show-${name}`).ariaPressed = settings[name];
    for (const name of ["meanings", "features"]) $(`#${name}`).checked = settings[name];
    showView(settings.view);
    if (["view", "meanings", "features"].some((name) => name in changes)) read();
  }

  function open(key) {
    example = examples.find((each) => each.key === key) ?? examples[0];
    [answer, card, relations] = [undefined, 0, null];
    $("#example").value = example.key;
    keep("example", [recall("secret"), example.key]);
    prompt.text = recall(`sentence ${example.key}`, example.sentences[0] ?? "");
    prompt.samples = example.sentences;
    files.begin(example);
    showAnalysis(null);
    figure.show({ note: "Loading…" }, "");
    refresh();
    report();
  }

  fill($("#example"), examples.map(({ title, key }) => new Option(title, key))).onchange = (e) => open(e.target.value);
  for (const name of ["meanings", "features"]) $(`#${name}`).onchange = (e) => set({ [name]: e.target.checked });
  for (const name of ["editors", "readings"]) $(`#show-${name}`).onclick = () => set({ [name]: !settings[name] });
  divider($("#divider"), (width) => set({ width: Math.min(65, Math.max(22, width)) }));
  $("#show-keys").onclick = () => $("#keys").showModal();
  addEventListener("focus", () => refresh()); // files may have changed on disk meanwhile
  onEditElsewhere(() => {
    files.show();
    refresh(AFTER_EDIT);
  });
  addEventListener("keydown", (event) => {
    const page = { PageDown: 1, PageUp: -1 }[event.key];
    const control = shortcut(event);
    if ($("#keys").open) return;
    if (control) {
      if (control.closest("#files")) set({ editors: true });
      control.focus();
      control.click();
    } else if (event.key === "F8") {
      set({ editors: true });
      files.step(event.shiftKey ? -1 : 1);
    } else if (event.key === "s" && (event.ctrlKey || event.metaKey) && !event.altKey) files.download();
    else if (page && !event.ctrlKey && !event.target.closest("#files, select")) prompt.nextSample(page);
    else if (event.key === "Escape") prompt.focus();
    else return;
    event.preventDefault();
  });

  set({});
  // A new run opens with what it was started with; a reload stays where it was.
  const [run, key] = recall("example", []);
  open(run === recall("secret") && key);
  prompt.focus();
}
