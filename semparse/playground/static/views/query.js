// A question about tables: the result and its chart, the SQL, and the supporting rows.

import { $, download, fill, make, picture, plural } from "../dom.js";
import { faint, heading, logic, notes, percent, value } from "./parts.js";
import { View } from "./view.js";

const AFTER_KEY = 300; // milliseconds. Each question runs on the database

export class QueryView extends View {
  #listed; // the question whose supporting rows are wanted, however long that takes

  constructor(prompt) {
    super($("#query-view"), "query");
    this.prompt = prompt;
  }

  focus() {
    this.prompt.focus();
  }

  said() {
    this.refresh(AFTER_KEY);
  }

  question() {
    return this.prompt.text.trim() && { text: this.prompt.text, whole: this.#listed === this.prompt.text };
  }

  #list = () => {
    this.#listed = this.prompt.text;
    this.refresh();
  };

  show(answer) {
    const { table: result, chart, csv, sql, formula, confidence, support = [], unsupported, deferred } = answer;
    const name = (this.prompt.text.match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 8).join("-");
    const saving = (label, suffix, content, type) =>
      content && make("button", { class: "quiet", onclick: () => download(name + suffix, content, type) }, label);
    const about = [result && plural(result.size, "row"), confidence && `confidence ${percent(confidence)}`];
    fill(
      $("#query-view .result"),
      (sql || formula) && [
        heading(
          "Answer ",
          faint(about.filter(Boolean).join(" · ")),
          saving("Save CSV", ".csv", csv, "text/csv"),
          saving("Save SVG", ".svg", chart, "image/svg+xml"),
        ),
        answer.gloss && make("p", { class: "head" }, faint("read as "), answer.gloss),
        make("div", { id: "answer" }, value(answer), result && table(result), chart && scalable(picture(chart))),
        notes(answer.notes),
        sql ? [heading("SQL"), make("pre", { id: "sql" }, sql)] : [heading("Formula"), logic(formula)],
        (support.length || unsupported || deferred) && heading("Supporting rows"),
        deferred && make("button", { onclick: this.#list }, "Read the large tables through to list them"),
        make("div", { id: "support" }, support.map(table), notes([unsupported])),
      ],
    );
  }
}

function table({ name, columns, numeric, rows, size }) {
  const cell = (tag) => (text, at) => make(tag, numeric[at] ? { class: "number" } : {}, text);
  const row = (tag, cells) => make("tr", {}, cells.map(cell(tag)));
  const cut = size > rows.length && `the first ${rows.length} of ${plural(size, "row")}`;
  const caption = (name || cut) && make("caption", {}, name, " ", faint(cut));
  const body = make("tbody", {}, rows.map((cells) => row("td", cells)));
  return make("div", { class: "table" }, make("table", {}, caption, make("thead", {}, row("th", columns)), body));
}

/** A chart's type is 12 px. It grows to fill its place, up to the page's type. */
function scalable(svg) {
  const [width, height] = [svg.getAttribute("width"), svg.getAttribute("height")];
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  Object.assign(svg.style, { width: "100%", height: "auto", maxWidth: `${width / 12}rem` });
  return make("div", { class: "drawing" }, svg);
}
