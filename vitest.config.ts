export default {
  cacheDir: "tests/node_modules/.vite",
  test: { include: ["tests/**/*.test.ts"], testTimeout: 180_000, hookTimeout: 180_000, maxWorkers: 2 },
};
