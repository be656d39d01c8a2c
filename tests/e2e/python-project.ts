import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { git, makeRepository, temporaryFolder, writeFiles } from "../support";
import { PRD, runTwoAtOnce } from "./two-at-once";

const WHEEL = "greeting-1.0-py3-none-any.whl";

// The port can be had only once, so two jobs that shared it would fail.
const CONFTEST = `import socket, time, pytest

@pytest.fixture(scope="session", autouse=True)
def port():
    with socket.create_server(("127.0.0.1", 8000)):
        time.sleep(1)
        yield
`;

const checkout = makeRepository({
  "prd.json": PRD,
  ".gitignore": "__pycache__\n",
  "requirements.txt": `pytest\n./${WHEEL}\n`,
  "conftest.py": CONFTEST,
  "test_start.py": "import greeting\n\ndef test_word():\n    assert greeting.WORD == 'hello'\n",
});
// A dependency for pip to install, since there is no registry here.
const contents = temporaryFolder("wheel");
writeFiles(contents, {
  "greeting.py": "WORD = 'hello'\n",
  "greeting-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n",
  "greeting-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  "greeting-1.0.dist-info/RECORD": "",
});
execFileSync("python3", ["-m", "zipfile", "-c", join(checkout, WHEEL), "greeting.py", "greeting-1.0.dist-info"], {
  cwd: contents,
});
git(checkout, "add", WHEEL);
git(checkout, "commit", "-m", "Add a dependency");

const { landed, output } = await runTwoAtOnce(
  checkout,
  "cp test_start.py test_$RALPH_STORY_ID.py && .venv/bin/python -m pytest",
);
expect(landed).toEqual(["prd.json", "progress.txt", "test_A.py", "test_B.py"]);
expect(output).toContain("3 passed");
expect(output.match(/Set-up: python3 -I -m venv/g)).toHaveLength(1);
