/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm run typecheck` covers all of the source, once.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
