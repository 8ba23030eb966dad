import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import type { Methods } from "../../ui/src/api/generated";
import { stopProcess } from "./processes";

/** A running `belay serve`. */
export class Server {
  private constructor(
    readonly process: ChildProcessWithoutNullStreams,
    /** The bare origin. */
    readonly url: string,
    readonly token: string,
    /** The page's address, with the token in its fragment. */
    readonly link: string,
  ) {}

  static async attach(child: ChildProcessWithoutNullStreams): Promise<Server> {
    let errors = "";
    child.stderr.on("data", (chunk) => {
      errors += chunk;
    });
    const line = await new Promise<string>((resolve, reject) => {
      createInterface({ input: child.stdout }).once("line", resolve);
      child.once("error", reject);
      child.once("close", (status) => reject(new Error(`belay serve ended with status ${status}:\n${errors}`)));
    });
    const { url, token, link } = JSON.parse(line);
    return new Server(child, url, token, link);
  }

  /** Calls a method of the table, and throws its error. */
  async call<Name extends keyof Methods>(
    method: Name,
    parameters: Methods[Name]["parameters"],
  ): Promise<Methods[Name]["result"]> {
    const response = await this.post(`call/${method}`, parameters);
    if (!response.ok) throw new Error(`${method} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Methods[Name]["result"];
  }

  /** Posts to a route below `/v1/`. */
  post(route: string, body: unknown): Promise<Response> {
    return fetch(`${this.url}/v1/${route}`, {
      method: "POST",
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  }

  stop(signal?: NodeJS.Signals): Promise<void> {
    return stopProcess(this.process, signal);
  }
}
