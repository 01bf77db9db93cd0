// Bytes and text, as kubectl has it: UTF-16 after its byte order mark, else UTF-8, with U+FFFD for any other byte.
import { Buffer } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** The byte order mark is dropped. */
export const decodeText: (bytes: Uint8Array) => string = legacyHookDecode;

/** False where decoding lost something, such as an accent in Latin-1. Such text is never written back. */
export function roundTrips(text: string): boolean {
  return !text.includes("\uFFFD");
}

/** In the encoding of `model`, and with its byte order mark. */
export function encodeLike(model: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(model);
  if (encoding === null) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}
