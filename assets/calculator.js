// The calculator: it runs a model's graph on the form's values, and says what moved the answer.
"use strict";

/** @typedef {{rows: number, width: number, data: Float64Array}} Matrix */
/** @typedef {{end: number | null, holdsEnd: boolean, start: number, from: number, to: number}} Stretch */
/** @typedef {{range: [number, number], stretches: Stretch[]}} Ladder Where numbers lie among levels that are quantities. */
/** @typedef {{name: string, typical: number | null, levels?: string[], range?: [number, number], ladder?: Ladder | null}} Input */
/**
 * One target. `outputs` has the name and the value's place in the graph for each of its outputs.
 * @typedef {object} Answer
 * @property {string} name
 * @property {"event" | "class" | "number"} kind
 * @property {[string, number][]} outputs
 * @property {[number, number] | null} ends
 * @property {string} range What the two ends mean.
 * @property {number | null} threshold
 */

(() => {
  /** @type {{inputs: Input[], ops: any[][], columns: [string, number][], answers: Answer[]}} */
  const model = JSON.parse(document.getElementById("model")?.textContent ?? "");
  /** The reasons that are listed by name. */
  const LISTED = 8;
  /** About so many cases are run to share out the answer among the inputs. */
  const CASES = 400;

  /** @type {Record<string, (x: number) => number>} */
  const UNARY = {
    Exp: Math.exp,
    Sqrt: Math.sqrt,
    Floor: Math.floor,
    Sigmoid: (x) => 1 / (1 + Math.exp(-x)),
    IsGap: (x) => Number(Number.isNaN(x)),
    ZeroGap: (x) => (Number.isNaN(x) ? 0 : x),
  };
  /** @type {Record<string, (a: number, b: number) => number>} */
  const BINARY = {
    Add: (a, b) => a + b,
    Sub: (a, b) => a - b,
    Mul: (a, b) => a * b,
    Div: (a, b) => a / b,
    Min: Math.min,
    Max: Math.max,
    Less: (a, b) => Number(a < b),
  };

  /** @type {(rows: number, width: number, cell: (row: number, column: number) => number) => Matrix} */
  function matrix(rows, width, cell) {
    const data = new Float64Array(rows * width);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < width; column++) data[row * width + column] = cell(row, column);
    }
    return { rows, width, data };
  }

  /**
   * A cell, with a lone row or column standing for all.
   * @type {(x: Matrix, row: number, column: number) => number}
   */
  const at = (x, row, column) => x.data[(x.rows > 1 ? row : 0) * x.width + (x.width > 1 ? column : 0)];

  /** @type {(x: Matrix, rows: ArrayLike<number>) => Matrix} */
  const select = (x, rows) => matrix(rows.length, x.width, (row, column) => at(x, rows[row], column));

  /** @type {(a: Matrix, b: Matrix) => Matrix} */
  function product(a, b) {
    const data = new Float64Array(a.rows * b.width);
    a.data.forEach((factor, place) => {
      const [from, to] = [(place % a.width) * b.width, Math.floor(place / a.width) * b.width];
      for (let column = 0; factor !== 0 && column < b.width; column++) data[to + column] += factor * b.data[from + column];
    });
    return { rows: a.rows, width: b.width, data };
  }

  /** @type {(width: number, values: string | number[]) => Matrix} */
  function constant(width, values) {
    const floats = (/** @type {string} */ text) => new Float32Array(Uint8Array.from(atob(text), (it) => it.charCodeAt(0)).buffer);
    const data = Float64Array.from(typeof values === "string" ? floats(values) : values);
    return { rows: data.length / width, width, data };
  }

  const constants = model.ops.map(([kind, width, values]) => (kind === "Constant" ? constant(width, values) : null));

  /**
   * The value of every operation, for cases of numbers and level indexes.
   * @type {(cases: number[][]) => Matrix[]}
   */
  function run(cases) {
    /** @type {Matrix[]} */
    const values = [];
    /** @type {Record<string, (...args: any[]) => Matrix>} */
    const operations = {
      Input: (input) => matrix(cases.length, 1, (row) => cases[row][input]),
      Unary: (name, x) => {
        let total = 0;
        return { ...values[x], data: values[x].data.map(UNARY[name] ?? ((it) => (total += it))) };
      },
      Binary: (name, one, other) => {
        const [a, b, combine] = [values[one], values[other], BINARY[name]];
        return matrix(Math.max(a.rows, b.rows), Math.max(a.width, b.width), (row, column) => combine(at(a, row, column), at(b, row, column)));
      },
      Reduce: (name, x) => {
        const { rows, width, data } = values[x];
        return matrix(rows, 1, (row) => data.subarray(row * width, (row + 1) * width).reduce((a, b) => BINARY[name](a, b)));
      },
      MatMul: (a, b) => product(values[a], values[b]),
      Gather: (x, rows) => select(values[x], values[rows].data),
      Compress: (x, kept) => select(values[x], [...values[kept].data.keys()].filter((row) => values[kept].data[row] !== 0)),
      Slice: (x, start, end) => matrix(values[x].rows, end - start, (row, column) => at(values[x], row, start + column)),
      Concat: (/** @type {number[]} */ parts) => {
        const columns = parts.flatMap((x) => Array.from({ length: values[x].width }, (_, column) => [x, column]));
        return matrix(values[parts[0]].rows, columns.length, (row, it) => at(values[columns[it][0]], row, columns[it][1]));
      },
      Reshape: (x, width) => ({ rows: values[x].data.length / width, width, data: values[x].data }),
    };
    model.ops.forEach(([kind, ...args], place) => values.push(constants[place] ?? operations[kind](...args)));
    return values;
  }

  /**
   * The same for cases that may lie between levels. Each is a mixture of the corners of its simplex.
   * @type {(cases: number[][]) => Matrix[]}
   */
  function interpolate(cases) {
    /** @type {{row: number, share: number, corner: number[]}[]} */
    const parts = [];
    cases.forEach((own, row) => {
      const between = [...own.keys()].filter((input) => model.inputs[input].levels && own[input] % 1 > 0);
      const corner = own.map((value, input) => (between.includes(input) ? Math.floor(value) : value));
      let left = 1;
      for (const input of between.sort((a, b) => (own[b] % 1) - (own[a] % 1))) {
        parts.push({ row, share: left - (own[input] % 1), corner: [...corner] });
        [corner[input], left] = [corner[input] + 1, own[input] % 1];
      }
      parts.push({ row, share: left, corner });
    });
    const values = run(parts.map((part) => part.corner));
    for (const [, id] of parts.length > cases.length ? model.columns : []) {
      const mixed = matrix(cases.length, 1, () => 0);
      parts.forEach(({ row, share }, part) => (mixed.data[row] += share * values[id].data[part]));
      values[id] = mixed;
    }
    return values;
  }

  /**
   * Walks from the typical case to this one, an input at a time, in several orders and their reverses.
   * The mean change that each input makes is its Shapley value, and those add up to the whole change.
   * @type {(own: number[]) => {cases: number[][], moved: number[]}}
   */
  function walks(own) {
    const typical = model.inputs.map((input) => input.typical ?? NaN);
    const order = [...own.keys()].filter((input) => !Object.is(own[input], typical[input]));
    const [cases, moved] = [[own, typical], [-1, -1]];
    let seed = 1;
    for (let walk = 0; order.length > 0 && (walk % 2 === 1 || (cases.length < CASES && walk < 24)); walk++) {
      for (let end = order.length - 1; walk % 2 === 0 && end > 0; end--) {
        seed = (seed * 48271) % 2147483647;
        [order[end], order[seed % (end + 1)]] = [order[seed % (end + 1)], order[end]];
      }
      const step = [...typical];
      cases.push(typical);
      moved.push(-1);
      for (const input of order.reverse()) {
        step[input] = own[input];
        cases.push([...step]);
        moved.push(input);
      }
    }
    return { cases, moved };
  }

  /** @type {(tag: string, kind: string, ...children: (Node | string)[]) => HTMLElement} */
  function element(tag, kind, ...children) {
    const made = Object.assign(document.createElement(tag), kind ? { className: kind } : {});
    made.append(...children);
    return made;
  }

  /** @type {(value: number, size?: number) => string} */
  function amount(value, size = value) {
    const decimals = size === 0 ? 0 : Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(Math.abs(size)))));
    return (Math.abs(value) < 0.5 / 10 ** decimals ? 0 : value).toLocaleString("en", { maximumFractionDigits: decimals });
  }

  /** @type {(chance: number) => string} */
  const percent = (chance) => (chance < 0.0005 ? "under 0.1%" : chance > 0.9995 ? "over 99.9%" : `${(100 * chance).toFixed(1)}%`);

  /** @type {(answer: Answer, values: Matrix[], moved: number[], texts: string[]) => HTMLElement} */
  function card(answer, values, moved, texts) {
    const first = (/** @type {number} */ id) => values[id].data[0];
    const outputs = [...answer.outputs].sort((a, b) => first(b[1]) - first(a[1]));
    const [name, id] = outputs[0];
    const [value, usual] = values[id].data;
    const isChance = answer.kind !== "number";
    const size = Math.max(Math.abs(value), Math.abs(usual));
    const show = (/** @type {number} */ it) => (isChance ? percent(it) : amount(it, size));
    const parts = [element("h2", "", answer.name), element("p", "answer", answer.kind === "class" ? name : show(value))];
    if (answer.kind === "class") {
      parts.push(element("p", "", outputs.slice(0, 5).map(([label, it]) => `${label} ${percent(first(it))}`).join(", ")));
    }
    if (answer.ends) parts.push(element("p", "", `${answer.range} ${answer.ends.map((end) => show(first(end))).join(" to ")}`));
    if (answer.threshold !== null) {
      const verdict = value >= answer.threshold ? "at or above" : "below";
      parts.push(element("p", "", `That is ${verdict} the model's threshold for a yes, ${percent(answer.threshold)}.`));
    }

    const shares = texts.map(() => 0);
    const count = moved.filter((input) => input < 0).length - 2;
    moved.forEach((input, row) => input >= 0 && (shares[input] += (values[id].data[row] - values[id].data[row - 1]) / count));
    const reasons = [...shares.keys()].filter((input) => Math.abs(shares[input]) >= (isChance ? 0.0005 : size / 1000));
    reasons.sort((a, b) => Math.abs(shares[b]) - Math.abs(shares[a]));
    /** @type {[string, number][]} */
    const rows = reasons.slice(0, LISTED).map((input) => [`${model.inputs[input].name}: ${texts[input] || "blank"}`, shares[input]]);
    if (reasons.length > LISTED) rows.push(["the other inputs", value - usual - rows.reduce((sum, row) => sum + row[1], 0)]);
    const widest = Math.max(...rows.map((row) => Math.abs(row[1])));
    const table = element("table", "", ...rows.map(([label, share]) => {
      const bar = element("div", share < 0 ? "down" : "");
      bar.style.width = `${(100 * Math.abs(share)) / widest}%`;
      const change = isChance ? `${(100 * Math.abs(share)).toFixed(1)} points` : amount(Math.abs(share), size);
      return element("tr", "", element("td", "", label), element("td", "number", (share < 0 ? "−" : "+") + change), element("td", "bar", bar));
    }));
    const typical = `A typical case gets ${show(usual)}${answer.kind === "class" ? ` for ${name}` : ""}.`;
    return element("article", "", ...parts, element("h3", "", "What moved it"), element("p", "note", typical), table);
  }

  /**
   * A field's value, or null if it cannot be read, and what to warn of.
   * @type {(input: Input, text: string) => [number | null, string]}
   */
  function read({ levels, range }, text) {
    if (text === "") return [NaN, ""];
    if (!range) return [levels?.indexOf(text) ?? NaN, ""];
    // A comma before exactly three digits could be either mark. The trained range may tell which.
    const fits = (/** @type {string} */ mark) => Number(text.replace(",", mark)) >= range[0] && Number(text.replace(",", mark)) <= range[1];
    const isInDoubt = /^[-+−]?[1-9]\d{0,2},\d{3}$/.test(text);
    if (isInDoubt && fits("") === fits(".")) return [null, `Type ${text.replace(",", "")} or ${text.replace(",", ".")}.`];
    const grouped = isInDoubt ? fits("") : /^[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
    const plain = (grouped ? text.replaceAll(",", "") : text.replace(",", ".")).replace("−", "-").replace(/\s/g, "");
    const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
    if (!Number.isFinite(value)) return [null, "Type a number, such as 1250.5."];
    const outside = `The model learned from ${range.map((end) => amount(end)).join(" to ")}. Outside that, do not trust its answer.`;
    return [value, value < range[0] || value > range[1] ? outside : ""];
  }

  /**
   * The same for a number that was typed in place of a level: its place among the levels.
   * @type {(ladder: Ladder, text: string) => [number | null, string]}
   */
  function locate({ range, stretches }, text) {
    const [value, warning] = read({ name: "", typical: null, range }, text);
    if (value === null) return [value, warning];
    const { end, start, from, to } = stretches.filter((it) => it.end === null || value < it.end || (it.holdsEnd && value === it.end))[0];
    const share = end === null || from === to ? 0 : (value - start) / (end - start);
    const place = Math.abs(to - from) === 1 ? from + share * (to - from) : share < 0.5 ? from : to;
    return [place, warning && "That is beyond the levels, and is taken as the outermost."];
  }

  /** @type {(event?: Event) => void} */
  function update(event) {
    // A level and a number take each other's place.
    const changed = event?.target instanceof HTMLElement ? event.target : null;
    for (const other of changed && "value" in changed && changed.value ? changed.closest(".field")?.querySelectorAll("input, select") ?? [] : []) {
      if (other !== changed) Object.assign(other, { value: "" });
    }
    const number = (/** @type {number} */ input) => /** @type {HTMLInputElement | null} */ (document.getElementById(`number-${input}`))?.value.trim();
    const field = (/** @type {number} */ input) => /** @type {HTMLInputElement} */ (document.getElementById(`input-${input}`));
    const texts = model.inputs.map((input, place) => (input.range ? field(place).value.trim() : number(place) || field(place).value));
    const readings = model.inputs.map((input, place) => (input.ladder && number(place) ? locate(input.ladder, texts[place]) : read(input, texts[place])));
    readings.forEach(([, warning], place) => document.getElementById(`warning-${place}`)?.replaceChildren(warning));
    const named = (/** @type {(place: number) => boolean} */ holds) =>
      model.inputs.filter((_, place) => holds(place)).map((input) => input.name).join(", ");
    const [unread, blank] = [named((it) => readings[it][0] === null), named((it) => texts[it] === "")];
    const [result, brief] = ["result", "brief"].map((id) => document.getElementById(id));
    brief?.replaceChildren();
    if (unread || texts.every((text) => text === "")) {
      result?.replaceChildren(element("article", "", unread ? `Correct ${unread} to see the answer.` : "Fill in the case to see the answer."));
      return;
    }
    const { cases, moved } = walks(readings.map(([value]) => value ?? NaN));
    const values = interpolate(cases);
    const outside = named((it) => readings[it][1] !== "");
    const figures = model.columns.map(([name, id]) => {
      const output = Object.assign(document.createElement("output"), { name, value: String(Number(values[id].data[0].toPrecision(7))) });
      return element("tr", "", element("td", "", name), element("td", "number", output));
    });
    result?.replaceChildren(
      element("p", "warning", outside && `Outside what the model learned from: ${outside}.`),
      element("p", "warning", blank && `Left blank, and taken as unknown: ${blank}.`),
      ...model.answers.map((answer) => card(answer, values, moved, texts)),
      element("details", "", element("summary", "", "The exact figures"), element("table", "", ...figures)),
    );
    brief?.replaceChildren([...document.querySelectorAll(".answer")].map((it) => it.textContent).join(" · ") + (outside || blank ? " (see the notes)" : ""));
  }

  for (const name of ["input", "change"]) document.addEventListener(name, update);
  document.addEventListener("submit", (event) => event.preventDefault());
  // A form is cleared only after its reset event.
  document.addEventListener("reset", () => setTimeout(update));
  update();
})();
