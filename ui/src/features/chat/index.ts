export { Chat, type ChatProps } from "./Chat";
export { appendToComposer, focusComposer, setComposerText } from "./composer/requests";
