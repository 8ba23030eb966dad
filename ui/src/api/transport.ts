import type { Notice, WireError } from "./generated";

/** What a failed call throws. */
export class ApiError extends Error {
  readonly code: WireError["code"];
  readonly hint: string;

  constructor(error: WireError) {
    super(error.message);
    this.code = error.code;
    this.hint = error.hint;
  }
}

/** Anything that was thrown, in the shape that views show. */
export function toWireError(thrown: unknown): WireError {
  if (thrown instanceof ApiError) return { code: thrown.code, message: thrown.message, hint: thrown.hint };
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { code: "internal", message, hint: "Try again, and report it if it comes back." };
}

export type Connection = "connected" | "lost" | "refused";

export interface Listener {
  notice(notice: Notice): void;
  connection(state: Connection): void;
}

export interface SystemNotification {
  title: string;
  body: string;
  /** In a browser, it takes the place of an earlier one with the same subject. */
  subject: string;
  onClick(): void;
}

export interface DroppedFile {
  name: string;
  read(): Promise<File>;
}

/** How a page reaches Belay: Tauri's IPC in the desktop window, a WebSocket in a browser. */
export interface Transport {
  call(method: string, parameters: unknown): Promise<unknown>;
  openLink(url: string): Promise<void>;
  /** Shows a web page in a window that has no way to Belay. */
  openPageWindow(url: string): Promise<void>;
  notify(notification: SystemNotification): Promise<void>;
  /** A browser has a zoom of its own. */
  setZoom?: (percent: number) => Promise<void>;
  /** One that stops stays as it was, which may be hidden. False on a system where this has no effect. */
  setCaretBlinks?: (blinks: boolean) => Promise<boolean>;
  /** Null where the page can ask `navigator.clipboard`, which WebKitGTK refuses. */
  readClipboard?: () => Promise<string | null>;
  /** The files of the latest drop, of which WebKitGTK tells the page only one. */
  droppedFiles?: () => Promise<DroppedFile[]>;
  /** The system's dialogs, which a browser lacks. They give null when cancelled. */
  pickFolder?: (title: string) => Promise<string | null>;
  pickFile?: (title: string) => Promise<string | null>;
  pickSavePath?: (title: string, name: string) => Promise<string | null>;
}
