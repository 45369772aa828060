// Serves the built page and a relay on a free port of loopback.

import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { extname, join, resolve } from "node:path";
import { Fog } from "./fog.ts";

/** The folder with the built page. */
export const SITE_FOLDER = resolve(process.env.SITE ?? join(import.meta.dirname, "../../dist"));

/** A page that is being served. */
export interface Site {
  /** The page's address, which ends in a slash. */
  url: string;
  /** The address of the relay on the same port. */
  relay: string;
  stop(): Promise<void>;
}

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".json": "application/json",
  ".png": "image/png",
};

/** Starts a relay that serves this folder. */
export async function serveSite(folder: string = SITE_FOLDER): Promise<Site> {
  const fog = new Fog(["relay", "--listen", "127.0.0.1:0", "--no-database"]);
  const relayPort = Number(new URL(await fog.printed(/ws:\/\/\S+(?=\n)/)).port);
  const server = createServer((request, response) => {
    const name = new URL(request.url ?? "/", "http://localhost").pathname;
    if (name === "/site.json") return void response.end('{"format":1,"relays":["/"]}');
    const path = join(folder, name === "/" ? "index.html" : name);
    if (!existsSync(path) || !statSync(path).isFile()) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" });
    response.end(readFileSync(path));
  });
  server.on("upgrade", (request, socket) => {
    const relay = connect({ port: relayPort, host: "127.0.0.1", noDelay: true });
    const lines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    relay.write(`GET / HTTP/1.1\r\n${lines.join("")}\r\n`);
    relay.on("error", () => socket.destroy());
    socket.on("error", () => relay.destroy());
    socket.pipe(relay).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  async function stop(): Promise<void> {
    server.close().closeAllConnections();
    await fog.stop();
  }
  return { url: `http://${host}/`, relay: `ws://${host}/`, stop };
}
