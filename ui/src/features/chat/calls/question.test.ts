import { expect, test } from "vitest";
import { asSentence, markParts, wordRule } from "./question";

function marked(subject, ...parts) {
  const runs = markParts(
    subject,
    parts.map((part) => ({ part, reason: "" })),
  );
  return runs.map(({ text, marked }) => (marked ? `[${text}]` : text)).join("");
}

test("parts are marked wherever they stand, and no text is lost", () => {
  expect(marked("make && git push", "git push")).toBe("make && [git push]");
  expect(marked("sudo a; b; sudo a", "sudo a")).toBe("[sudo a]; b; [sudo a]");
  expect(marked("sudo x $(git push) y", "git push", "sudo x $(git push)")).toBe("[sudo x $(git push)] y");
  expect(marked("é 😀 make", "absent", "")).toBe("é 😀 make");
});

test("a reason reads as a sentence", () => {
  expect(["it pushes to a remote", "It is so."].map(asSentence)).toEqual(["It pushes to a remote.", "It is so."]);
});

test("a rule says how far it reaches", () => {
  const words = (rule) => wordRule(rule).join(" ");
  expect(words({ command: "git push", workspace: "/w" })).toBe("commands that begin with git push in this workspace");
  expect(words({ command: "sudo ls", exact: true })).toBe("exactly sudo ls in every workspace");
  expect(words({ tool: "edit_file", workspace: "/w" })).toBe("every call of edit_file in this workspace");
});
