import { Bot } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { call, type SentMessage, type SentRequest, type Step } from "../../../api";
import { countOf } from "../../../kit/format";
import { EmptyState, ErrorState, Loading } from "../../../kit/states";
import { useLatest } from "../useLatest";
import { WrittenArguments } from "./Arguments";
import styles from "./Detail.module.css";
import { Entry } from "./Entry";
import { Page } from "./Page";

const PAGE = 40;

/** The request that the model answered with this step. */
export function Sent({ session, step }: { session: string; step: Step }): ReactNode {
  const { value, error, current, reload } = useLatest(step.id, null, async () => ({
    id: step.id,
    request: await call("trajectory.request", { session, step: step.id }),
  }));
  if (!value) return error && current ? <ErrorState error={error} onRetry={reload} /> : <Loading />;
  // Each of Belay's own agents has instructions.
  if (!value.request.messages.some(({ role, text }) => role === "system" && text !== "")) {
    return (
      <EmptyState icon={Bot} title="An external agent made this request">
        It talks to its model by itself, so Belay has only what it reported.
      </EmptyState>
    );
  }
  return (
    <Page key={value.id} label="What the model was sent" stale={!current}>
      <Request request={value.request} />
    </Page>
  );
}

function Request({ request: { model, tools, messages } }: { request: SentRequest }): ReactNode {
  const [count, setCount] = useState(PAGE);
  const hidden = Math.max(0, messages.length - 1 - count);
  const called = new Map(messages.flatMap(({ calls }) => calls.map(({ id, name }) => [id, name])));
  const draw = (message: SentMessage, index: number): ReactNode => (
    <Message
      key={index}
      message={message}
      answers={called.get(message.call ?? "")}
      last={index === messages.length - 1}
    />
  );
  return (
    <>
      <p className={styles.facts}>
        What {model || "the model"} was sent: {countOf(messages.length, "message")}, oldest first
      </p>
      <Entry name="tools" line={tools.join(", ")} size={countOf(tools.length, "tool")} open={false}>
        <pre className={styles.text}>{tools.join("\n")}</pre>
      </Entry>
      {messages.slice(0, 1).map(draw)}
      {hidden > 0 && (
        <p className={styles.links}>
          <button type="button" onClick={() => setCount(count + PAGE)}>
            Show {Math.min(PAGE, hidden)} more of {countOf(hidden, "earlier message")}
          </button>
        </p>
      )}
      {messages.slice(1 + hidden).map((message, index) => draw(message, 1 + hidden + index))}
    </>
  );
}

function Message({ message, answers, last }: { message: SentMessage; answers?: string; last: boolean }): ReactNode {
  const { role, text, calls, images } = message;
  const words = text.trimStart().slice(0, 200) || calls.map(({ name }) => name).join(", ");
  const length = calls.reduce((sum, one) => sum + one.arguments.length, text.length);
  const size = [countOf(length, "character"), images > 0 && countOf(images, "image")].filter(Boolean).join(" · ");
  return (
    <Entry name={role} line={answers ? `${answers}: ${words}` : words} size={size} open={last}>
      {text && <pre className={styles.text}>{text}</pre>}
      {calls.map((one) => (
        <Fragment key={one.id}>
          <p className={styles.heading}>Calls {one.name}</p>
          <WrittenArguments written={one.arguments} />
        </Fragment>
      ))}
    </Entry>
  );
}
