import { homedir } from "node:os";
import { delimiter, join } from "node:path";

export type Environment = Record<string, string | undefined>;

/**
 * The environment as it was before `npm run`. Left in, npm's additions would steer every `npm`,
 * `tsc` or `vite` that the agent runs in the user's project towards Belay's own.
 */
export function withoutNpm(environment: Environment): Environment {
  const kept = Object.entries(environment).filter(([name]) => !/^(npm_|INIT_CWD$)/.test(name));
  return Object.fromEntries(
    kept.map(([name, value]) => {
      if (name.toUpperCase() !== "PATH" || value === undefined) return [name, value];
      const folders = value.split(delimiter);
      // npm puts its folders first, and this one is the last of them.
      const lastOfNpm = folders.findLastIndex((folder) => folder.endsWith("node-gyp-bin"));
      return [name, folders.slice(lastOfNpm + 1).join(delimiter)];
    }),
  );
}

const NEEDED = [
  /^(PATH|TERM|COLORTERM|NO_COLOR|LANG|CI|TMPDIR|TEMP|TMP)$/i,
  /^(CARGO|RUST|SCCACHE_|PROPTEST_|PKG_CONFIG)/,
  /^(CC|CXX|AR|CFLAGS|CXXFLAGS|LDFLAGS|LD_LIBRARY_PATH|SDKROOT|DEVELOPER_DIR|MACOSX_DEPLOYMENT_TARGET)$/,
  /^(SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|GIT_SSL_CAINFO|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL)_PROXY)$/i,
  /^(System(Root|Drive)|windir|ComSpec|PATHEXT|Program.*|INCLUDE|LIB|LIBPATH|VC.*Dir|VSINSTALLDIR|VSCMD_.*)$/i,
];

/** What builds need and no more, so that no test meets the user's keys, settings or display. */
export function scrubbed(environment: Environment, home: string): Environment {
  const kept = Object.entries(environment).filter(
    ([name]) => NEEDED.some((pattern) => pattern.test(name)) && !/TOKEN|SECRET|PASSWORD/i.test(name),
  );
  const direct = ["127.0.0.1", "localhost", environment.no_proxy ?? environment.NO_PROXY].filter(Boolean).join(",");
  return {
    CARGO_HOME: join(homedir(), ".cargo"),
    RUSTUP_HOME: join(homedir(), ".rustup"),
    ...Object.fromEntries(kept),
    ...livingIn(home),
    NO_PROXY: direct,
    BELAY_HOME: join(home, "belay"),
  };
}

/** The variables that move a process into a scratch home. */
export function livingIn(home: string): Environment {
  return {
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_NOSYSTEM: "1",
    // With no address at all, a D-Bus client finds the user's own bus, and through it their keychain.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "no-bus")}`,
  };
}
