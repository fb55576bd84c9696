import type { Tone } from "@truer/sdk";
import { Chalk, type ColorSupportLevel } from "chalk";

const levelOfDepth: Record<number, ColorSupportLevel> = { 4: 1, 8: 2, 24: 3 };

/** Node's colour depth honours NO_COLOR and FORCE_COLOR. Output that is piped is never styled. */
export const style = new Chalk({
  level: process.stdout.isTTY ? (levelOfDepth[process.stdout.getColorDepth()] ?? 0) : 0,
});

export type Paint = (text: string) => string;

/** Told apart with any kind of colour blindness, and legible on light and dark backgrounds. */
export const tones: Record<Tone, Paint> = {
  honest: (text) => style.hex("#2f9be0")(text),
  biased: (text) => style.hex("#e07a1f")(text),
  noise: (text) => style.hex("#8c8c8c")(text),
  neutral: (text) => text,
};

export const accent = tones.honest;
export const caution = tones.biased;
export const faint = tones.noise;
export const strong: Paint = (text) => style.bold(text);
