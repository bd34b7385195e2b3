// Drives the player in Chromium. It needs `ringleader` and `chromium` on the path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "player-"));
const shell = (command) => execFileSync("sh", ["-c", command], { cwd: folder, encoding: "utf8", stdio: "pipe" });
const browser = await chromium.launch({ executablePath: shell("command -v chromium").trim() });
after(() => browser.close());

let pages = 0;

/** Plays what `command` writes. The test fails if the page has an error or asks for anything. */
async function open(context, command, viewport = { width: 1280, height: 720 }) {
  const file = join(folder, `${++pages}.html`);
  const printed = shell(`${command} --diagram ${file} --json`);
  const page = await browser.newPage({ viewport });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`file://${file}`) || faults.push(request.url()));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(`file://${file}`);
  return { page, row: JSON.parse(printed) };
}

const stepOf = async (page) => Number(await page.inputValue("#slider"));
const RING = "ringleader sim --algorithm chang-roberts --n 8 --uids descending";

test("the keys step, play and change the speed, and the address remembers the step", async (context) => {
  const { page } = await open(context, RING);
  for (let press = 0; press < 10; press++) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.textContent("#caption"), /node 1 \(uid 7\) receives token 8 from node 0; sends token 8/);
  assert.equal(await page.locator(".message").count(), 8);
  await page.reload();
  assert.deepEqual([await stepOf(page), new URL(page.url()).hash], [9, "#step=9"]);

  for (let press = 0; press < 5; press++) await page.keyboard.press("+");
  await page.keyboard.press(" ");
  await page.waitForFunction(() => location.hash === "#step=52");
  assert.match(await page.textContent("#count"), /^36 election messages.*exactly n\(n\+1\)\/2 = 36/);
  assert.deepEqual([await page.locator(".leader").count(), await page.locator(".follower").count()], [1, 7]);
});

test("a click on any view moves the others", async (context) => {
  const { page } = await open(context, RING);
  await page.locator(".node .disc").nth(3).click({ force: true });
  assert.equal(await stepOf(page), 4);
  for (const view of ["#tally", "#timeline"]) {
    await page.keyboard.press("Home");
    await page.click(view);
    assert.ok((await stepOf(page)) > 8, view);
    assert.equal(await page.locator(".acting").count(), 1);
  }
});

test("every kind of run plays to its end, with the count of its row", async (context) => {
  const counterexample = JSON.parse(shell("ringleader explore --algorithm franklin --n 4 --order any --beyond-assumptions --json"));
  for (const command of [
    "ringleader sim --algorithm floodmax --topology grid --n 9",
    "ringleader sim --algorithm floodmax-opt --topology 'gnp(0.3)' --n 12 --delay 'uniform(1,9)'",
    "ringleader sim --algorithm echo-extinction --topology binary-tree --n 15 --loss 0.05 --beyond-assumptions",
    "ringleader sim --algorithm chang-roberts --n 6 --crash 'leader(1)'",
    "ringleader sim --algorithm le-lann --n 1",
    counterexample.command,
  ]) {
    const { page, row } = await open(context, command);
    await page.keyboard.press("End");
    assert.ok((await page.textContent("#count")).startsWith(`${row.election_messages} election`), command);
  }
});

test("Raft shows its terms, timers and cut links", async (context) => {
  const faults = "--faults '600: partition(leader); 1500: crash(follower1)' --duration 1600";
  const { page, row } = await open(context, `ringleader sim --algorithm raft --n 5 ${faults} --no-heartbeats`);
  await page.keyboard.press("End");
  assert.deepEqual([await page.locator(".cut").count(), await page.locator(".node.down").count()], [4, 1]);
  assert.match(await page.textContent("#nodes"), new RegExp(`follower, term ${row.terms}`));
  assert.ok((await page.locator(".timer:not([stroke-dasharray='0 1'])").count()) >= 3);
});

test("no message's label covers the words beside a node", async (context) => {
  for (const election of ["hirschberg-sinclair -n 8", "bully -n 5"]) {
    const { page } = await open(context, `ringleader sim ${election}`);
    await page.emulateMedia({ reducedMotion: "reduce" });
    for (let step = 1; step <= 30; step++) {
      await page.keyboard.press("ArrowRight");
      const covered = await page.evaluate(() => {
        const texts = (selector) => [...document.querySelectorAll(selector)].filter((text) => text.textContent);
        const meet = (one, other) => {
          const [a, b] = [one, other].map((text) => text.getBoundingClientRect());
          return a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 0.7 * a.height;
        };
        const isCovered = (words) => texts("#messages text").some((label) => meet(label, words));
        return texts("#nodes text.halo").filter(isCovered).map((words) => words.textContent);
      });
      assert.deepEqual(covered, [], `${election}, step ${step}`);
    }
  }
});

test("Hirschberg and Sinclair's phases count from 0, as its rules do", async (context) => {
  const { page } = await open(context, "ringleader sim hirschberg-sinclair -n 8");
  await page.keyboard.press("ArrowRight");
  assert.match(await page.textContent("#nodes"), /phase 0, 0 back/);
});

test("names from a file stay text", async (context) => {
  const name = "</script><img src=x onerror=alert(1)>";
  const nodes = [name, "b", "c"].map((label, id) => ({ id, label, x: id, y: id % 2 }));
  writeFileSync(join(folder, "net.json"), JSON.stringify({ nodes, links: [0, 1].map((source) => ({ source, target: 2 })) }));
  const { page } = await open(context, "ringleader sim --algorithm echo-extinction --topology 'file(net.json)'");
  await page.keyboard.press("ArrowRight");
  assert.ok((await page.textContent("#caption")).includes(name));
  assert.equal(await page.locator("img").count(), 0);
});

test("it fits a phone", async (context) => {
  const { page } = await open(context, RING, { width: 390, height: 760 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.click("#forward");
  assert.equal(await stepOf(page), 1);
});

test("a large run draws a bounded number of shapes, and a larger one offers a window", async (context) => {
  const large = "ringleader sim --algorithm floodmax --topology torus --n 64 --diameter-bound";
  const { page } = await open(context, `${large} 62`);
  assert.ok(Number(await page.getAttribute("#slider", "max")) > 19_000);
  await page.keyboard.press("PageDown");
  assert.ok((await page.locator("svg *").count()) < 6000);

  const refusal = shell(`${large} 200 --diagram no.html 2>&1 || true`);
  assert.throws(() => readFileSync(join(folder, "no.html")));
  await open(context, `${large} 200 ${refusal.split("such as")[1].trim()}`);
});
