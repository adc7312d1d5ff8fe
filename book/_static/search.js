// Search by section. Sphinx's page and stemmer are kept, and PASSAGES replaces its index of pages.

const MOST_RESULTS = 50;
const [WORDS_BEFORE, WORDS_SHOWN] = [12, 40];
const FORMULA = /\\\(.*?\\\)/g;
const WORD = /(?:\\\(.*?\\\)|\S)+/g; // a formula is never cut

const stemmer = new Stemmer();

// The query's words, each as a pattern for any word that starts with it or with its stem.
function patterns(query) {
  const words = splitQuery(query.toLowerCase());
  const telling = words.filter((word) => !stopwords.includes(word));
  return (telling.length ? telling : words).map(
    (word) => new RegExp(`(?<![\\p{L}\\p{N}])(${word}|${stemmer.stemWord(word)})`, "giu"),
  );
}

const occurrences = (pattern, text) => text.replace(FORMULA, " ").match(pattern)?.length ?? 0;

// Zero unless every word occurs. A word in the title counts most, and then the whole phrase.
function relevance({ title, text }, query, wanted) {
  const counts = wanted.map((word) => [occurrences(word, title), occurrences(word, text)]);
  if (counts.some(([inTitle, inText]) => !inTitle && !inText)) return 0;
  const phrase = `${title} ${text}`.toLowerCase().includes(query.toLowerCase()) ? 3 : 0;
  return counts.reduce((sum, [inTitle, n]) => sum + 4 * Boolean(inTitle) + Math.log1p(n), phrase);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The words round the first that matches, with every match marked.
function excerpt(text, wanted) {
  const words = text.match(WORD) ?? [];
  const matches = (word) => wanted.some((pattern) => occurrences(pattern, word));
  const start = Math.max(0, words.findIndex(matches) - WORDS_BEFORE);
  const shown = words
    .slice(start, start + WORDS_SHOWN)
    .flatMap((word) => [matches(word) ? element("mark", {}, word) : word, " "]);
  return [start ? "… " : "", ...shown, start + WORDS_SHOWN < words.length ? "…" : ""];
}

function listItem({ address, page, title, text }, wanted) {
  return element(
    "li",
    {},
    element("a", { href: address }, page === title ? title : `${page} › ${title}`),
    element("p", { className: "context" }, ...excerpt(text, wanted)),
  );
}

Search.query = async (query) => {
  const wanted = patterns(query);
  const found = PASSAGES.map((passage) => [passage, relevance(passage, query.trim(), wanted)])
    .filter(([, score]) => wanted.length && score)
    .sort(([, a], [, b]) => b - a);
  Search.output.append(...found.slice(0, MOST_RESULTS).map(([hit]) => listItem(hit, wanted)));
  Search.stopPulse();
  Search.title.textContent = "Search results";
  const rest = found.length > MOST_RESULTS ? ` Here are the best ${MOST_RESULTS}.` : "";
  Search.status.textContent = `Sections with all of these words: ${found.length}.${rest}`;
  if (document.readyState !== "complete") await new Promise((go) => addEventListener("load", go));
  await MathJax.startup.promise;
  await MathJax.typesetPromise([Search.output]);
};
