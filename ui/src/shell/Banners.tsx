import { FileWarning, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { offerFocusToComposer } from "../features/chat";
import { EditFileButton, reloadSettings, useSettings } from "../features/settings";
import { Banner } from "../kit/Banner";
import { Button } from "../kit/Button";
import { useConnection } from "./connection";

/** What is wrong for the whole window. */
export function Banners(): ReactNode {
  const { connection } = useConnection();
  const error = useSettings(({ settings }) => settings?.error);
  if (connection === "refused") {
    return (
      <Banner
        icon={Unplug}
        tone="error"
        title="Belay refused this page's token."
        detail="Each start of belay serve has its own. Open the link that it printed."
      />
    );
  }
  if (connection === "lost") {
    return (
      <Banner
        icon={Unplug}
        tone="error"
        title="The connection to Belay is lost."
        detail="Check that belay serve is running."
      >
        {/* Any call connects again. */}
        <Button onClick={reloadSettings}>Reconnect</Button>
      </Banner>
    );
  }
  if (!error) return null;
  return (
    <Banner icon={FileWarning} tone="error" title={error.message} detail={error.hint}>
      <Button onClick={reloadSettings}>Read it again</Button>
      <EditFileButton onFocusLost={offerFocusToComposer} />
    </Banner>
  );
}
