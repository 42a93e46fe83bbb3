import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import "./styles/tokens.css";
import "./styles/controls.css";
import "./styles/app.css";
import "./styles/train.css";
import "./styles/diagram.css";
import "./styles/maths.css";
import "./styles/step.css";
import "./styles/practice.css";
import "./styles/geometry.css";
import { start } from "./state/navigation";
import { App } from "./views/App";

start();
render(<App />, document.body.appendChild(document.createElement("div")));
