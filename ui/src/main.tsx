import "./kit/base.css";
import "./kit/tokens.css";
import "./kit/syntax.css";
// WebKit makes a variable font anew, at 1 MB for each size and weight, whenever a style sheet changes.
import "@fontsource/inter/400.css";
import "@fontsource/inter/500.css";
import "@fontsource/inter/600.css";
import "@fontsource/jetbrains-mono/400.css";
import "@fontsource/jetbrains-mono/600.css";
import { start } from "./shell/start";

void start();
