// Drives the demo page in headless Chromium. CHROMIUM names the browser, and SCREENSHOTS a folder to keep pictures in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "../demo/serve.js";

const [width, height] = [720, 405];
const errors = [];
let server, browser, page;

before(async () => {
  server = await serve(0);
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"],
  });
  page = await browser.newPage({ viewport: { width, height } });
  page.setDefaultTimeout(150000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  // A software renderer draws few frames, so each is allowed to cover more time.
  await page.goto(`http://127.0.0.1:${server.address().port}/demo/?speed=12`);
  await page.waitForSelector("#status[data-time]");
});

after(async () => {
  await browser?.close();
  server?.close();
});

async function simulate(seconds) {
  const now = Number(await page.locator("#status[data-time]").getAttribute("data-time"));
  await page.waitForFunction((end) => Number(document.querySelector("#status").dataset.time) > end, now + seconds);
}

/** Takes a screenshot, and gives the share and the mean x of the pixels of one kind below the page's header. */
async function measure(name, kind) {
  const path = process.env.SCREENSHOTS && `${process.env.SCREENSHOTS}/${name}.png`;
  const picture = await page.screenshot({ path });
  return page.evaluate(
    async ([address, kind]) => {
      const image = await createImageBitmap(await (await fetch(address)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 80, image.width, image.height - 130);
      let [count, sum] = [0, 0];
      for (let i = 0; i < data.length; i += 4) {
        const [red, green, blue] = data.subarray(i, i + 3);
        if (kind === "fish" ? red > 130 && blue > 150 : red > 225 && green < 190 && blue < 90) {
          count++;
          sum += ((i / 4) % image.width) / image.width;
        }
      }
      return { share: (4 * count) / data.length, x: sum / count };
    },
    [`data:image/png;base64,${picture.toString("base64")}`, kind],
  );
}

test("the tornado follows the pointer", async () => {
  await page.mouse.move(0.25 * width, height / 2);
  await simulate(8);
  const left = await measure("tornado-left", "fish");
  await page.mouse.move(0.75 * width, height / 2);
  await simulate(13);
  const right = await measure("tornado-right", "fish");
  assert.ok(left.share > 0.005 && left.x < 0.4 && right.x > 0.6, JSON.stringify({ left, right }));
});

test("a click sets the field alight", async () => {
  await page.click("text=Field");
  await simulate(0.5);
  assert.ok((await measure("field", "flame")).share < 0.0005);
  await page.mouse.click(0.35 * width, 0.62 * height);
  await simulate(10);
  const flames = await measure("field-burning", "flame");
  assert.ok(flames.share > 0.002, JSON.stringify(flames));
  assert.deepEqual(errors, []);
});
