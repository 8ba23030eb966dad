import { expect, test } from "vitest";
import { readAddress, shorten } from "./address";

const SERVED = new URL("http://127.0.0.1:7420");
const DESKTOP = new URL("tauri://localhost");

test.each([
  ["3000", "http://localhost:3000/"],
  [":5173/cart?id=1", "http://localhost:5173/cart?id=1"],
  [" localhost:3000/a b ", "http://localhost:3000/a%20b"],
  ["localhost", "http://localhost/"],
  ["http://0.0.0.0:8000", "http://localhost:8000/"],
  ["[::1]:8000", "http://[::1]:8000/"],
  ["192.168.1.4", "http://192.168.1.4/"],
  ["shop.test", "http://shop.test/"],
  ["example.com/docs", "https://example.com/docs"],
  ["example.com:8080", "http://example.com:8080/"],
  ["HTTP://example.com", "http://example.com/"],
])("%s means %s, and is written so that it means that again", (typed, url) => {
  for (const own of [SERVED, DESKTOP]) {
    expect(readAddress(typed, own)).toEqual({ url });
    expect(readAddress(shorten(url), own)).toEqual({ url });
  }
});

test.each([
  ["two words", "not an address"],
  ["http://", "not an address"],
  ["javascript:void(0)", "Only http"],
  ["file:///project/index.html", "Only http"],
  ["tauri://localhost", "Only http"],
  ["7420", "Belay's own"],
  ["127.1:7420/v1", "Belay's own"],
  ["0.0.0.0:7420", "Belay's own"],
  ["http://tauri.localhost", "Belay's own"],
])("%s is refused", (typed, words) => {
  expect(readAddress(typed, SERVED)).toEqual({ complaint: expect.stringContaining(words) });
});
