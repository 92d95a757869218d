// Numbers and colours the source, and turns each `file:line` into a link. It makes only text nodes of a
// student's text, never markup.
const KEYWORDS = `and as assert bool boolean break case catch char class const continue def default do double elif
  else enum except extends False false final finally float for from if import in int is lambda long namespace new None
  not null or pass private protected public raise return short signed sizeof static struct switch this throw throws
  True true try typedef union unsigned using void while with`.split(/\s+/).join("|");
const QUOTED = /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'/.source;
const WORDS = `(?<keyword>^[ \\t]*#[ \\t]*\\w+|\\b(?:${KEYWORDS})\\b)|(?<numeral>\\b\\d[\\w.]*)`;
const LIKE_C = new RegExp(`(?<comment>//.*|/\\*[^]*?(?:\\*/|(?![^])))|(?<string>${QUOTED})|${WORDS}`, "gm");
const PYTHON = new RegExp(`(?<comment>[ \\t]*#.*)|(?<string>"""[^]*?"""|'''[^]*?'''|${QUOTED})|${WORDS}`, "gm");

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function colour(pre, index) {
  const [text, name] = [pre.textContent.replace(/\n$/, ""), pre.dataset.file];
  const syntax = /\.py(\.txt)?$/i.test(name) ? PYTHON : /\.([ch](pp|xx)?|cc|java)(\.txt)?$/i.test(name) ? LIKE_C : null;
  const lines = [];
  const startLine = () => lines.push(Object.assign(element("span", "line"), { id: `file-${index}-line-${lines.length + 1}` }));
  const add = (part, kind) => part.split("\n").forEach((piece, number) => {
    if (number) startLine();
    if (piece) lines.at(-1).append(kind ? element("span", kind, piece) : piece);
  });
  let done = 0;
  startLine();
  for (const found of syntax ? text.matchAll(syntax) : []) {
    add(text.slice(done, found.index));
    add(found[0], Object.keys(found.groups).find((kind) => found.groups[kind]));
    done = found.index + found[0].length;
  }
  add(text.slice(done));
  pre.replaceChildren();
  lines.forEach((line) => pre.append(line));
}

const files = [...document.querySelectorAll("pre[data-file]")];
files.forEach(colour);

// `game.c:12`, and Python's `"game.py", line 12`. A file's name may hold spaces, so the names are looked for.
function link() {
  const paths = files.map((pre) => pre.dataset.file);
  const names = [...paths, ...paths.map((path) => path.split("/").at(-1))];
  const escaped = names.map((name) => name.replace(/[^\p{L}\p{N}_ ]/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`));
  const cited = new RegExp(`(?<![\\p{L}\\p{N}_])(${escaped.join("|")})(?::|"?,? line )(\\d+)`, "gu");
  for (const holder of paths.length ? document.querySelectorAll(".cites") : []) {
    const [text, parts] = [holder.textContent, []];
    let done = 0;
    for (const found of text.matchAll(cited)) {
      const id = `file-${names.indexOf(found[1]) % paths.length}-line-${found[2]}`;
      if (!byId(id)) continue;
      parts.push(text.slice(done, found.index), Object.assign(element("a", "", found[0]), { href: `#${id}` }));
      done = found.index + found[0].length;
    }
    if (parts.length) holder.replaceChildren(...parts, text.slice(done));
  }
}
link();
addEventListener("followed", link);
