import type { Methods, Notice } from "./generated";
import { connectToServer } from "./socket";
import { connectToDesktop } from "./tauri";
import type { Connection, DroppedFile, Listener, SystemNotification, Transport } from "./transport";

export type * from "./generated";
export { ApiError, type Connection, type DroppedFile, toWireError } from "./transport";

/** True in the desktop window, false in a browser. */
export const isDesktop: boolean = "__TAURI_INTERNALS__" in globalThis;

const noticeHandlers = new Set<(notice: Notice) => void>();
const connectionHandlers = new Set<(state: Connection) => void>();

const listener: Listener = {
  notice(notice) {
    for (const handler of noticeHandlers) handler(notice);
  },
  connection(state) {
    for (const handler of connectionHandlers) handler(state);
  },
};

let connecting: Promise<Transport> | undefined;

function transport(): Promise<Transport> {
  connecting ??= isDesktop ? connectToDesktop(listener) : Promise.resolve(connectToServer(listener));
  return connecting;
}

/** Belay answers calls side by side. For these the last one made must also be the last one done. */
const ORDERED: ReadonlySet<keyof Methods> = new Set(["files.put_buffer", "files.save", "workspace.save_state"]);
const lastOrdered = new Map<string, Promise<unknown>>();

function inOrder(subject: string, send: () => Promise<unknown>): Promise<unknown> {
  const sent = lastOrdered.get(subject)?.then(send, send) ?? send();
  const forget = (): void => {
    if (lastOrdered.get(subject) === sent) lastOrdered.delete(subject);
  };
  lastOrdered.set(subject, sent);
  sent.then(forget, forget);
  return sent;
}

/** Calls a method of the table. It throws an `ApiError`. */
export async function call<Name extends keyof Methods>(
  method: Name,
  parameters: Methods[Name]["parameters"],
): Promise<Methods[Name]["result"]> {
  const send = async (): Promise<unknown> => (await transport()).call(method, parameters);
  const { path, key } = parameters as { path?: string; key?: string };
  const answer = ORDERED.has(method) ? inOrder(JSON.stringify([path, key]), send) : send();
  return (await answer) as Methods[Name]["result"];
}

/** Returns the function that ends the subscription. */
export function onNotice(handler: (notice: Notice) => void): () => void {
  noticeHandlers.add(handler);
  return () => noticeHandlers.delete(handler);
}

export function onConnection(handler: (state: Connection) => void): () => void {
  connectionHandlers.add(handler);
  return () => connectionHandlers.delete(handler);
}

/** Opens a web or mail link outside the window. Any other kind is ignored. */
export async function openLink(url: string): Promise<void> {
  if (/^(https?|mailto):/i.test(url)) await (await transport()).openLink(url);
}

/** Shows a web page in a window of its own. Any other kind of address is ignored. */
export async function openPageWindow(url: string): Promise<void> {
  if (/^https?:/i.test(url)) await (await transport()).openPageWindow(url);
}

/** It rejects where the user, or the browser, does not allow it. */
export async function readClipboardText(): Promise<string> {
  return (await (await transport()).readClipboard?.()) ?? navigator.clipboard.readText();
}

/** What was last dropped on the desktop window on Linux, where the page itself is given no files. */
export async function lastDroppedFiles(): Promise<DroppedFile[]> {
  return (await (await transport()).droppedFiles?.()) ?? [];
}

/** The system's folder dialog. It gives null when cancelled, and always in a browser. */
export async function pickFolder(title: string): Promise<string | null> {
  return (await (await transport()).pickFolder?.(title)) ?? null;
}

/** As `pickFolder`, for a file that exists. */
export async function pickFile(title: string): Promise<string | null> {
  return (await (await transport()).pickFile?.(title)) ?? null;
}

/** As `pickFolder`, for a file to write. The dialog itself asks before it gives one that exists. */
export async function pickSavePath(title: string, name: string): Promise<string | null> {
  return (await (await transport()).pickSavePath?.(title, name)) ?? null;
}

/** Scales the desktop window. In a browser it does nothing. */
export async function setZoom(percent: number): Promise<void> {
  await (await transport()).setZoom?.(percent);
}

/** WebKitGTK's caret never stops blinking by itself, which costs processor time. A failure to stop it is no error. */
export async function setCaretBlinks(blinks: boolean): Promise<boolean> {
  return (await (await transport()).setCaretBlinks?.(blinks).catch(() => false)) ?? false;
}

/** Shows a notification outside the window. A system that has none, or forbids them, is no error. */
export async function notify(notification: SystemNotification): Promise<void> {
  await (await transport()).notify(notification).catch(() => {});
}

let askedToNotify = false;

/** A browser has to be asked first, and only takes the question just after a key or a click. It is asked once. */
export function askToNotify(): void {
  if (isDesktop || askedToNotify || globalThis.Notification?.permission !== "default") return;
  if (navigator.userActivation?.isActive === false) return;
  askedToNotify = true;
  void Notification.requestPermission();
}
