const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function withRetry(call, wait = pause) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await call();
    } catch (error) {
      if (attempt === 4 || error.status < 500) throw error;
      await wait(Math.min(250 * 2 ** attempt, 1500));
    }
  }
}
