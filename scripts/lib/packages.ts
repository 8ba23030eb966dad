import { findChromium, findOnPath } from "./paths";
import { type Command, succeeds } from "./run";

export const MANAGERS = ["apt-get", "dnf", "pacman", "zypper"] as const;
export type Manager = (typeof MANAGERS)[number];

/** Something that a Linux system has to provide. */
export interface Need {
  name: string;
  isMet(): boolean;
  packages: Record<Manager, string>;
}

function program(name: string, packages: Partial<Need["packages"]> = {}): Need {
  return {
    name,
    isMet: () => findOnPath(name) !== undefined,
    packages: { ...everywhere(name), ...packages },
  };
}

function everywhere(name: string): Need["packages"] {
  return { "apt-get": name, dnf: name, pacman: name, zypper: name };
}

function library(name: string, debian: string, arch: string): Need {
  const capability = `pkgconfig(${name})`;
  return {
    name,
    isMet: () => succeeds("pkg-config", "--exists", name),
    packages: { "apt-get": debian, dnf: capability, pacman: arch, zypper: capability },
  };
}

export const compiler: Need[] = [
  program("cc", { "apt-get": "build-essential", dnf: "gcc", pacman: "gcc", zypper: "gcc" }),
  program("pkg-config", { dnf: "pkgconf-pkg-config", pacman: "pkgconf" }),
];

export const webView: Need[] = [
  library("webkit2gtk-4.1", "libwebkit2gtk-4.1-dev", "webkit2gtk-4.1"),
  library("dbus-1", "libdbus-1-dev", "dbus"),
];

export const windowDriver: Need[] = [
  program("WebKitWebDriver", {
    "apt-get": "webkit2gtk-driver",
    dnf: "/usr/bin/WebKitWebDriver",
    pacman: "webkitgtk-6.0",
    zypper: "/usr/bin/WebKitWebDriver",
  }),
  program("xvfb-run", { "apt-get": "xvfb", dnf: "xorg-x11-server-Xvfb", pacman: "xorg-server-xvfb" }),
  program("xauth", { dnf: "xorg-x11-xauth", pacman: "xorg-xauth" }),
];

/** A screen, and a keyboard and mouse for it. */
export const virtualDesktop: Need[] = [
  program("Xvfb", { "apt-get": "xvfb", dnf: "xorg-x11-server-Xvfb", pacman: "xorg-server-xvfb" }),
  program("xdotool"),
];

/** What the window's tests make its neighbours with: a file manager, a mouse, and a bus for notifications. */
export const windowNeighbours: Need[] = [
  ...compiler,
  ...webView,
  program("xdotool"),
  program("dbus-daemon", { "apt-get": "dbus", dnf: "dbus-daemon", pacman: "dbus", zypper: "dbus-1" }),
];

export const networkNamespace: Need[] = [
  program("unshare", everywhere("util-linux")),
  program("ip", { ...everywhere("iproute2"), dnf: "iproute" }),
];

/** A Secret Service, and a bus of its own to run on. */
export const keychain: Need[] = [
  program("gnome-keyring-daemon", {
    "apt-get": "gnome-keyring",
    dnf: "gnome-keyring",
    pacman: "gnome-keyring",
    zypper: "gnome-keyring",
  }),
  program("dbus-run-session", { "apt-get": "dbus", dnf: "dbus-daemon", pacman: "dbus", zypper: "dbus-1" }),
  program("dbus-send", { "apt-get": "dbus", dnf: "dbus-tools", pacman: "dbus", zypper: "dbus-1" }),
];

export const processList: Need = program("ps", {
  "apt-get": "procps",
  dnf: "procps-ng",
  pacman: "procps-ng",
  zypper: "procps",
});
export const bubblewrap: Need = program("bwrap", everywhere("bubblewrap"));

/** The toolchains of the projects that commands are tested on. Cargo and npm are there already. */
export const toolchains: Need[] = [
  program("make"),
  program("go", { "apt-get": "golang-go", dnf: "golang" }),
  {
    name: "python3 with venv",
    isMet: () => succeeds("python3", "-c", "import venv, ensurepip"),
    packages: { "apt-get": "python3-venv", dnf: "python3", pacman: "python", zypper: "python3" },
  },
];

export const clangd: Need = program("clangd", { dnf: "clang-tools-extra", pacman: "clang", zypper: "clang-tools" });
export const ripgrep: Need = program("rg", everywhere("ripgrep"));
/** The database tests check their results with the one, and make certificates with the other. */
export const databaseTools: Need[] = [program("sqlite3", { dnf: "sqlite", pacman: "sqlite" }), program("openssl")];
export const git: Need = program("git");
export const gnuTime: Need = program("time");
export const valgrind: Need = program("valgrind");
export const chromium: Need = { ...program("chromium"), isMet: () => findChromium() !== undefined };

export function installCommands(manager: Manager, needs: Need[]): Command[] {
  const packages = [...new Set(needs.map((need) => need.packages[manager]))];
  switch (manager) {
    case "apt-get":
      return [
        ["apt-get", "update"],
        ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "--no-install-recommends", ...packages],
      ];
    case "dnf":
      return [["dnf", "install", "-y", ...packages]];
    case "pacman":
      return [["pacman", "-S", "--needed", "--noconfirm", ...packages]];
    case "zypper":
      return [["zypper", "--non-interactive", "install", ...packages]];
  }
}
