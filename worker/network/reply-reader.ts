import type { IncomingHttpHeaders } from "node:http";
import { readApiError } from "@/core/agents/api-errors";
import { asFields, asList, dig, type Fields, parseFields, parseJson } from "@/core/agents/json";
import { NO_TOKENS } from "@/core/agents/spending";
import { errorOf, modelOf, type WireFormat } from "@/core/agents/wire-formats";
import { storable } from "@/core/text";
import { LineChunker } from "../output/chunker";
import type { ModelCall } from "./model-traffic";

/** A longer event or body is passed on, but not understood. */
const MAX_BYTES = 16 * 1024 * 1024;
const MAX_MODEL_CHARS = 200;
/** Most events are a word of text, and need no parsing. */
const OF_INTEREST = /"(usage(Metadata)?"\s*:\s*\{|error")/;
const STREAM_LINE = /^(data|event|id|retry)?:/;

/** Reads a model's answer as it passes, be it a stream of events or one JSON body, into its call. */
export class ReplyReader {
  private readonly lines = new LineChunker(MAX_BYTES);
  private body = "";

  constructor(
    private readonly call: ModelCall,
    private readonly format: WireFormat,
    private readonly answer: { status: number; headers: IncomingHttpHeaders },
    /** The gateway asked for the usage, so the client does not expect the event that holds nothing else. */
    private readonly hidesUsage: boolean,
  ) {
    call.isAccepted = answer.status < 300;
    if (answer.status >= 400) this.refuse(answer.status, null);
  }

  /** Returns what to pass on. */
  push(piece: Buffer): Buffer {
    const kept = this.read(this.lines.push(piece));
    return this.hidesUsage ? Buffer.from(kept) : piece;
  }

  end(): Buffer {
    const kept = this.read(this.lines.end());
    const parsed = parseJson(this.body);
    if (this.answer.status >= 400) this.refuse(this.answer.status, parsed ?? this.body);
    else for (const event of Array.isArray(parsed) ? parsed : [parsed]) this.apply(asFields(event));
    return Buffer.from(this.hidesUsage ? kept : "");
  }

  private read(chunks: Buffer[]): string {
    const lines = chunks.flatMap((chunk) => chunk.toString().split(/(?<=\n)/));
    return lines.filter((line) => this.readLine(line)).join("");
  }

  /** Returns whether the line is more than the usage. */
  private readLine(line: string): boolean {
    if (!STREAM_LINE.test(line)) {
      if (this.body.length < MAX_BYTES && line.trim()) this.body += line;
      return true;
    }
    const event = line.startsWith("data:") && OF_INTEREST.test(line) && parseFields(line.slice("data:".length));
    if (!event) return true;
    this.apply(event);
    return !(event.usage && asList(event.choices).length === 0);
  }

  private apply(event: Fields): void {
    const { call } = this;
    call.usage = this.format.usage(event, call.usage ?? NO_TOKENS) ?? call.usage;
    call.model ||= storable(modelOf(event).slice(0, MAX_MODEL_CHARS));
    const error = errorOf(event);
    const code = dig(error, "code");
    if (error) this.refuse(typeof code === "number" ? code : null, { error });
  }

  private refuse(status: number | null, body: unknown): void {
    this.call.isAccepted = false;
    this.call.refusal = readApiError({ status, body, headers: this.answer.headers, at: Date.now() });
  }
}

/** A streamed chat completion states its usage only if asked. Null if the request needs no change. */
export function askForUsage(body: Buffer): Buffer | null {
  const request = parseFields(body.toString());
  if (request?.stream !== true || dig(request, "stream_options", "include_usage") === true) return null;
  const stream_options = { ...asFields(request.stream_options), include_usage: true };
  return Buffer.from(JSON.stringify({ ...request, stream_options }));
}
