// A network between the browser and a site, which a test can cut and listen to.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class Network {
  /** The head of each request that has come, WebSockets' included. */
  readonly requests: string[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (client) => this.#carry(client));
  readonly #target: URL;
  #isCut = false;

  private constructor(target: string) {
    this.#target = new URL(target);
  }

  /** Listens on a free port of loopback, and passes everything on to a site. */
  static async before(target: string): Promise<Network> {
    const network = new Network(target);
    await once(network.#server.listen(0, "127.0.0.1"), "listening");
    return network;
  }

  /** The site's address by way of this network. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/`;
  }

  /** Ends every connection, and each new one until the network is mended. */
  cut(): void {
    this.#isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend(): void {
    this.#isCut = false;
  }

  close(): void {
    this.cut();
    this.#server.close();
  }

  #carry(client: Socket): void {
    if (this.#isCut) return void client.destroy();
    const { hostname: host, port } = this.#target;
    const site = connect({ host, port: Number(port), noDelay: true });
    for (const [from, to] of [
      [client, site],
      [site, client],
    ] as const) {
      this.#sockets.add(from);
      from.on("close", () => this.#sockets.delete(from));
      from.on("error", () => to.destroy());
      from.pipe(to);
    }
    // The relay takes one request on each connection.
    client.once("data", (head) => this.requests.push(String(head)));
  }
}
