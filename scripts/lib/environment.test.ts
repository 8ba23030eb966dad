import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { scrubbed, withoutNpm } from "./environment";

test("what npm added is removed, and the user's own folders stay", () => {
  const own = ["/mine/node_modules/.bin", "/usr/bin"];
  const PATH = ["/belay/node_modules/.bin", "/npm/lib/node-gyp-bin", ...own].join(delimiter);
  const environment = { PATH, INIT_CWD: "/here", npm_config_local_prefix: "/belay", BELAY_MODEL: "small" };
  expect(withoutNpm(environment)).toEqual({ PATH: own.join(delimiter), BELAY_MODEL: "small" });
  expect(withoutNpm({ PATH: own.join(delimiter) }).PATH).toBe(own.join(delimiter));
});

test("tests get the toolchain, and none of the user's keys, settings or display", () => {
  const hidden = ["BELAY_API_KEY", "BELAY_BASE_URL", "CARGO_REGISTRY_TOKEN", "DISPLAY", "XDG_CONFIG_HOME", "GIT_DIR"];
  const needed = { PATH: "/usr/bin", CARGO_HOME: "/cargo", SSL_CERT_FILE: "/certificates" };
  const user = { ...Object.fromEntries(hidden.map((name) => [name, "mine"])), ...needed, HOME: "/home/me" };
  const environment = scrubbed(user, "/scratch");
  expect(environment).toMatchObject({ ...needed, HOME: "/scratch" });
  expect(hidden.filter((name) => name in environment)).toEqual([]);
});
