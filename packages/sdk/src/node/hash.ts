import type { Hash } from "node:crypto";
import { createReadStream } from "node:fs";

/** Loading node:crypto takes milliseconds that a run which saves nothing can keep. */
export const createSha256 = async (): Promise<Hash> => (await import("node:crypto")).createHash("sha256");

export const sha256Of = async (content: Uint8Array | string): Promise<string> =>
  (await createSha256()).update(content).digest("hex");

export async function sha256OfFile(path: string): Promise<string> {
  const hash = await createSha256();
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return hash.digest("hex");
}
