// Writes a gzip and a brotli form beside each file, for hosts that serve such forms.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import type { Plugin } from "vite";
import { filesIn, isRelease, outFolder } from "./folder.ts";

/** Fonts and pictures are compressed already. Whoever edits site.json would leave its forms stale. */
const COMPRESSIBLE = /\.(css|html|js|svg|txt|wasm|webmanifest)$/;
const CACHE = resolve(import.meta.dirname, "../node_modules/.cache/fogbound");

export function gzip(bytes: Buffer): Buffer {
  return gzipSync(bytes, { level: constants.Z_BEST_COMPRESSION });
}

export function brotli(bytes: Buffer): Buffer {
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  return brotliCompressSync(bytes, { params });
}

/** The engine's brotli form. Making it is slow, so the last one is kept, behind its source's hash. */
function brotliOfEngine(bytes: Buffer, announce: () => void): Buffer {
  const hash = createHash("sha256").update(bytes).digest();
  const path = join(CACHE, "engine");
  mkdirSync(CACHE, { recursive: true });
  const kept = readFileSync(path, { flag: "a+" });
  if (kept.subarray(0, hash.length).equals(hash)) return kept.subarray(hash.length);

  announce();
  const compressed = brotli(bytes);
  writeFileSync(`${path}.new`, Buffer.concat([hash, compressed]));
  renameSync(`${path}.new`, path);
  return compressed;
}

/** Compresses what the other steps have written. A trial build gets only a quick gzip. */
export function compression(): Plugin {
  return {
    name: "compression",
    apply: "build",
    writeBundle: {
      sequential: true,
      order: "post",
      handler() {
        const { config, logger } = this.environment;
        const folder = outFolder(config);
        const announce = () => logger.warn("Compressing the engine, which takes up to a minute…");
        for (const name of filesIn(folder).filter((name) => COMPRESSIBLE.test(name))) {
          const path = join(folder, name);
          const bytes = readFileSync(path);
          if (!isRelease(config)) {
            writeFileSync(`${path}.gz`, gzipSync(bytes, { level: constants.Z_BEST_SPEED }));
            continue;
          }
          const isEngine = name.endsWith(".wasm");
          writeFileSync(`${path}.gz`, gzip(bytes));
          writeFileSync(`${path}.br`, isEngine ? brotliOfEngine(bytes, announce) : brotli(bytes));
        }
      },
    },
  };
}
