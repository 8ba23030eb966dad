import type { EditorView } from "@codemirror/view";
import { toWireError } from "../../../api";
import type { Command } from "../../../kit/commands";
import { showWireError } from "../../../kit/toast";
import type { Capabilities } from "../documents/capabilities";
import type { ServerDocument } from "../documents/ServerDocument";
import { useServers } from "../servers/store";
import { explain } from "../servers/words";
import { fixPlaced, organiseImports, problemsAtCursor, showActions } from "./actions";
import { goToProblem } from "./diagnostics";
import { format } from "./formatting";
import { showHover } from "./hover";
import { goTo, showReferences, showRelatives } from "./navigation";
import { tell } from "./note";
import { rename } from "./rename";
import { showSignature } from "./signature";

export interface CodeCommand {
  id: string;
  title: string;
  /** What the server has to offer. */
  needs?: keyof Capabilities;
  /** Its group in the context menu. */
  group?: "go" | "change";
  run(view: EditorView, document: ServerDocument): unknown;
}

export const GO_TO_DEFINITION: CodeCommand = {
  id: "definition",
  title: "Go to Definition",
  needs: "definitionProvider",
  group: "go",
  run: (view, document) => goTo(view, document, "definition"),
};

export const COMMANDS: CodeCommand[] = [
  GO_TO_DEFINITION,
  {
    id: "typeDefinition",
    title: "Go to Type Definition",
    needs: "typeDefinitionProvider",
    run: (view, document) => goTo(view, document, "typeDefinition"),
  },
  {
    id: "implementation",
    title: "Go to Implementation",
    needs: "implementationProvider",
    group: "go",
    run: (view, document) => goTo(view, document, "implementation"),
  },
  {
    id: "references",
    title: "Find References",
    needs: "referencesProvider",
    group: "go",
    run: showReferences,
  },
  {
    id: "callers",
    title: "Show Callers",
    group: "go",
    run: (view, document) => showRelatives(view, document, "callers"),
  },
  { id: "impact", title: "Show Impact", group: "go", run: (view, document) => showRelatives(view, document, "impact") },
  { id: "rename", title: "Rename Symbol", needs: "renameProvider", group: "change", run: rename },
  { id: "actions", title: "Code Actions…", group: "change", run: showActions },
  {
    id: "format",
    title: "Format Document",
    needs: "documentFormattingProvider",
    group: "change",
    run: (view, document) => format(view, document),
  },
  {
    id: "formatSelection",
    title: "Format Selection",
    needs: "documentRangeFormattingProvider",
    run(view, document) {
      const { doc, selection } = view.state;
      return format(view, document, selection.main.empty ? doc.lineAt(selection.main.head) : selection.main);
    },
  },
  { id: "imports", title: "Organise Imports", needs: "codeActionProvider", run: organiseImports },
  { id: "hover", title: "Show Type and Documentation", needs: "hoverProvider", run: showHover },
  {
    id: "signature",
    title: "Show Parameters",
    needs: "signatureHelpProvider",
    run: showSignature,
  },
  { id: "nextProblem", title: "Next Problem", run: (view, document) => goToProblem(view, document, 1) },
  {
    id: "previousProblem",
    title: "Previous Problem",
    run: (view, document) => goToProblem(view, document, -1),
  },
  {
    id: "fix",
    title: "Fix with Agent",
    run(view, document) {
      const problems = problemsAtCursor(view, document);
      return problems.length > 0 ? fixPlaced(document, problems) : tell(view, "There is no problem on this line.");
    },
  },
];

function whyNot({ title }: CodeCommand, { info }: ServerDocument): string {
  const server = useServers.getState().list?.find(({ id }) => id === info?.server);
  if (!server || !info?.state) return "No language server is set up for this kind of file.";
  if (info.state === "running") return `The server for ${server.label} does not offer ${title}.`;
  return `This needs the server for ${server.label}. ${explain({ ...server, state: info.state }).replaceAll("`", "")}`;
}

export async function runCodeCommand(command: CodeCommand, view: EditorView, document: ServerDocument): Promise<void> {
  view.focus();
  try {
    // A file that has only just opened has yet to hear what its server offers.
    if (command.needs && !document.capabilities[command.needs]) await document.flush();
    // What a server offers is not known before it runs, and Belay holds a request until then.
    const coming = document.info?.state === "starting" || document.info?.state === "idle";
    if (command.needs && !coming && !document.capabilities[command.needs]) tell(view, whyNot(command, document));
    else await command.run(view, document);
  } catch (thrown) {
    const error = toWireError(thrown);
    if (error.code === "cancelled") return;
    if (view.hasFocus && (error.code === "unsupported" || error.code === "server_failed")) tell(view, error.message);
    else showWireError(error);
  }
}

export function bind(command: CodeCommand, view: EditorView, document: ServerDocument): Command {
  const { id, title } = command;
  return { id: `code.${id}`, title, ownKeys: true, run: () => runCodeCommand(command, view, document) };
}

/** Only what would work here. */
export function menuOf(view: EditorView, document: ServerDocument): Command[][] {
  const { info, capabilities } = document;
  if (info?.state !== "running" && !info?.uses_map) return [];
  const hasProblem = problemsAtCursor(view, document).length > 0;
  function works({ id, needs }: CodeCommand): unknown {
    if (needs) return capabilities[needs];
    if (id === "actions") return capabilities.codeActionProvider || hasProblem;
    return info?.uses_map || capabilities.callHierarchyProvider;
  }
  return ["go", "change"]
    .map((group) => COMMANDS.filter((command) => command.group === group && works(command)))
    .filter((commands) => commands.length > 0)
    .map((commands) => commands.map((command) => bind(command, view, document)));
}
