import { statSync } from "node:fs";
import { delimiter, join } from "node:path";

const OTHER_NAMES = {
  mariadbd: ["/usr/sbin/mariadbd"],
  chromium: ["chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
};

function isExecutable(path) {
  try {
    const stats = statSync(path);
    return stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    return false;
  }
}

/** Its path, or null. */
export function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const places = (each) => (each.startsWith("/") ? [each] : folders.map((folder) => join(folder, each)));
  return [name, ...(OTHER_NAMES[name] ?? [])].flatMap(places).find(isExecutable) ?? null;
}
