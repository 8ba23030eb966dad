import { expect, test, vi } from "vitest";
import { inputQueue } from "./inputQueue";

test("what is typed during a call goes in the next, and a long paste is cut between characters", async () => {
  const sent: string[] = [];
  const type = inputQueue(async (text) => sent.push(text), expect.unreachable as () => void);
  const paste = `x${"😀".repeat(40_000)}`;
  for (const text of ["a", "b", "c", paste]) type(text);
  await vi.waitFor(() => expect(sent.join("")).toBe(`abc${paste}`));
  expect(sent).toHaveLength(4);
  expect(sent.filter((text) => /\p{Surrogate}/u.test(text))).toEqual([]);
});

test("a failure drops what waited behind it", async () => {
  const send = vi.fn().mockRejectedValueOnce(new Error("lost")).mockResolvedValue(null);
  const failed = vi.fn();
  const type = inputQueue(send, failed);
  type("echo ");
  type("rm file\r");
  await vi.waitFor(() => expect(failed).toHaveBeenCalledOnce());
  type("ls");
  await vi.waitFor(() => expect(send.mock.calls).toEqual([["echo "], ["ls"]]));
});
