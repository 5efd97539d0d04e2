// A remote expert's questionnaire: the instructions, one card at a time, and a sheet to send back.

/**
 * @typedef {{name: string, levels: string[], descriptions: string[], cells: string[]}} Criterion
 * @typedef {{number: number, levels: number[], note: string}} Card A note means that it was rated before.
 * @typedef {object} Questionnaire
 * @property {string} key
 * @property {string} title
 * @property {string} question
 * @property {string} expert Empty, unless the page is for one person.
 * @property {{low: number, high: number}} scale
 * @property {Criterion[]} criteria
 * @property {(number | null)[][]} anchors The worst case and the best; null where no level is better.
 * @property {string} vetoes
 * @property {string[]} columns
 * @property {Card[]} cards
 * @typedef {{rating: string, remark: string}} Answer
 * @typedef {{name: string, page: number, answers: Answer[]}} Progress Page 0 is the instructions.
 */

/** A scale with at most so many whole steps gets a button for each. */
const MAX_BUTTONS = 10;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Questionnaire} */
const data = JSON.parse(main.dataset.questionnaire ?? "");
const { low, high } = data.scale;
let isKept = true;
const progress = restore();

/** @returns {Progress} */
function blank() {
  return { name: data.expert, page: 0, answers: data.cards.map(() => ({ rating: "", remark: "" })) };
}

/** @returns {Progress} */
function restore() {
  try {
    return JSON.parse(localStorage.getItem(data.key) ?? "null") ?? blank();
  } catch {
    return blank();
  }
}

function keep() {
  try {
    localStorage.setItem(data.key, JSON.stringify(progress));
  } catch {
    isKept = false;
  }
}

/**
 * An element. Strings become text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} onclick */
function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

/** @param {(Node | string)[]} children */
function row(...children) {
  return element("div", { className: "row" }, ...children);
}

/** The rating that was typed, or null if it is no number on the scale. @param {string} text */
function parse(text) {
  const plain = text.trim().replace(/,(\d\d?)$/, ".$1").replace("−", "-");
  return /^-?(\d+\.?\d*|\.\d+)$/.test(plain) && +plain >= low && +plain <= high ? +plain : null;
}

/** @param {number} page */
function turnTo(page) {
  progress.page = page;
  keep();
  const parts = page === 0 ? instructions() : page > data.cards.length ? ending() : card(page - 1);
  main.replaceChildren(...parts);
  window.scrollTo(0, 0);
  // On a phone, a focused field would put the keyboard over the card.
  const field = matchMedia("(pointer: fine)").matches ? main.querySelector("input") : null;
  (field ?? main.querySelector("h1"))?.focus({ preventScroll: true });
}

/** @param {string} words */
function heading(words) {
  return element("h1", { tabIndex: -1 }, words);
}

function anchors() {
  const names = ["", `Worst: about ${low}`, `Best: about ${high}`].map((it) => element("th", {}, it));
  const rows = data.criteria.map(({ name, levels }, at) => {
    const ends = data.anchors.map((anchor) => levels[anchor[at] ?? -1] ?? "your call");
    return element("tr", {}, element("th", {}, name), ...ends.map((it) => element("td", {}, it)));
  });
  const head = element("thead", {}, element("tr", {}, ...names));
  return element("table", { className: "anchors" }, head, element("tbody", {}, ...rows));
}

function instructions() {
  const name = element("input", { id: "name", value: progress.name, required: true, maxLength: 60 });
  Object.assign(name, { readOnly: data.expert !== "", pattern: ".*\\S.*", autocomplete: "name" });
  const begin = element("button", { className: "main" }, "Begin");
  const form = element("form", {}, element("label", { htmlFor: "name" }, "Your name"), name, row(begin));
  form.onsubmit = (event) => {
    event.preventDefault();
    progress.name = name.value.trim();
    turnTo(1);
  };
  const keeping = isKept
    ? "Your answers stay in this browser, so you can stop and come back."
    : "This browser cannot keep your answers, so finish before you close the page.";
  return [
    heading(data.title),
    element("p", {}, `You will see ${data.cards.length} made-up cases, one at a time. For each we ask:`),
    element("p", { className: "note" }, `${data.question} Give a number from ${low} to ${high}.`),
    element("p", {}, `Judge each case as a whole; there are no right answers. ${data.vetoes}`),
    element("h2", {}, "The two ends of the scale"),
    anchors(),
    element("p", {}, `${keeping} At the end you save a small file, and send it back.`),
    form,
  ];
}

