/** One line with no control characters, terminal escapes, direction overrides or anything XML forbids. */
export const plainText = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, " ");

/** For HTML and SVG, in text and in quoted attributes. */
export const escapeMarkup = (text: string): string =>
  plainText(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
