// How the page is bundled into static files.

import { defineConfig } from "vite";
import { compression } from "./build/compression.ts";
import { offline } from "./build/offline.ts";
import { policy } from "./build/policy.ts";
import { siteFiles } from "./build/site-files.ts";

export default defineConfig({
  // Relative addresses let the files lie on any host, in any folder.
  base: "./",
  plugins: [policy(), siteFiles(), offline(), compression()],
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  worker: { format: "es" },
  build: {
    target: "es2022",
    // The content security policy refuses data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // Compressing the engine is known to be slow, and says so itself.
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
