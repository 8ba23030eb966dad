import type { RequestFrame, ServerFrame } from "./generated";
import { ApiError, type Listener, type Transport } from "./transport";

const TOKEN_KEY = "belay.token";
const RECONNECT_DELAYS_MS = [100, 300, 1000, 3000, 10_000];

/** The link carries the token in its fragment. It leaves the address bar, and lasts through reloads. */
function takeToken(): string {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.setItem(TOKEN_KEY, token);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

function notConnected(): ApiError {
  return new ApiError({
    code: "io_error",
    message: "This page is not connected to Belay.",
    hint: "Check that `belay serve` is running, and open the link that it printed.",
  });
}

export function connectToServer(listener: Listener): Transport {
  const token = takeToken();
  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: ApiError): void }>();
  const notifications = new Map<string, Notification>();
  let nextId = 1;
  let failures = 0;
  let current: Promise<WebSocket | null> | null = null;

  function receive(frame: ServerFrame): void {
    if (frame.type === "notice") {
      listener.notice(frame.notice);
      return;
    }
    const caller = waiting.get(frame.id);
    waiting.delete(frame.id);
    if (frame.type === "result") caller?.resolve(frame.result);
    else caller?.reject(new ApiError(frame.error));
  }

  /** A browser hides why a WebSocket failed, so a plain request tells a wrong token from no server. */
  async function afterClose(): Promise<void> {
    const request = { method: "POST", headers: { Authorization: `Bearer ${token}` } };
    const reply = await fetch("/v1/call/app.info", request).catch(() => null);
    const refused = reply?.status === 401;
    listener.connection(refused ? "refused" : "lost");
    const delay = RECONNECT_DELAYS_MS[failures++];
    if (!refused && delay !== undefined) setTimeout(connect, delay);
  }

  function connect(): Promise<WebSocket | null> {
    current ??= new Promise((settle) => {
      const protocols = /^\w+$/.test(token) ? ["belay", `token.${token}`] : ["belay"];
      const socket = new WebSocket(`ws://${location.host}/v1/socket`, protocols);
      socket.onmessage = (message: MessageEvent<string>) => receive(JSON.parse(message.data) as ServerFrame);
      socket.onopen = () => {
        settle(socket);
        listener.connection("connected");
        if (failures > 0) listener.notice({ type: "lagged" });
        failures = 0;
      };
      socket.onclose = () => {
        current = null;
        settle(null);
        for (const caller of waiting.values()) caller.reject(notConnected());
        waiting.clear();
        void afterClose();
      };
    });
    return current;
  }

  return {
    async call(method, parameters) {
      const socket = await connect();
      if (socket?.readyState !== WebSocket.OPEN) throw notConnected();
      const frame: RequestFrame = { id: nextId++, method, parameters };
      socket.send(JSON.stringify(frame));
      return new Promise((resolve, reject) => waiting.set(frame.id, { resolve, reject }));
    },
    async openLink(url) {
      window.open(url, "_blank", "noopener,noreferrer");
    },
    async openPageWindow(url) {
      window.open(url, "_blank", "popup,width=1200,height=800,noopener,noreferrer");
    },
    async notify({ title, body, subject, onClick }) {
      if (globalThis.Notification?.permission !== "granted") return;
      // One that took another's place would make no sound, so each is new.
      notifications.get(subject)?.close();
      const shown = new Notification(title, { body });
      notifications.set(subject, shown);
      shown.onclick = () => {
        window.focus();
        shown.close();
        onClick();
      };
    },
  };
}
