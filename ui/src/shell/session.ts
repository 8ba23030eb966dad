/** The stored id of the session that the chat shows. Null is a new one. */
export const SESSION_KEY = "shell.session";
