import { expect, test } from "vitest";
import { commandName } from "./syntax";

test.each([
  ["/help", "/help"],
  ["/create_file a.txt containing one\ntwo", "/create_file"],
  ["!ls -l", "!"],
  ["/usr/bin/x is broken", null],
  ["/a.txt is missing", null],
  ["// a comment", null],
  [" /help", null],
  ["/", null],
  ["Run it!", null],
])("%j is %j", (text, name) => {
  expect(commandName(text)).toBe(name);
});
