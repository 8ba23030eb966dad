export { DeleteSessionHost } from "./DeleteSessionHost";
export { SessionList } from "./SessionList";
export { type Sessions, useSessions } from "./useSessions";
