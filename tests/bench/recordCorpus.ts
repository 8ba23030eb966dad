import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import type { CallDetail, ChangedFile, Event } from "../../ui/src/api/generated";
import { World } from "../support/world";
import { writeCorpus } from "./corpus";

type Body<Whole = Event> = Whole extends Event ? Omit<Whole, "sequence" | "session" | "round" | "time"> : never;

export interface Source {
  path: string;
  lines: string[];
}

/** A command and its output, which a session runs once. */
export interface Planted {
  command: string;
  output: string;
}

export interface SessionPlan {
  id: string;
  events: number;
  planted?: Planted;
}

interface Work {
  tool: string;
  input: object;
  result: string;
  detail: CallDetail;
}

const SOURCE_LINES = 1_000_000;
/** A prompt, a closing reply and the round's end. */
const EVENTS_OF_A_ROUND = 3;
/** The reply, the start and the end. */
const EVENTS_OF_A_CALL = 3;
const COMMENT = /^\s*(?:\/\/[/!]?|#|\*) ([A-Za-z].{30,})/;

export async function readSources(): Promise<Source[]> {
  const world = await World.create();
  try {
    writeCorpus(world, SOURCE_LINES);
    return readdirSync(world.workspace, { recursive: true, encoding: "utf8" })
      .filter((path) => /\.(rs|c|h|js|ts|py)$/.test(path) && statSync(world.path(path)).isFile())
      .sort()
      .map((path) => ({ path, lines: readFileSync(world.path(path), "utf8").split("\n") }))
      .filter(({ lines }) => lines.length > 30);
  } finally {
    await world.dispose();
  }
}

/** Writes sessions as `belay export` does, one after the other. A plan gives the same session in any file. */
export function writeRecord(file: string, workspace: string, sources: Source[], plans: SessionPlan[]): void {
  const prose = sources.flatMap(({ lines }) => lines.flatMap((line) => line.match(COMMENT)?.[1] ?? []));
  const descriptor = openSync(file, "w");
  let sequence = 0;
  for (const plan of plans) {
    const rounds = new Author(sources, prose, plan).rounds();
    const [opening] = rounds[0] ?? [];
    const title = opening?.type === "round_start" ? opening.prompt.slice(0, 60) : "";
    const head = { type: "session", format: 1, id: plan.id, workspace, title, agent: "coder" };
    const events = rounds.flatMap((bodies, index) =>
      bodies.map((body) => {
        sequence++;
        return { sequence, session: plan.id, round: index + 1, time: Date.UTC(2026, 0) + sequence * 5000, ...body };
      }),
    );
    writeFileSync(descriptor, [head, ...events].map((line) => `${JSON.stringify(line)}\n`).join(""));
  }
  closeSync(descriptor);
}

/** Makes up a session's work on real code: mostly reads, searches, edits and commands, with a few long results. */
class Author {
  private state: number;
  private calls = 0;

  constructor(
    private readonly sources: Source[],
    private readonly prose: string[],
    private readonly plan: SessionPlan,
  ) {
    this.state = (createHash("sha256").update(plan.id).digest().readUInt32BE() % 2_147_483_646) + 1;
  }

  rounds(): Body[][] {
    const rounds: Body[][] = [];
    for (let left = this.plan.events; left > 0; left -= rounds.at(-1)?.length ?? 0) {
      const calls = Math.min(this.size(3, 40), Math.ceil((left - EVENTS_OF_A_ROUND) / EVENTS_OF_A_CALL));
      const works = Array.from({ length: calls }, () => this.anyWork());
      const { planted } = this.plan;
      if (planted && rounds.length === 0) works[0] = this.command(planted.command, planted.output);
      rounds.push(this.round(works));
    }
    return rounds;
  }

  private round(works: Work[]): Body[] {
    const usage = () => ({
      input_tokens: this.size(2000, 100_000),
      output_tokens: this.size(20, 2000),
      cached_tokens: this.size(1000, 2000),
      cache_write_tokens: 0,
      cost: null,
    });
    const calls = works.flatMap(({ tool, input, result, detail }): Body[] => {
      const call = `call_${++this.calls}_${this.hex(12)}`;
      const text = this.below(3) === 0 ? this.sentences(1, 3) : "";
      const made = { id: call, name: tool, arguments: JSON.stringify(input) };
      const outcome = detail.exit_code ? "failed" : "done";
      return [
        { type: "reply", text, reasoning: "", calls: [made], usage: usage() },
        { type: "call_start", call },
        { type: "call_end", call, tool, outcome, result, duration_ms: this.size(1, 4000), detail },
      ];
    });
    const review = {
      by: "tool",
      command: null,
      state: "kept",
      pending: false,
      binary: false,
      edited_since: false,
    } as const;
    const files = works.flatMap(({ detail: { edit } }): ChangedFile[] =>
      edit ? [{ path: edit.path, status: edit.status, added: edit.added, removed: edit.removed, ...review }] : [],
    );
    return [
      { type: "round_start", prompt: this.sentences(1, 8), model: "scripted-model", scripted: false },
      ...calls,
      { type: "reply", text: this.sentences(2, 20), reasoning: "", calls: [], usage: usage() },
      { type: "round_end", stop: "done", error: null, files, uncovered: [], usage: usage() },
    ];
  }

  private anyWork(): Work {
    const share = this.below(100);
    if (share < 30) return this.reading(this.size(10, 200));
    if (share < 31) return this.reading(1200);
    if (share < 46) return this.searching();
    if (share < 71) return this.editing();
    return this.pick([this.testing, this.compiling, this.listing, this.logging]).call(this);
  }

  private reading(limit: number): Work {
    const { path, lines, first } = this.passage(limit);
    const result = lines.map((line, index) => `${first + index}\t${line}\n`).join("");
    return {
      tool: "read_file",
      input: { path, offset: first, limit },
      result,
      detail: { summary: `${lines.length} lines` },
    };
  }

  private searching(): Work {
    const matches = this.several(1, 30, () => {
      const { path, lines, first } = this.passage(1);
      return `${path}:${first}:${lines[0]}`;
    });
    const input = { action: "grep", pattern: this.name() };
    return { tool: "code_search", input, result: matches.join("\n"), detail: { summary: `${matches.length} matches` } };
  }

  private editing(): Work {
    const { path, lines: old, first } = this.passage(this.size(1, 12));
    const fresh = this.passage(this.size(1, 30)).lines;
    const marked = [...old.map((line) => `-${line}\n`), ...fresh.map((line) => `+${line}\n`)];
    const patch = `@@ -${first},${old.length} +${first},${fresh.length} @@\n${marked.join("")}`;
    return {
      tool: "edit_file",
      input: { file_path: path, old_string: old.join("\n"), new_string: fresh.join("\n") },
      result: `Edited ${path}.\n${patch}`,
      detail: { edit: { path, status: "modified", added: fresh.length, removed: old.length, patch } },
    };
  }

  private testing(): Work {
    const lines = this.several(2, 80, () => `test ${this.module()}::${this.name()} ... ok (${this.size(1, 900)} ms)\n`);
    const total = `\ntest result: ok. ${lines.length} passed; 0 failed; finished in ${this.size(10, 9000) / 100}s\n`;
    return this.command(`cargo test --locked -p ${this.module()} -- ${this.name()}`, lines.join("") + total);
  }

  private compiling(): Work {
    const errors = this.several(1, 8, () => {
      const { path, lines, first } = this.passage(3);
      const shown = lines.map((line, index) => `${first + index} | ${line}\n`).join("");
      return `error[E0${100 + this.below(700)}]: ${this.sentences(1, 1)}\n --> ${path}:${first}:${this.size(1, 60)}\n${shown}\n`;
    });
    return this.command(`npm run build --workspace ${this.module()} 2>&1`, errors.join(""), 1);
  }

  private listing(): Work {
    const paths = this.several(1, 40, () => ` M ${this.pick(this.sources).path}\n`);
    return this.command("git status --short --no-renames", paths.join(""));
  }

  private logging(): Work {
    const commits = this.several(3, 30, () => `${this.hex(10)} ${this.sentences(1, 1)}\n`);
    return this.command(`git log --oneline --no-merges -- ${this.pick(this.sources).path}`, commits.join(""));
  }

  private command(command: string, output: string, exit_code = 0): Work {
    const result = `Exit code: ${exit_code}\n${output.trimEnd()}`;
    return { tool: "run_shell", input: { command }, result, detail: { exit_code, output } };
  }

  private passage(length: number): Source & { first: number } {
    const { path, lines } = this.pick(this.sources);
    const start = this.below(Math.max(1, lines.length - length));
    return { path, lines: lines.slice(start, start + length), first: start + 1 };
  }

  private name(): string {
    return this.pick(
      this.passage(10)
        .lines.join("\n")
        .match(/[A-Za-z_]\w{5,40}/g) ?? ["main"],
    );
  }

  private module(): string {
    const { path } = this.pick(this.sources);
    return basename(path, extname(path));
  }

  private sentences(least: number, most: number): string {
    return this.several(least, most, () => this.pick(this.prose)).join(" ");
  }

  private hex(length: number): string {
    return Array.from({ length }, () => this.below(16).toString(16)).join("");
  }

  private several(least: number, most: number, make: () => string): string[] {
    return Array.from({ length: this.size(least, most) }, make);
  }

  /** Each doubling is as likely as the next, so most are small. */
  private size(least: number, most: number): number {
    return Math.round(least * (most / least) ** (this.below(1000) / 1000));
  }

  private pick<Item>(items: Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  private below(limit: number): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state % limit;
  }
}
