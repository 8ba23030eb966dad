import type { Agent } from "../../../api";
import type { Command } from "../../../kit/commands";
import { MODE_NAMES, MODES } from "./modes";
import type { Choice, SessionSetup } from "./useSetup";

export interface SetupActions {
  reveal(): void;
  showTools(): void;
  addFolder(): void;
  removeFolder(path: string): void;
}

export function setupCommands(setup: SessionSetup, agents: Agent[], actions: SetupActions): Command[] {
  const choosing = (choice: Partial<Choice>) => (): void => {
    actions.reveal();
    setup.choose(choice);
  };
  const next = MODE_NAMES[MODE_NAMES.indexOf(setup.mode) + 1] ?? "build";
  return [
    { id: "chat.mode.next", title: "Mode: Next", keys: "Mod+Alt+M", run: choosing({ mode: next }) },
    ...MODE_NAMES.map((mode) => ({
      id: `chat.mode.${mode}`,
      title: `Mode: ${MODES[mode].label}`,
      run: choosing({ mode }),
    })),
    ...agents
      .filter(({ error }) => !error)
      .map(({ name }) => ({ id: `chat.agent.${name}`, title: `Agent: ${name}`, run: choosing({ agent: name }) })),
    { id: "chat.tools", title: "Show the Session's Tools", run: actions.showTools },
    { id: "chat.addFolder", title: "Add Folder to Session…", run: actions.addFolder },
    ...setup.folders.map((folder) => ({
      id: `chat.removeFolder.${encodeURIComponent(folder)}`,
      title: `Remove Folder from Session: ${folder}`,
      run: () => actions.removeFolder(folder),
    })),
  ];
}
