// How much a visitor downloads.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotli, gzip } from "../build/compression.ts";
import { filesIn } from "../build/folder.ts";
import { SITE_FOLDER } from "../test/support/site.ts";
import { bench, report } from "./fixtures.ts";
import { shown } from "./stopwatch.ts";

/** The bytes of a file as the build has compressed it, or as it would. */
function compressedSize(file: string, ending: string, compress: (bytes: Buffer) => Buffer): number {
  const path = join(SITE_FOLDER, file);
  if (existsSync(path + ending)) return readFileSync(path + ending).length;
  const bytes = readFileSync(path);
  return Math.min(bytes.length, compress(bytes).length);
}

function reportSizes(name: string, files: string[]): void {
  for (const [method, ending, compress] of [
    ["gzip", ".gz", gzip],
    ["brotli", ".br", brotli],
  ] as const) {
    const total = files.reduce((sum, file) => sum + compressedSize(file, ending, compress), 0);
    report(`${name}, with ${method}`, [total / 1000], "kB");
  }
}

/** The files that were asked for before the first paint, and all fonts, which that paint may not wait for. */
async function filesOfFirstScreen(): Promise<string[]> {
  await document.fonts.ready;
  const paint = await new Promise<number>((resolve) => {
    new PerformanceObserver((paints) => {
      const [contentful] = paints.getEntriesByName("first-contentful-paint");
      if (contentful) resolve(contentful.startTime);
    }).observe({ type: "paint", buffered: true });
  });
  const all = performance.getEntriesByType("resource");
  const early = all.filter(({ name, startTime }) => startTime < paint || name.endsWith(".woff2"));
  return early.map(({ name }) => new URL(name).pathname.slice(1));
}

bench("sizes", async ({ visit }) => {
  const first = await visit(async (page) => {
    await page.goto("./");
    await shown(page, ".game-card");
    return page.evaluate(filesOfFirstScreen);
  });
  reportSizes(
    "All files",
    filesIn(SITE_FOLDER).filter((file) => !/\.(br|gz)$/.test(file)),
  );
  reportSizes("Before the first screen", [...new Set(["index.html", ...first])]);
});
