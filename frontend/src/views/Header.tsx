import { useSignalEffect } from "@preact/signals";
import { patch } from "../state/actions";
import { SCREENS, type ScreenName, screen, showScreen } from "../state/navigation";
import { canEdit, hasNetwork, ready, spec } from "../state/network";
import { dark, toggleTheme } from "../state/theme";
import { Button, Icon } from "./controls/Button";
import { TextInput } from "./controls/Fields";
import { Menu } from "./controls/Floating";
import { later } from "./later";
import { MyNetworks } from "./MyNetworks";
import { Share } from "./Share";

const SCREEN_HELP: Record<string, string> = {
  train: "Shape a network and watch it learn.",
  step: "Go through one update, number by number.",
  landscape: "See the cost as hills and valleys, and the way that training took.",
  compare: "Train many variants side by side.",
};
const ExportMenu = later("ExportMenu");

function NetworkName() {
  useSignalEffect(() => {
    document.title = `${spec.value.name} · Chalknet`;
  });
  return (
    <TextInput
      class="network-name"
      label="Network name"
      help="This network's name in My networks."
      value={spec.value.name}
      disabled={!canEdit.value}
      onChange={(name) => patch({ name: name.trim() || null })}
    />
  );
}

export function Header() {
  return (
    <header class="header">
      <h1>chalknet</h1>
      <nav aria-label="Screens">
        {ready.value &&
          Object.entries(SCREENS).map(([name, label]) => (
            <Button
              key={name}
              class="tab"
              help={SCREEN_HELP[name] ?? ""}
              pressed={name === (screen.value === "practice" ? "step" : screen.value)}
              onClick={() => showScreen(name as ScreenName)}
            >
              {label}
            </Button>
          ))}
      </nav>
      {hasNetwork.value && <NetworkName />}
      <div class="header-actions">
        {hasNetwork.value && (
          <Menu
            label="Share"
            face="Share"
            placement="bottom-end"
            help="Get a link for others to watch."
          >
            {() => <Share />}
          </Menu>
        )}
        {hasNetwork.value && (
          <Menu
            label="Export"
            face="Export"
            placement="bottom-end"
            help="Save this network as a file, a program or a picture."
          >
            {() => (
              <div class="export-menu">
                <ExportMenu />
              </div>
            )}
          </Menu>
        )}
        <Menu
          label="My networks"
          face="My networks"
          placement="bottom-end"
          help="Open, rename or delete the networks made in this browser."
        >
          {(close) => <MyNetworks close={close} />}
        </Menu>
        <a
          href="/docs"
          target="_blank"
          rel="noopener"
          aria-description="Everything on this page is a REST call. Read and try the calls."
        >
          API
        </a>
        <Button
          label="Dark theme"
          pressed={dark.value}
          help="Switch between the light and the dark theme."
          onClick={toggleTheme}
        >
          <Icon name="theme" />
        </Button>
      </div>
    </header>
  );
}
