import { Fragment, type MouseEvent, type ReactNode, useRef, useState } from "react";
import { keysOf } from "./bindings";
import { ContextMenu, type ContextMenuProps } from "./ContextMenu";
import type { Command } from "./commands";
import { MenuItem, MenuSeparator } from "./Menu";
import { showError } from "./toast";

/** Where a menu opens: at the pointer, or below the element when a key asked for it. */
export function menuPoint(
  { button, ctrlKey, clientX, clientY }: MouseEvent,
  element: Element | null,
): ContextMenuProps["at"] {
  const box = button === 2 || ctrlKey ? undefined : element?.getBoundingClientRect();
  return box ? { x: box.left + 24, y: box.bottom } : { x: clientX, y: clientY };
}

/** A context menu of commands. The focus is back where it was before one runs, so it is free to move it. */
export function CommandMenu({
  groups,
  onClose,
  ...rest
}: Omit<ContextMenuProps, "children"> & { groups: Command[][] }): ReactNode {
  const [opener] = useState(document.activeElement);
  const chosen = useRef<Command | null>(null);

  function close(): void {
    onClose();
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    const command = chosen.current;
    chosen.current = null;
    if (command) Promise.resolve().then(command.run).catch(showError);
  }

  return (
    <ContextMenu {...rest} onClose={close}>
      {groups
        .filter((group) => group.length > 0)
        .map((group, index) => (
          <Fragment key={group[0]?.id}>
            {index > 0 && <MenuSeparator />}
            {group.map((command) => (
              <MenuItem key={command.id} keys={keysOf(command)} onSelect={() => (chosen.current = command)}>
                {command.title}
              </MenuItem>
            ))}
          </Fragment>
        ))}
    </ContextMenu>
  );
}
