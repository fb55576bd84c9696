import { useEffect, useState } from "react";

const PAUSE_MS = 200;

/** The text as it stood at the last pause in typing, so that "0." on the way to "0.3" draws no complaint. */
export function useSettled<Text extends string | undefined>(text: Text): Text {
  const [settled, setSettled] = useState<Text>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled ?? text;
}
