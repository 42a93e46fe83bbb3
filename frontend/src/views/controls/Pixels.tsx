import { bitmap } from "../../draw/bitmap";
import { type Palette, signedPixel } from "../../draw/palette";
import { palette } from "../../state/theme";
import { Canvas } from "./Canvas";

interface Props {
  /** Row after row, from the top. */
  values: ArrayLike<number>;
  width: number;
  /** Without these, the image is square. */
  height?: number;
  columns?: number;
  /** Blue and orange for values of either sign, rather than ink. */
  signed?: boolean;
}

/** A small image with sharp pixels. Its largest value gets the full colour. */
export function Pixels({ values, width, height = width, columns, signed }: Props) {
  const across = columns ?? Math.round(Math.sqrt(values.length));
  const largest = Math.max(...Array.from(values, Math.abs)) || 1;
  const pixel = (colours: Palette, index: number) => {
    const level = Math.round((127 * (values[index] ?? 0)) / largest);
    return signed ? signedPixel(colours, level) : (colours.inks[level] ?? 0);
  };
  return (
    <Canvas
      {...{ width, height }}
      draw={(context) => {
        const colours = palette.value;
        const image = bitmap(across, Math.ceil(values.length / across), (at) => pixel(colours, at));
        context.imageSmoothingEnabled = false;
        context.drawImage(image, 0, 0, width, height);
      }}
    />
  );
}
