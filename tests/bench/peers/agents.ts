import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Environment, livingIn } from "../../../scripts/lib/environment";
import { peerPrograms } from "../../../scripts/lib/peers";
import type { Command } from "../../../scripts/lib/run";
import { call, edit, type Step, say, shell } from "../../support/model";
import { cliProgram } from "../../support/paths";
import { namedEvent, textOf } from "../../support/protocols/protocol";
import { responses } from "../../support/protocols/responses";
import type { World } from "../../support/world";
import { chatStream, PLAIN, replyOf } from "../replay";

/** What the model asks for, in no agent's words. An edit replaces a whole line. */
export type Action = { file: string; from: string; to: string } | { command: string } | { text: string };

export interface Agent {
  name: "Belay" | "Codex" | "opencode";
  hasSandbox: boolean;
  /** Sets the agent up for the model at `url`. The environment is all that it gets. */
  launch(world: World, url: string): { command: Command; environment: Environment };
  /** The model's reply that asks for the action with this agent's tools. */
  stream(action: Action, number: number, world: World): string;
  /** What a request tells the model of the latest call. */
  lastResult(body: string): string;
}

const PROMPT = "Make the change";

/** A home of the agent's own, which lasts as long as the tree, and so holds what it keeps between runs. */
function ownHome(world: World, name: string): Environment & { HOME: string } {
  const home = join(world.folder, `${name}-home`);
  mkdirSync(home, { recursive: true });
  const { PATH, TMPDIR, LANG } = world.environment;
  return { PATH, TMPDIR, LANG, ...livingIn(home), HOME: home, SHELL: "/bin/bash" };
}

const lastChatMessage = (body: string): string => textOf(JSON.parse(body).messages.at(-1).content);

export const belay: Agent = {
  name: "Belay",
  hasSandbox: true,
  launch: (world, url) => ({
    command: [cliProgram(), "run", PROMPT, "--json", "--approvals", "allow"],
    environment: { ...world.environment, SHELL: "/bin/bash", BELAY_BASE_URL: url },
  }),
  stream(action, number) {
    if ("file" in action) return chatStream(edit(action.file, action.from, action.to), number);
    return chatStream("command" in action ? shell(action.command) : say(action.text), number);
  },
  lastResult: lastChatMessage,
};

const CODEX_MODEL = "gpt-5.5";

export const codex: Agent = {
  name: "Codex",
  hasSandbox: true,
  launch(world, url) {
    const environment = ownHome(world, "codex");
    const settings = `model = "${CODEX_MODEL}"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "workspace-write"
# Otherwise it makes mount points in /tmp itself, outside the scratch folder.
sandbox_workspace_write = { exclude_slash_tmp = true }
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { apps = false, plugins = false }
model_providers.scripted = { name = "Scripted", base_url = "${url}", wire_api = "responses" }
`;
    mkdirSync(join(environment.HOME, ".codex"), { recursive: true });
    writeFileSync(join(environment.HOME, ".codex", "config.toml"), settings);
    return { command: [peerPrograms.codex, "exec", "--json", PROMPT], environment };
  },
  stream(action, number) {
    if ("file" in action) {
      const patch = `*** Begin Patch\n*** Update File: ${action.file}\n@@\n-${action.from}\n+${action.to}\n*** End Patch\n`;
      return customCallStream("apply_patch", patch, number);
    }
    const step = "command" in action ? call("exec_command", { cmd: action.command }) : say(action.text);
    return [...responses.stream(replyOf(step, number), { model: CODEX_MODEL, input: [] }, PLAIN)].join("");
  },
  lastResult: (body) => textOf(JSON.parse(body).input.at(-1).output),
};

/** A call whose input is free text, which no tool of Belay's takes. */
function customCallStream(name: string, input: string, number: number): string {
  const item = { type: "custom_tool_call", id: `ctc_${number}`, call_id: `call_${number}`, name, input };
  const response = { id: `resp_${number}`, object: "response" };
  return [
    namedEvent("response.created", { response }),
    namedEvent("response.output_item.done", { output_index: 0, item }),
    namedEvent("response.completed", { response: { ...response, status: "completed", output: [item] } }),
  ].join("");
}

export const opencode: Agent = {
  name: "opencode",
  hasSandbox: false,
  launch(world, url) {
    const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL: url }, models: { model: {} } };
    const settings = { model: "scripted/model", provider: { scripted: provider }, permission: "allow" };
    const online = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    return {
      command: [peerPrograms.opencode, "run", "--pure", "--title", "Change", "--format", "json", PROMPT],
      environment: {
        ...ownHome(world, "opencode"),
        ...Object.fromEntries(online.map((feature) => [`OPENCODE_DISABLE_${feature}`, "1"])),
        OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
      },
    };
  },
  stream: (action, number, world) => chatStream(opencodeStep(action, world), number),
  lastResult: lastChatMessage,
};

function opencodeStep(action: Action, world: World): Step {
  if ("text" in action) return say(action.text);
  if ("command" in action) return call("bash", { command: action.command, description: "Run it" });
  return call("edit", { filePath: world.path(action.file), oldString: action.from, newString: action.to });
}
