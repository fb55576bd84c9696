import regular from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf?inline";
import bold from "@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf?inline";
import { create, type Font } from "fontkit";

function open(url: string): Font {
  const text = atob(url.slice(url.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return create(bytes) as Font;
}

export const fonts = { regular: open(regular), bold: open(bold) };
