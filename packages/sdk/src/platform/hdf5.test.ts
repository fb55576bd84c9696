import { expect, test } from "vitest";
import { withTimeLimit } from "./hdf5.node.js";

test("endless work is given up, and other work returns or throws as usual", () => {
  const spin = () => {
    for (;;);
  };
  expect(withTimeLimit(0.01, spin)).toBeUndefined();
  expect(withTimeLimit(60, () => 7)).toEqual({ result: 7 });
  expect(() => withTimeLimit(60, () => JSON.parse(""))).toThrow(SyntaxError);
});
