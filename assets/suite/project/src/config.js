export function readConfig(env) {
  const port = env.PORT ?? 8080;
  return { port, adminPort: port + 1 };
}
