import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ClaimDetector, isClaim, COMPLETION_MARKER as MARKER } from "@/core/claim";
import { REDACTED, Redactor, redactText } from "@/core/secrets/redact";
import { logChunkSchema } from "@/protocol/log";
import { countLines, LineChunker } from "../../worker/output/chunker";
import { JobLog } from "../../worker/output/job-log";

const SEEDED = { seed: 1, numRuns: 500 };
const textOf = (...parts) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 40, size: "max" }).map((all) => all.join(""));
const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });

function cut(whole, lengths) {
  const pieces = [];
  for (let at = 0; at < whole.length; at += pieces.at(-1).length) {
    pieces.push(whole.slice(at, at + lengths[pieces.length % lengths.length]));
  }
  return pieces;
}

describe("a claim of done", () => {
  test.each([
    [`All done. ${MARKER}`, true],
    [`All done. ${MARKER}\r\n\n`, true],
    [`Done.\r\n  ${MARKER} \r\nSee the notes.`, true],
    [`I will not say ${MARKER} yet.`, false],
    [`Say ${MARKER}\nwhen it is done.`, false],
    [`${MARKER} <promise>`, false],
    ["COMPLETE, done, finished", false],
    ["", false],
  ])("%j is %s", (message, expected) => expect(isClaim(message)).toBe(expected));

  test("an echoed prompt is none, but the agent's own marker after it is", () => {
    const prompt = `When every criterion is met, end with:\n${MARKER}\n`;
    expect(isClaim(prompt, prompt)).toBe(false);
    expect(isClaim(`${prompt}${MARKER}`, prompt)).toBe(true);
    expect(isClaim(MARKER, prompt)).toBe(true);
  });

  test("is found however the stream is cut", () => {
    const property = fc.property(
      textOf(MARKER, "<promise>", "<", "\n", " ", "word", "word"),
      sizes,
      (text, lengths) => {
        const detector = new ClaimDetector();
        for (const piece of cut(text, lengths)) detector.push(piece);
        const expected = text.trimEnd().endsWith(MARKER) || text.split("\n").some((line) => line.trim() === MARKER);
        expect(detector.isClaim).toBe(expected);
      },
    );
    fc.assert(property, SEEDED);
  });
});

describe("the redactor", () => {
  test("masks a secret as it is and as JSON spells it, but no short value", () => {
    const secret = 'pä"ss/word\n<1>';
    const spelled = [
      secret,
      JSON.stringify(secret),
      JSON.stringify(JSON.stringify(secret)),
      'p\\u00e4\\"ss\\/word\\n<1>',
    ];
    expect(redactText(`${spelled.join(" ")} short`, [secret, "short"])).toBe(
      `${REDACTED} "${REDACTED}" "\\"${REDACTED}\\"" ${REDACTED} short`,
    );
  });

  test("masks it in a URL, in hex, and in base64 wherever it starts", () => {
    const text = fc.string({ unit: "grapheme", maxLength: 5 });
    const property = fc.property(text, fc.string({ minLength: 8, maxLength: 200 }), text, (before, secret, after) => {
      const around = Buffer.from(before + secret + after);
      for (const encoding of ["base64", "base64url"]) {
        const masked = redactText(around.toString(encoding), [secret]);
        expect(masked.replace(REDACTED, "").length).toBeLessThan((around.length - secret.length) * (4 / 3) + 6);
      }
      const whole = [encodeURIComponent(secret), Buffer.from(secret).toString("hex")];
      expect(whole.map((spelled) => redactText(spelled, [secret]))).toEqual([REDACTED, REDACTED]);
    });
    fc.assert(property, SEEDED);
    const long = "0123456789".repeat(9);
    expect(redactText(btoa(long).replace(/.{76}/, "$&\n"), [long])).toBe(`${REDACTED}\n${REDACTED}`);
  });

  test("hides exactly the secrets' bytes, also overlapping ones, however the stream is cut", () => {
    const secrets = ["abababab", "ababccccab", "ccccéccc"];
    const property = fc.property(textOf("ab", "abab", "cccc", "é", "\n", ...secrets), sizes, (text, lengths) => {
      const redactor = new Redactor(secrets);
      const pieces = cut(Buffer.from(text), lengths).map((piece) => redactor.push(piece));
      const output = Buffer.concat([...pieces, redactor.end()]).toString();
      const isSecret = (at) => secrets.some((s) => [...s].some((_, i) => i <= at && text.startsWith(s, at - i)));
      expect(output.replaceAll(REDACTED, "")).toBe([...text].filter((_, at) => !isSecret(at)).join(""));
      expect(output).toBe(redactText(text, secrets));
    });
    fc.assert(property, SEEDED);
  });

  test("holds back nothing that cannot be the start of a secret", () => {
    expect(`${new Redactor(["a-long-secret"]).push(Buffer.from("a line\nand a-lo"))}`).toBe("a line\nand ");
  });
});

