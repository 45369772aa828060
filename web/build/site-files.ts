// Adds the files that describe the site: its relays and chains, its manifest and its licences.

import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import { isRelease } from "./folder.ts";
import { notices } from "./notices.ts";

const SHIPPED_RELAYS = new URL("../../client/src/cli/relays.txt", import.meta.url);
const MANIFEST_FILE = "manifest.webmanifest";

const MANIFEST = {
  name: "Fogbound",
  description: "Games of hidden information, in which nobody can peek and nobody can cheat",
  start_url: "./",
  scope: "./",
  display: "standalone",
  background_color: "#0e151b",
  theme_color: "#0b4f5a",
  icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
};

/** The chains on which the shipped page offers stakes. */
const SHIPPED_CHAINS = [
  {
    id: 84532,
    nodes: ["https://sepolia.base.org"],
    faucet: "https://www.alchemy.com/faucets/base-sepolia",
  },
  {
    id: 11155111,
    nodes: ["https://ethereum-sepolia-rpc.publicnode.com"],
    faucet: "https://cloud.google.com/application/web3/faucet/ethereum/sepolia",
  },
];

/** The relays that `fog host` names by default. */
function shippedRelays(): string[] {
  return readFileSync(SHIPPED_RELAYS, "utf8").replace(/#.*/g, "").trim().split(/\s+/);
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Writes site.json, the manifest and licenses.txt. A trial build names no public relay or node. */
export function siteFiles(): Plugin {
  return {
    name: "site-files",
    apply: "build",
    transformIndexHtml: () => [
      { tag: "link", attrs: { rel: "manifest", href: MANIFEST_FILE }, injectTo: "head" },
    ],
    generateBundle() {
      const isForRelease = isRelease(this.environment.config);
      const files = {
        "site.json": json({
          format: 1,
          relays: isForRelease ? shippedRelays() : ["/"],
          chains: isForRelease ? SHIPPED_CHAINS : [],
        }),
        [MANIFEST_FILE]: json(MANIFEST),
        ...(isForRelease && { "licenses.txt": notices() }),
      };
      for (const [fileName, source] of Object.entries(files)) {
        this.emitFile({ type: "asset", fileName, source });
      }
    },
  };
}
