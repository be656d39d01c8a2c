/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm run typecheck` covers all of the source, once.
  typescript: { ignoreBuildErrors: true },
  // A browser asks for this whenever a page names no icon, as one may while its metadata is on the way.
  rewrites: async () => [{ source: "/favicon.ico", destination: "/icons/icon-192.png" }],
  // A page that nobody opens then costs no memory.
  experimental: { preloadEntriesOnStart: false },
  turbopack: { root: import.meta.dirname },
};
