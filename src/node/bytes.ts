/** Copies nothing if there is one piece, as when one job prints a great deal. */
export function joinBytes(pieces: Uint8Array<ArrayBuffer>[]): Uint8Array<ArrayBuffer> {
  return (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
}
