// Puts the content security policy into index.html, for hosts that send no headers of their own.

import { readFileSync } from "node:fs";
import type { HtmlTagDescriptor, Plugin } from "vite";

/** `fog relay --site` sends this file as a header. */
const POLICY_FILE = new URL("../../client/relay/src/site/policy.txt", import.meta.url);

function tags(): HtmlTagDescriptor[] {
  const content = readFileSync(POLICY_FILE, "utf8").trim().replace(/\s+/g, " ");
  return [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content } },
    { tag: "meta", attrs: { name: "referrer", content: "no-referrer" } },
    { tag: "script", attrs: { type: "module", src: "/src/offline/trusted-scripts.ts" } },
  ];
}

/** Adds the tags ahead of all that the page loads. Vite's development server goes without them. */
export function policy(): Plugin {
  return { name: "policy", apply: "build", transformIndexHtml: { order: "pre", handler: tags } };
}
