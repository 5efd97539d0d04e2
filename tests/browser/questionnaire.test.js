// The questionnaire in Chromium, offline and at a phone's size, from `plan` to `--import` and back.
// TACIT names the program, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const DOMAIN = `title = "Flats </script><b>"
question = "Would you live here?"
[[criteria]]
name = "Rent"
levels = ["$1,600", "$1,200", "$1,000", "$800"]
ordered = true
[[criteria]]
name = "Rooms"
levels = ["1-2", "3-4", "5+"]
descriptions = ["", "Enough for a <family>", ""]
ordered = true
[[criteria]]
name = "Área"
levels = ['=old "town"', "suburb"]
[[criteria]]
name = "Safe"
levels = ["No", "Yes"]
ordered = true
veto = ["No"]
`;

const folder = mkdtempSync(join(tmpdir(), "tacit-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs a command that must succeed. @param {string} command */
function tacit(command) {
  const program = resolve(process.env.TACIT ?? "target/debug/tacit");
  const env = { ...process.env, XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder };
  const { status, stdout, stderr } = spawnSync(program, command.split(" "), { cwd: folder, env, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return { stdout, stderr };
}

/** How a simulated expert rates the card that is showing. @param {Page} page */
async function judge(page) {
  const card = await page.locator("main > table").innerText();
  const place = (/** @type {string[]} */ levels) => levels.findIndex((level) => card.includes(level));
  return 10 + 18 * place(["$1,600", "$1,200", "$1,000", "$800"]) + 15 * place(["1-2", "3-4", "5+"]);
}

/** @param {Page} page @param {string | number} rating */
async function give(page, rating) {
  await page.locator("#rating").fill(`${rating}`);
  await page.getByRole("button", { name: "Next" }).click();
}

/** Saves the answers, imports them, and gives the notices. @param {Page} page */
async function sendBack(page) {
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save my answers" }).click();
  await (await saving).saveAs(join(folder, "answers.csv"));
  return tacit("rate flats.toml --import answers.csv").stderr;
}

test("a remote expert rates the plan, and then a round with their slip in it", async () => {
  writeFileSync(join(folder, "flats.toml"), DOMAIN);
  tacit("plan flats.toml --questionnaire first.html");
  const phone = await browser.newContext({ viewport: { width: 360, height: 640 }, hasTouch: true, offline: true });
  const page = await phone.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()));
  const isNarrow = () => page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth);
  const shows = async (/** @type {RegExp} */ words) => assert.match(await page.locator("main").innerText(), words);

  await page.goto(pathToFileURL(join(folder, "first.html")).href);
  await shows(/Flats <\/script><b>[^]*Would you live here\?[^]*Worst: about 0[^]*\$1,600\s+\$800/);
  await page.getByLabel("Your name").fill("Zoë, MD");
  assert.ok(await isNarrow());
  await page.getByRole("button", { name: "Begin" }).click();
  for (const typo of ["1/2", "1O0", "101", ""]) {
    await give(page, typo);
    await shows(/^Case 1\n[^]*Give a number from 0 to 100\./);
  }
  let slip = { number: 0, meant: 0 };
  for (let number = 1; number <= 16; number++) {
    const meant = await judge(page);
    slip = slip.number === 0 && meant > 70 ? { number, meant } : slip;
    await give(page, slip.number === number ? 7 : meant);
    assert.ok(await isNarrow());
    if (number === 5) {
      await page.reload();
      await shows(/^Case 6\n+5 of 16 done/);
    }
  }
  await shows(/You rated 16 of the 16 cases/);
  assert.match(await sendBack(page), new RegExp(`Added 16 ratings for Zoë, MD[^]*7 for case ${slip.number} may be a slip`));

  const expert = ["rate", "flats.toml", "--expert", "Zoë,\tMD"].join(" ");
  tacit(`${expert} --questionnaire second.html`);
  await page.goto(pathToFileURL(join(folder, "second.html")).href);
  await page.getByRole("button", { name: "Begin" }).click();
  await shows(new RegExp(`^Case ${slip.number}\\n[^]*You gave this case 7\\.`));
  await page.getByText("Add a remark").click();
  await page.getByLabel("Remark").fill("=a typo");
  await give(page, slip.meant);
  await shows(/^Case 17\n/);
  await page.getByRole("button", { name: "Skip" }).click();
  while (await page.locator("#rating").count()) {
    await give(page, await judge(page));
  }
  const notices = await sendBack(page);
  assert.match(notices, /1 row changed an earlier rating; 1 row had no rating/);
  assert.doesNotMatch(notices, /slip/);
  assert.match(tacit(`${expert} --format csv`).stdout, new RegExp(`,${slip.meant},,corrected: =a typo\\n[^]*",18,`));
  assert.deepEqual(faults, []);
});
