import { type ReactNode, useEffect, useLayoutEffect } from "react";
import { useActiveEditor } from "../../kit/buffers";
import { useCommands } from "../../kit/commands";
import { useAttached } from "./attached";
import { type Host, useHost } from "./host";
import { goToFile } from "./pending/files";

/** The commands for changes in the editor. It draws nothing. */
export function ChangesHost(host: Host): ReactNode {
  useLayoutEffect(() => useHost.setState({ host }));
  useEffect(() => () => useHost.setState({ host: null }), []);

  const { editor } = useActiveEditor();
  const commandsFor = useAttached(({ commands }) => editor && commands.get(editor.buffer));
  const go = (direction: 1 | -1) => (): void => goToFile(editor?.buffer.path ?? null, direction);
  const files = [
    { id: "hunks.nextHunk", title: "Review: Go to Next Hunk", run: go(1) },
    { id: "hunks.nextFile", title: "Review: Go to Next File", run: go(1) },
    { id: "hunks.previousFile", title: "Review: Go to Previous File", run: go(-1) },
  ];
  // A file that has hunks of its own takes over the command for the next one.
  useCommands([
    ...(host.pendingFiles.length > 0 ? files : []),
    ...((editor && commandsFor?.(editor.view, host)) ?? []),
  ]);
  return null;
}
