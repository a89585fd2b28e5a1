// A file's text and the editor's. A file's has its own line endings, any byte order mark, and a lone surrogate for each
// byte that is not UTF-8. The editor's lines end alike.

const MARK = "\ufeff";
const STRAY = /([\udc80-\udcff])/u;

export const plain = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** The editor's text as a file's, in which each line that the `original` has is as it was there. */
export function restored(original, text) {
  const parts = original.replace(/^\ufeff/, "").split(/(\r\n|\r|\n)/);
  const old = parts.flatMap((body, at) => (at % 2 ? [] : { body, key: body.toWellFormed(), ending: parts[at + 1] }));
  const lines = text.split("\n");
  const keys = lines.map((line) => line.toWellFormed());
  let [head, tail] = [0, 0]; // how many lines at each end are unchanged
  while (head < keys.length && keys[head] === old[head]?.key) head++;
  while (head + tail < Math.min(keys.length, old.length) && keys.at(-1 - tail) === old.at(-1 - tail).key) tail++;
  const between = Map.groupBy(old.slice(head, old.length - tail), (line) => line.key);
  const restoredLines = lines.map((line, at) => {
    const fromEnd = at - lines.length;
    const was = at < head ? old[at] : -fromEnd <= tail ? old.at(fromEnd) : between.get(keys[at])?.shift();
    return (was?.body ?? line) + (at === lines.length - 1 ? "" : (was?.ending ?? old[0].ending ?? "\n"));
  });
  return (original.startsWith(MARK) ? MARK : "") + restoredLines.join("");
}

export function bytesOf(text) {
  return new Blob(text.split(STRAY).map((part, at) => (at % 2 ? Uint8Array.of(part.charCodeAt(0) & 0xff) : part)));
}