describe("the chunker", () => {
  const chunksOf = (bytes, lengths) => {
    const chunker = new LineChunker(16);
    return [...cut(bytes, lengths).flatMap((piece) => chunker.push(piece)), ...chunker.end()];
  };

  test("keeps any bytes, in chunks within the limit", () => {
    const bytes = fc.array(fc.constantFrom(10, 13, 0, 97, 0x80, 0xc3, 0xf0, 0xff), { size: "medium" }).map(Buffer.from);
    const property = fc.property(bytes, sizes, (input, lengths) => {
      const chunks = chunksOf(input, lengths);
      expect(Buffer.concat(chunks)).toEqual(input);
      expect(chunks.filter((chunk) => chunk.length === 0 || chunk.length > 16)).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  test("cuts only a line that is too long, and never inside a character", () => {
    const property = fc.property(textOf("a", "bcd", "é", "漢", "😀", "\n"), sizes, (text, lengths) => {
      const chunks = chunksOf(Buffer.from(text), lengths);
      expect(chunks.map(String).join("")).toBe(text);
      const lines = text.split(/(?<=\n)/).filter(Boolean);
      if (lines.every((line) => Buffer.byteLength(line) <= 16)) {
        expect(chunks.reduce((sum, chunk) => sum + countLines(chunk), 0)).toBe(lines.length);
      }
    });
    fc.assert(property, SEEDED);
  });
});

describe("a job's log", () => {
  function slowServer() {
    const calls = [];
    let open = () => {};
    const opened = new Promise<void>((resolve) => {
      open = resolve;
    });
    const log = new JobLog([], (chunks) => {
      calls.push(chunks.map((chunk) => logChunkSchema.parse(chunk)));
      return opened;
    });
    return { log, calls, open };
  }

  test("sends the first line at once, and batches what comes while it waits", async () => {
    const { log, calls, open } = slowServer();
    const stdout = log.open("stdout");
    for (const piece of ["one\n", "two\n", "three\nfo", "ur"]) stdout.write(Buffer.from(piece));
    log.note("note");
    stdout.end();
    expect(calls).toHaveLength(1);
    open();
    await log.flush();
    expect(calls.map((call) => call.map((c) => [c.firstLine, c.lineCount, `${c.bytes}`]))).toEqual([
      [[0, 1, "one\n"]],
      [
        [1, 2, "two\nthree\n"],
        [3, 1, "note\n"],
        [4, 1, "four"],
      ],
    ]);
  });

  test("pushes back on the reader while the server does not answer", async () => {
    const { log, open } = slowServer();
    const stdout = log.open("stdout");
    const piece = Buffer.alloc(64 * 1024, "line\n");
    const answers = Array.from({ length: 20 }, () => stdout.write(piece));
    expect(answers[0]).toBeUndefined();
    expect(answers.at(-1)).toBeInstanceOf(Promise);
    open();
    await answers.at(-1);
    expect(log.isBackedUp).toBe(false);
    stdout.end();
  });
});
