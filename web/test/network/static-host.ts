// A plain file server, which has the page in a folder and sends no policy and nothing on caching.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const PREFIX = "/games/fog/";
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface StaticHost {
  url: string;
  /** The files that have been asked for. */
  requests: string[];
  close(): void;
}

/** Serves a folder as it is at each request. */
export async function serveStatic(folder: string): Promise<StaticHost> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.slice(PREFIX.length) || "index.html";
    const path = join(folder, name);
    requests.push(name);
    if (!pathname.startsWith(PREFIX) || !existsSync(path))
      return void response.writeHead(404).end();
    response.setHeader("content-type", TYPES[extname(name)] ?? "text/plain");
    // A private window, as each test has, does not cache the engine at its full size.
    const isCompressed = name.endsWith(".wasm");
    if (isCompressed) response.setHeader("content-encoding", "gzip");
    response.end(readFileSync(isCompressed ? `${path}.gz` : path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PREFIX}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}
