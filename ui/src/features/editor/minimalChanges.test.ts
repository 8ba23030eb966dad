import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { seeded } from "../../kit/seeded.test-support";
import { minimalChanges } from "./minimalChanges";

function follow(from, to, cursor = 0) {
  const state = EditorState.create({
    doc: from,
    selection: { anchor: cursor },
    extensions: EditorState.lineSeparator.of("\n"),
  });
  return state.update({ changes: minimalChanges(from, to) }).state;
}

test("the changes give exactly the new text", () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const [from, to] = [0, 1].map(() => random.text(["a", "b ", "\n", "\r", "🧗", "🧘"], 30));
    expect(follow(from, to).doc.toString(), `seed ${seed}`).toBe(to);
  }
});

test("a cursor between two changes stays with its text", () => {
  const [from, to] = ["first\nthe middle line\nlast\n", "0\n1\nthe middle line\n2\n"];
  expect(follow(from, to, from.indexOf("middle")).selection.main.head).toBe(to.indexOf("middle"));
});