/** @param {number} index */
function card(index) {
  const { number, levels, note } = data.cards[index];
  const answer = progress.answers[index];
  const rows = data.criteria.map((criterion, at) => {
    const meaning = element("small", {}, criterion.descriptions[levels[at]]);
    const level = element("td", {}, criterion.levels[levels[at]], meaning);
    return element("tr", {}, element("th", {}, criterion.name), level);
  });
  const rating = element("input", { id: "rating", value: answer.rating, autocomplete: "off" });
  // A phone's number pad may have no minus sign.
  rating.inputMode = low < 0 ? "text" : "decimal";
  const remark = element("input", { id: "remark", value: answer.remark, ariaLabel: "Remark" });
  const problem = element("p", { className: "problem", role: "alert" });
  const hasButtons = Number.isInteger(low) && Number.isInteger(high) && high - low <= MAX_BUTTONS && high - low > 1;
  const steps = Array.from({ length: hasButtons ? high - low + 1 : 0 }, (_, step) =>
    button(`${low + step}`, () => {
      rating.value = `${low + step}`;
      record();
    }),
  );
  const record = () => {
    Object.assign(answer, { rating: rating.value, remark: remark.value });
    steps.forEach((it) => (it.ariaPressed = `${it.textContent === rating.value}`));
    problem.textContent = "";
    keep();
  };
  const skip = () => {
    rating.value = "";
    record();
    turnTo(index + 2);
  };
  const next = element("button", { className: "main" }, "Next");
  const form = element(
    "form",
    { oninput: record },
    element("label", { htmlFor: "rating" }, `${data.question} From ${low} to ${high}:`),
    row(...steps),
    rating,
    problem,
    row(button("Back", () => turnTo(index)), button("Skip", skip), next),
    element("details", { open: answer.remark !== "" }, element("summary", {}, "Add a remark"), remark),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (parse(rating.value) === null) {
      problem.textContent = `Give a number from ${low} to ${high}.`;
    } else {
      turnTo(index + 2);
    }
  };
  record();
  const again = `${note} Give the same rating to keep it, or another to change it.`;
  return [
    heading(`Case ${number}`),
    element("progress", { max: data.cards.length, value: index }),
    element("small", {}, `${index} of ${data.cards.length} done`),
    ...(note ? [element("p", { className: "note" }, again)] : []),
    element("table", {}, element("tbody", {}, ...rows)),
    form,
    element("details", {}, element("summary", {}, "The two ends of the scale"), anchors()),
  ];
}

function sheet() {
  /** Typed words, which no spreadsheet may take for a formula. @param {string} words */
  const inert = (words) => words.trim().replace(/^(?=[=+\-@])/, "'");
  const rows = data.cards.map(({ number, levels, note }, index) => {
    const { rating, remark } = progress.answers[index];
    const cells = data.criteria.map((criterion, at) => criterion.cells[levels[at]]);
    return [inert(progress.name), `${number}`, ...cells, `${parse(rating) ?? ""}`, inert(remark), note ? "yes" : ""];
  });
  const line = (/** @type {string[]} */ cells) => cells.map((it) => `"${it.replaceAll('"', '""')}"`).join(",");
  return [data.columns, ...rows].map(line).join("\r\n") + "\r\n";
}

function save() {
  const [first] = data.cards.filter((it) => !it.note).concat(data.cards);
  const name = `${progress.name}-from-case-${first?.number}`.replace(/[^\p{L}\p{N}-]+/gu, "_");
  // The byte order mark tells a spreadsheet that the file is UTF-8.
  const href = URL.createObjectURL(new Blob(["\uFEFF", sheet()], { type: "text/csv" }));
  element("a", { href, download: `ratings-${name}.csv` }).click();
}

function ending() {
  const ratings = progress.answers.map((answer) => parse(answer.rating));
  const count = ratings.filter((rating) => rating !== null).length;
  const jumps = data.cards.map(({ number }, at) => button(`Case ${number}: ${ratings[at] ?? "none"}`, () => turnTo(at + 1)));
  const text = element("textarea", { value: sheet(), readOnly: true, rows: 6, cols: 30, ariaLabel: "Your answers" });
  const restart = () => {
    if (confirm("Erase these answers from this browser?")) {
      Object.assign(progress, blank());
      turnTo(0);
    }
  };
  return [
    heading("Thank you"),
    element("p", {}, `You rated ${count} of the ${data.cards.length} cases. Nothing has been sent yet.`),
    element("p", { className: "note" }, "Save your answers, and send that file to whoever sent you this page."),
    row(button("Back", () => turnTo(data.cards.length)), button("Save my answers", save, "main")),
    element("details", {}, element("summary", {}, "If no file appears, send this text"), text),
    element("h2", {}, "Change a rating"),
    row(...jumps),
    row(button("Erase, for another person", restart)),
  ];
}

turnTo(progress.page);
