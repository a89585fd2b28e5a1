// A file that has changed on disk since its edit began: the notice of that, and the two versions side by side.

import { $, baseName, fill, make } from "../dom.js";
import { newModel, options } from "./monaco.js";
import { plain } from "./text.js";

const LAYOUT = {
  renderOverviewRuler: false,
  renderGutterMenu: false,
  renderSideBySideInlineBreakpoint: 600,
  lineDecorationsWidth: 16,
};

let shown = "";
let comparison;

function happening({ path, disk }) {
  return `${baseName(path)} ${disk.stamp === "missing" ? "is gone from disk" : "has changed on disk"}`;
}

export function showConflicts(documents) {
  const notice = (each) => [
    `${happening(each)} since you began to edit it. Both versions are kept, and results use your edit. `,
    make("button", { onclick: () => compare(each) }, "Compare"),
  ];
  const now = documents.map((each) => each.name + happening(each)).join();
  if (now !== shown) fill($("#conflicts"), documents.map((each) => make("li", {}, notice(each))));
  shown = now;
}

export function compare(document) {
  const [dialog, disk] = [$("#conflict"), document.disk];
  const original = newModel(plain(disk.text ?? ""));
  $("#conflict-title").textContent = happening(document);
  dialog.returnValue = "";
  dialog.showModal();
  comparison ??= monaco.editor.createDiffEditor($("#difference"), { ...options(), ...LAYOUT });
  const before = comparison.getModel()?.original;
  comparison.setModel({ original, modified: document.model });
  comparison.revealFirstDiff();
  before?.dispose();
  dialog.onclose = () => {
    if (!dialog.returnValue || !document.draft) return;
    if (dialog.returnValue === "download") document.download();
    else if (document.disk.stamp !== disk.stamp) compare(document); // the choice was about an older version
    else if (dialog.returnValue === "keep") document.keepEdit();
    else document.edit(undefined);
  };
}
