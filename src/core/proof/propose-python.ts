import type { Proposal, ReadFile } from "./propose";

const PACKAGING = ["pyproject.toml", "setup.cfg", "setup.py"];
const REQUIREMENTS = [
  ...["requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt"],
  ...["requirements-test.txt", "requirements_test.txt", "test-requirements.txt"],
];
const TOOLING = ["tox.ini", "noxfile.py", "pytest.ini", "conftest.py", "manage.py"];

const DECLARES_DEPENDENCIES = /^dependencies\s*=\s*\[(?!\s*\])|install_requires|^\[tool\.poetry\.dependencies\]/m;
/** In pyproject.toml and setup.cfg. Of several, the first that the project has. */
const TEST_EXTRAS = ["test", "tests", "testing", "dev"];
const EXTRAS_SECTION = /^\[(?:project\.optional-dependencies|options\.extras_require)\]((?:\r?\n(?!\[).*)*)/m;

/** The words after `python`. With no better sign, pytest: it runs unittest's tests too, and fails if it finds none. */
async function findRunner(names: Set<string>, read: ReadFile, configuration: string): Promise<string | null> {
  if (names.has("pytest.ini") || names.has("conftest.py") || configuration.includes("pytest")) return "-m pytest";
  if (names.has("manage.py")) return "manage.py test";
  if (names.has("runtests.py")) return "runtests.py";
  if (names.has("tests") && (await read("tests/runtests.py")) !== null) return "tests/runtests.py";
  if (/-m unittest\b/.test(configuration) && (await read("tests/__init__.py")) !== null) return "-m unittest";
  // A requirements.txt alone may be for the docs of a project in any language.
  return PACKAGING.some((name) => names.has(name)) && (names.has("tests") || names.has("test")) ? "-m pytest" : null;
}

/** Installing is slow, so it is left out where the tests can import the package as it lies, and it needs nothing. */
function editableInstall(names: Set<string>, packaging: string, runner: string): string[] {
  if (!names.has("setup.py") && !/^\[(project|build-system|tool\.poetry)\]/m.test(packaging)) return [];
  const extras = EXTRAS_SECTION.exec(packaging)?.[1] ?? "";
  const extra = TEST_EXTRAS.find((name) => new RegExp(`^${name}\\s*=`, "m").test(extras));
  if (extra) return [`-e '.[${extra}]'`];
  return names.has("src") || runner.startsWith("tests/") || DECLARES_DEPENDENCIES.test(packaging) ? ["-e ."] : [];
}

export async function proposeForPython(names: Set<string>, read: ReadFile): Promise<Proposal | null> {
  const present = (files: string[]) => files.filter((name) => names.has(name));
  const textOf = async (files: string[]) => (await Promise.all(present(files).map(read))).join("\n");
  if (present([...PACKAGING, ...REQUIREMENTS, ...TOOLING]).length === 0) return null;
  const [packaging, others] = await Promise.all([
    textOf(PACKAGING),
    textOf([...REQUIREMENTS, "tox.ini", "noxfile.py"]),
  ]);
  const runner = await findRunner(names, read, packaging + others);
  if (runner === null) return null;
  if (names.has("uv.lock"))
    return { setup: "uv sync --frozen", checks: [{ command: `uv run --no-sync python ${runner}` }] };

  const wanted = [...present(REQUIREMENTS).map((name) => `-r ${name}`), ...editableInstall(names, packaging, runner)];
  if (wanted.length === 0) return { setup: null, checks: [{ command: `python3 ${runner}` }] };
  if (runner === "-m pytest") wanted.push("pytest");
  // What the worker's own Python has needs no download. Without -I it lists the root, so that every new file there
  // would make the set-up run again.
  return {
    setup: `python3 -I -m venv --system-site-packages .venv && .venv/bin/pip install ${wanted.join(" ")}`,
    checks: [{ command: `.venv/bin/python ${runner}` }],
  };
}
