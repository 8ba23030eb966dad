import type { LucideIcon } from "lucide-react";
import type { Call } from "../transcript/transcript";

export type Arguments = Record<string, unknown>;

/** Before it runs or when it did not work, while it runs, and afterwards. */
export type Verbs = readonly [string, string, string];

export interface Phrase {
  icon: LucideIcon;
  verbs: Verbs;
  subject: string;
  /** Stands in for a subject that the arguments lack. */
  unnamed?: string;
  tail?: string;
  /** The subject is words, and not a path or a command. */
  prose?: boolean;
  /** The subject is a file that the editor can show. */
  opens?: boolean;
  line?: number;
}

export const ADD: Verbs = ["Add", "Adding", "Added"];
export const CALL: Verbs = ["Call", "Calling", "Called"];
export const CHECK: Verbs = ["Check", "Checking", "Checked"];
export const CLOSE: Verbs = ["Close", "Closing", "Closed"];
export const CREATE: Verbs = ["Create", "Creating", "Created"];
export const DELETE: Verbs = ["Delete", "Deleting", "Deleted"];
export const EDIT: Verbs = ["Edit", "Editing", "Edited"];
export const FETCH: Verbs = ["Fetch", "Fetching", "Fetched"];
export const FIND: Verbs = ["Look for", "Looking for", "Looked for"];
export const LIST: Verbs = ["List", "Listing", "Listed"];
export const MOVE: Verbs = ["Move", "Moving", "Moved"];
export const READ: Verbs = ["Read", "Reading", "Read"];
export const REMOVE: Verbs = ["Remove", "Removing", "Removed"];
export const RUN: Verbs = ["Run", "Running", "Ran"];
export const SEARCH: Verbs = ["Search", "Searching", "Searched"];
export const START: Verbs = ["Start", "Starting", "Started"];
export const STOP: Verbs = ["Stop", "Stopping", "Stopped"];

/** A call's arguments, each empty unless it has the type that it should. */
export interface Given {
  entry: Call;
  parsed: Arguments;
  text(name: string): string;
  list(name: string): string;
  path(name: string): string;
  /** Any path, from the folder in which the call ran. */
  short(path: string): string;
  /** Such as "in src", unless it is the whole workspace. */
  place(name: string): string;
}
