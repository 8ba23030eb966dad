import "./kit/base.css";
import "./kit/tokens.css";
import "./kit/syntax.css";
import "@fontsource-variable/inter/index.css";
import "@fontsource-variable/jetbrains-mono/index.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { start } from "./shell/start";

start();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
