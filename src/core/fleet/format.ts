const GIGABYTE = 1024 ** 3;

function gigabytes(bytes: number): string {
  return (bytes / GIGABYTE).toFixed(bytes < 10 * GIGABYTE ? 1 : 0);
}

/** Such as "3.2 of 16 GB". */
export function formatRoom({ freeBytes, totalBytes }: { freeBytes: number; totalBytes: number }): string {
  return `${gigabytes(freeBytes)} of ${gigabytes(totalBytes)} GB`;
}
