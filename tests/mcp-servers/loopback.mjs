// Loaded before a server. Whatever it asks for, it listens on loopback alone, and tells the test its port.
import { Server } from "node:http";

const port = Number(new URL(import.meta.url).searchParams.get("port"));
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, port, "127.0.0.1", () => console.log(`port ${this.address().port}`));
};
