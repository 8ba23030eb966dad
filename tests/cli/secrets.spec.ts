import { call, create, edit, expect, read, remove, test } from "../support";
import { expectResults, latin1, play, utf16 } from "./calling";

const dotenv = '# Service\nHOST=secret-host\nexport TOKEN="secret one\nsecret two"\n#OLD=secret-old\nPORT=1\n';
const key = "-----BEGIN OPENSSH PRIVATE KEY-----\nsecretAAAA\nsecretBBBB=\n-----END OPENSSH PRIVATE KEY-----\n";
const values = /secret[- ](host|one|two|old)|secret[AB]/;
const grep = (pattern: string, path?: string) =>
  call("code_search", { action: "grep", pattern, path, context_lines: 2 });

test("secrets are read masked unless the user approves", async ({ world }) => {
  world.write({ ".env": dotenv, "deploy.pem": key, id_ed25519: key, ".env.example": "HOST=example\n" });
  const { questions, session, events } = await expectResults(world, [
    [read(".env"), /# Service\n2\tHOST=\[hidden\]\n3\texport TOKEN=\[hidden\]\n.*6\tPORT=/s],
    [call("read_file", { path: ".env", offset: 4, limit: 1 }), /4\t\[hidden\]/],
    [read("deploy.pem"), /BEGIN OPENSSH.*\[hidden\]/s],
    [read("id_ed25519"), /\[hidden\]/],
    [read(".env.example"), "1\tHOST=example\n"],
  ]);
  expect(questions).toHaveLength(4);
  expect(JSON.stringify(events)).not.toMatch(values);
  await expectResults(world, [[read(".env"), /HOST=secret-host/]], "--session", session, "--approvals", "allow");
  await expectResults(world, [[call("show_file", { path: ".env" }), /2\. HOST=\[hidden\]/]], "--agent", "compact");
});

test("a search shows no secret", async ({ world }) => {
  world.write({ ".env": dotenv, "keys/deploy.pem": key, "keys/deploy": key });
  const { texts } = await play(world, [grep("HOST"), grep(".", ".env"), grep(".", "keys")]);
  expect(texts[0]).toContain("HOST=[hidden]");
  expect(texts.join("\n")).not.toMatch(values);
});

test("an edit shows no secret to the model or the record, and writes no mask", async ({ world }) => {
  world.write({ ".env": dotenv, "old.env": dotenv, "deploy.pem": key });
  const patch = "*** Begin Patch\n*** Update File: .env\n@@\n-HOST=secret\n+HOST=other\n*** End Patch\n";
  const { texts, events } = await expectResults(world, [
    [edit(".env", "HOST=secret-hast", "HOST=a"), /is not in/],
    [call("apply_patch", { patch }), /\.env/],
    [edit(".env", "PORT=1", "PORT=2"), /^Edited/],
    [create(".env", "HOST=[hidden]\nPORT=3\n"), /masks/],
    [edit("deploy.pem", "-----END", "-----END "), /^Edited/],
    [remove("old.env"), /deleted/i],
  ]);
  expect(world.read(".env")).toBe(dotenv.replace("PORT=1", "PORT=2"));
  expect(texts.join("\n")).not.toMatch(values);
  expect(JSON.stringify(events).match(values)?.[0]).toBeUndefined();
});

test("values are masked however the file was saved or typed", async ({ world }) => {
  const files = {
    "wide.env": utf16(dotenv.replaceAll("\n", "\r\n")),
    "returns.env": dotenv.replaceAll("\n", "\r"),
    "legacy.env": latin1(`# größe\n${dotenv}`),
    "typed.env": "\ufeffHOST = secret-host\nTOKEN: secret one\nsecret two\nOLD\u00a0=secret-old # why",
  };
  world.write(files);
  const { texts } = await play(world, [...Object.keys(files).map(read), grep(".")]);
  expect(texts.filter((text) => values.test(text) || !text.includes("[hidden]"))).toEqual([]);
});

test("a private key inside a JSON file is masked too", async ({ world }) => {
  world.write({ "account.json": JSON.stringify({ type: "service_account", private_key: key }, null, 2) });
  const { texts } = await play(world, [read("account.json"), grep("private_key")]);
  expect(texts.filter((text) => values.test(text) || !text.includes("[hidden]"))).toEqual([]);
});
