// Where the Step screen's neurons go. The drawing is scaled, so that its type is as large as fits.
import type { Schemas } from "../../api/client";
import type { Box } from "../../draw/bitmap";
import type { Size } from "../../draw/plot";

const NEURON_HEIGHT = 38;
const ROW_HEIGHT = 60;
const PAGER_HEIGHT = 18;
// How much the gaps may close, to keep a network in view at the smallest scale.
const GIVE = 14;
const [SMALLEST_SCALE, LARGEST_SCALE] = [0.87, 1.6];

export function stepLayout(layers: Schemas["DrawnLayer"][], decimals: number, room: Size) {
  const cell = 32 + 8.5 * decimals;
  const widths = layers.map((_, layer) => (layer ? 2 * cell : cell + 6));
  const packed = widths.reduce((sum, width) => sum + width, cell + 20);
  const gaps = layers.length - 1;
  // A small network has room to keep the labels of crossing edges apart.
  const shortestGap = gaps > 2 ? 84 : 112;
  const pager = layers.some(({ units, drawn }) => units > drawn.length) ? PAGER_HEIGHT : 0;
  const rows = Math.max(...layers.map(({ drawn }) => drawn.length));
  const fits = Math.min(
    room.width / (packed + gaps * shortestGap),
    room.height / (rows * ROW_HEIGHT + pager),
  );
  const scale = Math.max(SMALLEST_SCALE, Math.min(LARGEST_SCALE, fits));
  const gap = Math.max(shortestGap - GIVE, (room.width / scale - packed) / gaps);
  const height = Math.max(room.height / scale, rows * ROW_HEIGHT + pager);

  let left = 4;
  const boxes = layers.map(({ drawn }, layer) => {
    const [x, width] = [left, widths[layer] ?? 0];
    const pitch = Math.min(150, (height - pager) / drawn.length);
    const top = (height - pager - pitch * (drawn.length - 1) - ROW_HEIGHT) / 2 + 2;
    left += width + gap;
    return drawn.map(
      (_, index): Box => ({ x, y: top + index * pitch, width, height: NEURON_HEIGHT }),
    );
  });
  return { boxes, cell, scale, width: packed + gaps * gap, height };
}
