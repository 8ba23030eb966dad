const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])\.?$/;
/** A number, a name with no dot, or one for a private network: these seldom have a certificate. */
const PLAIN_HOST = /^([\d.]+|\[.*\]|[^.]+|.+\.(localhost|local|test|internal))$/;
/** Where the desktop window has its page and its methods on Windows. */
const DESKTOP_HOST = /^(tauri|ipc)\.localhost\.?$/;

export type Reading = { url: string } | { complaint: string };

/** The page that a typed address means. `own` is the address of Belay's page. */
export function readAddress(typed: string, own: Pick<URL, "hostname" | "port">): Reading {
  const text = typed.trim().replace(/^:?(\d{2,5})(?=$|[/?#])/, "localhost:$1");
  const hasScheme = /^[a-z][\w+.-]*:(?!\d+($|[/?#]))/i.test(text);
  const whole = hasScheme ? text : `http://${text}`;
  if (!URL.canParse(whole) || /^[^/]*\s/.test(text))
    return { complaint: "That is not an address. Try one like localhost:3000." };

  const url = new URL(whole);
  if (!["http:", "https:"].includes(url.protocol)) return { complaint: "Only http and https addresses open here." };
  // Servers print the address that they listen on, which a browser does not go to.
  if (["0.0.0.0", "[::]"].includes(url.hostname)) url.hostname = "localhost";
  if (!hasScheme && url.port === "" && !PLAIN_HOST.test(url.hostname)) url.protocol = "https:";

  const ownServer = own.port !== "" && url.port === own.port && LOOPBACK.test(url.hostname);
  const ownPage = url.hostname === own.hostname && url.port === own.port && own.hostname !== "localhost";
  if (ownServer || ownPage || DESKTOP_HOST.test(url.hostname)) return { complaint: "That is Belay's own address." };
  return { url: url.href };
}

export function isLocal(url: string): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}

/** As an address bar writes it. What is left out is what `readAddress` would put back. */
export function shorten(url: string): string {
  const whole = url.replace(/^(\w+:\/\/[^/]+)\/$/, "$1");
  return isLocal(url) ? whole.replace(/^http:\/\//, "") : whole;
}
