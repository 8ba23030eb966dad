import { memo, type ReactNode } from "react";
import { Coloured } from "../../../kit/Coloured";
import { terminalLines, withoutColour } from "../../../kit/terminalText";

/** Each change of colour is a node, so longer output is shown without them. */
const COLOURED_LENGTH = 60_000;

export const Printed = memo(function Printed({ text }: { text: string }): ReactNode {
  const shown = terminalLines(text).join("\n");
  return <Coloured text={shown.length > COLOURED_LENGTH ? withoutColour(shown) : shown} />;
});
