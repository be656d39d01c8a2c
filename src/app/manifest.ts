import type { MetadataRoute } from "next";
import { PALETTES } from "@/lib/theme/palettes";

export default function manifest(): MetadataRoute.Manifest {
  return {
    id: "/",
    name: "Ralph Fleet",
    short_name: "Ralph Fleet",
    description: "Watch, steer and approve coding agents.",
    start_url: "/",
    display: "standalone",
    background_color: PALETTES.dark.page,
    theme_color: PALETTES.dark.page,
    icons: [
      { src: "/icons/icon-192.png", sizes: "192x192", type: "image/png" },
      { src: "/icons/icon-512.png", sizes: "512x512", type: "image/png" },
      { src: "/icons/icon-512.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
  };
}
