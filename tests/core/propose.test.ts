import { expect, test } from "vitest";
import { proposeChecks } from "@/core/proof/propose";

const manifest = (scripts) => JSON.stringify({ scripts });
const pip = (what) => `python3 -I -m venv --system-site-packages .venv && .venv/bin/pip install ${what}`;

test.each([
  [
    { "package.json": `\uFEFF${manifest({ test: "a", lint: "b" })}`, "package-lock.json": "" },
    "npm ci",
    ["npm run lint", "npm test"],
  ],
  [
    { "package.json": manifest({ build: "a" }), "pnpm-lock.yaml": "" },
    "pnpm install --frozen-lockfile",
    ["pnpm run build"],
  ],
  [{ "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1' }) }, null, []],
  [{ "Cargo.toml": "" }, null, ["cargo test"]],
  [{ "go.mod": "" }, null, ["go vet ./...", "go test ./..."]],
  [{ "pyproject.toml": "[tool.pytest.ini_options]" }, null, ["python3 -m pytest"]],
  [
    { "package.json": manifest({ pretest: "npm run all", all: "npm run lint", lint: "a", test: "b" }) },
    null,
    ["npm test"],
  ],
  [{ "package.json": manifest({ lint: "a", test: "npm --prefix web run lint" }) }, null, ["npm run lint", "npm test"]],
  [
    { "setup.py": "", "tox.ini": "commands = {envpython} -m unittest", "tests/__init__.py": "" },
    null,
    ["python3 -m unittest"],
  ],
  [{ "setup.py": "", "tests/test_a.py": "" }, null, ["python3 -m pytest"]],
  [{ "requirements.txt": "mkdocs", "tests/a.c": "" }, null, []],
  [{ "manage.py": "", "requirements.txt": "django" }, pip("-r requirements.txt"), [".venv/bin/python manage.py test"]],
  [{ "setup.py": "", "tests/runtests.py": "" }, pip("-e ."), [".venv/bin/python tests/runtests.py"]],
  [
    { "pyproject.toml": "[project]\n[tool.pytest]", "src/a.py": "" },
    pip("-e . pytest"),
    [".venv/bin/python -m pytest"],
  ],
  [
    {
      "pyproject.toml":
        '[project]\r\n[project.optional-dependencies]\r\ndev = []\r\ntests = ["pytest"]\r\n[x]\r\ntest = 1',
    },
    pip("-e '.[tests]' pytest"),
    [".venv/bin/python -m pytest"],
  ],
  [{ "pyproject.toml": "pytest", "uv.lock": "" }, "uv sync --frozen", ["uv run --no-sync python -m pytest"]],
  [{ Makefile: "all:\r\n\ta\r\ncheck: all\r\n\tb\r\n" }, null, ["make check"]],
])("proposes checks from the repository (%#)", async (files, setup, commands) => {
  const proposal = await proposeChecks(
    new Set(Object.keys(files).map((path) => path.split("/")[0])),
    async (path) => files[path] ?? null,
  );
  expect(proposal).toEqual({ setup, checks: commands.map((command) => ({ command })) });
});
