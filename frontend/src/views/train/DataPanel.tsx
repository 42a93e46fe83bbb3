import type { Schemas } from "../../api/client";
import { counted } from "../../draw/format";
import { traceMarker } from "../../draw/markers";
import { signedColour } from "../../draw/palette";
import { patch } from "../../state/actions";
import { canEdit, catalog, scene, spec } from "../../state/network";
import { palette } from "../../state/theme";
import { Button } from "../controls/Button";
import { Canvas } from "../controls/Canvas";
import { NumberField } from "../controls/Fields";
import { Menu } from "../controls/Floating";

type DataSet = Schemas["DatasetEntry"];

const PREVIEW = 48;
const FEATURED = 5;
const GROUPS: Record<DataSet["group"], string> = {
  classes: "Tell classes apart",
  surfaces: "Predict a number from two inputs",
  curves: "Fit a curve",
  gates: "Truth tables",
};

const setData = (data: Schemas["DataRequest"]) => patch({ data });

function DataButton({ set, after }: { set: DataSet; after?(): void }) {
  function draw(context: CanvasRenderingContext2D) {
    const place = (value: number) => (PREVIEW / 2) * (1 + value / 106);
    for (const [across = 0, up = 0, colour = 0] of set.preview) {
      const radius = set.group === "gates" ? 4 : set.group === "surfaces" ? 2.4 : 1.4;
      traceMarker(context, Number(colour > 0), place(across), place(-up), radius);
      const level = set.group === "surfaces" ? colour * 1.8 : Math.sign(colour) * 127;
      context.fillStyle = signedColour(palette.value, level);
      context.fill();
    }
  }
  return (
    <Button
      class="data-set"
      help={set.help}
      pressed={spec.value.data.name === set.name}
      onClick={() => {
        setData({ name: set.name });
        after?.();
      }}
    >
      <Canvas width={PREVIEW} height={PREVIEW} draw={draw} />
      {set.label}
    </Button>
  );
}

function AllSets({ close }: { close(): void }) {
  return Object.entries(GROUPS).map(([group, title]) => (
    <section key={group}>
      <h3>{title}</h3>
      <div class="data-sets all">
        {catalog.value.datasets
          .filter((set) => set.group === group)
          .map((set) => (
            <DataButton key={set.name} set={set} after={close} />
          ))}
      </div>
    </section>
  ));
}

export function DataPanel() {
  const { data } = spec.value;
  const { datasets, limits } = catalog.value;
  const current = datasets.find(({ name }) => name === data.name);
  const featured = datasets.slice(0, FEATURED);
  const gate = datasets.find(({ group }) => group === "gates");
  const sixth = current && !featured.includes(current) ? current : gate;

  return (
    <fieldset class="panel data" disabled={!canEdit.value} aria-label="Data">
      <div class="row">
        <h2>Data</h2>
        <Menu
          class="quiet"
          label="More data"
          face="More…"
          placement="right-start"
          help="All the built-in data: more shapes, curves and truth tables."
        >
          {(close) => <AllSets close={close} />}
        </Menu>
      </div>
      <div class="data-sets">
        {[...featured, sixth].map((set) => set && <DataButton key={set.name} set={set} />)}
      </div>
      {current ? (
        <>
          <NumberField
            label="Points"
            help="How many points there are, for training and testing together."
            {...{ value: data.samples, min: 1, max: limits.max_rows, step: 50 }}
            onChange={(samples) => setData({ samples })}
          />
          <NumberField
            label="Noise"
            help="How far the points stray at random. 0 is clean, and 0.5 is very messy."
            {...{ value: data.noise ?? 0, min: 0, max: 100, step: 0.05 }}
            onChange={(noise) => setData({ noise })}
          />
        </>
      ) : (
        <p class="note">
          Your own data: {counted(data.samples, "row")} of {counted(scene.value.inputs, "input")}.
        </p>
      )}
      <NumberField
        label="Test share"
        unit="%"
        help="The share of points kept out of training, to check the network on points it has not seen."
        {...{ value: Math.round(data.test_fraction * 100), min: 0, max: 99, step: 5 }}
        onChange={(share) => setData({ test_fraction: share / 100 })}
      />
      {current?.max_classes && (
        <NumberField
          label="Classes"
          help="How many classes there are to tell apart."
          {...{ value: data.classes ?? 2, min: 2, max: current.max_classes, step: 1 }}
          onChange={(classes) => setData({ classes })}
        />
      )}
      <NumberField
        label="Data seed"
        help="Another seed draws other points and another split."
        {...{ value: data.seed, min: 0, step: 1 }}
        onChange={(seed) => setData({ seed })}
      />
    </fieldset>
  );
}
