// Bundles the page into the Python package, which serves it.
import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../backend/chalknet/static";
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["src/main.tsx"],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  splitting: true,
  target: ["chrome114", "firefox125", "safari17"],
  charset: "utf8",
});
for (const file of ["index.html", "icon.svg"]) cpSync(`src/${file}`, `${outdir}/${file}`);
for (const file of ["swagger-ui-bundle.js", "swagger-ui.css", "LICENSE"]) {
  cpSync(`node_modules/swagger-ui-dist/${file}`, `${outdir}/swagger/${file}`);
}
