import * as Primitive from "@radix-ui/react-tooltip";
import type { ReactElement, ReactNode } from "react";
import { type Hinted, KeysHint } from "./KeysHint";
import styles from "./Tooltip.module.css";

export interface TooltipProps extends Hinted {
  label: ReactNode;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement;
}

export function Tooltip({ label, keys, keysOf, side = "bottom", children }: TooltipProps): ReactNode {
  return (
    <Primitive.Provider delayDuration={500} disableHoverableContent>
      <Primitive.Root>
        {/* Focus that a dialog moves or returns would open a tooltip, which would then swallow Escape. */}
        <Primitive.Trigger asChild onFocus={(event) => !arrivedByTab && event.preventDefault()}>
          {children}
        </Primitive.Trigger>
        <Primitive.Portal container={document.getElementById("overlays")}>
          <Primitive.Content className={styles.tooltip} side={side} sideOffset={6} collisionPadding={8}>
            {label}
            <KeysHint className={styles.keys} keys={keys} keysOf={keysOf} />
          </Primitive.Content>
        </Primitive.Portal>
      </Primitive.Root>
    </Primitive.Provider>
  );
}

let arrivedByTab = false;
addEventListener("keydown", (event) => (arrivedByTab = event.key === "Tab"), true);
addEventListener("pointerdown", () => (arrivedByTab = false), true);
