import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Box, lacks, styleFile } from "../../support/box.ts";
import { until } from "../../support/host.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const DIR = `my app'$(touch pwned)`;
const team = (body) => ({
  [`home/${DIR}/.claude/settings.json`]: { outputStyle: "Team" },
  [`home/${DIR}/.claude/output-styles/Team.md`]: styleFile("description: d", body),
});
const copied = new Transcript("copied").prompt("SECRET").style("Concise").reply(100, { text: "SECRET" });

describe.skipIf(lacks("sshd"))("over a real sshd", () => {
  const local = new Box({ ...team("Same."), ...filesOf(new Transcript("mine").turns(undefined, 1)) });
  const homes = {
    a: new Box({ ...team("Same."), ...filesOf(copied) }),
    b: new Box({ ...team("Other."), ...filesOf(copied.fork("copied").turns(undefined, 20)) }),
    bare: new Box(),
  };
  const silent = createServer(() => undefined).unref();
  let sshd: ReturnType<Box["start"]>;
  const over = (...hosts) => ["--ssh-config", local.path("ssh_config"), ...hosts.flatMap((host) => ["--host", host])];

  beforeAll(async () => {
    const portOf = async (server) => (await once(server.listen(0, "127.0.0.1"), "listening")) && server.address().port;
    const probe = createServer();
    const port = await portOf(probe);
    probe.close();
    await local.sh("for key in host a b bare; do ssh-keygen -q -t ed25519 -N '' -f $key; done", { cwd: "keys" });
    // Each key lands in a home of its own, with a bare PATH and a chatty login.
    const logins = Object.entries(homes).map(([name, { home, root }]) => {
      const environment = `HOME=${home} PATH=${local.env.PATH.split(":")[1]} SHELL=/bin/false TMPDIR=${root}/tmp`;
      return `command="printf 'Welcome {'; cd ${home}; exec env -i ${environment} /bin/sh -c \\"$SSH_ORIGINAL_COMMAND\\"" ${local.read(`keys/${name}.pub`)}`;
    });
    const keys = local.path("keys");
    const hosts = Object.keys(homes).map((name) => `Host ${name}\n IdentityFile ${keys}/${name}\n`);
    local.write({
      "keys/authorized": logins.join(""),
      "keys/known": `[127.0.0.1]:${port} ${local.read("keys/host.pub")}`,
      sshd_config: `ListenAddress 127.0.0.1:${port}\nHostKey ${keys}/host\nAuthorizedKeysFile ${keys}/authorized\nPidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\nSetEnv HOME=${local.path("tmp")}\n`,
      ssh_config: `${hosts.join("")}Host silent\n Port ${await portOf(silent)}\nHost stranger\n UserKnownHostsFile /dev/null\nHost *\n HostName 127.0.0.1\n Port ${port}\n IdentitiesOnly yes\n IdentityFile ${keys}/none\n UserKnownHostsFile ${keys}/known\n`,
    });
    for (const box of [local, homes.a, homes.b]) await box.onstyle(["install", "--link"]);
    if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
    sshd = local.start(["/usr/sbin/sshd", "-D", "-e", "-f", local.path("sshd_config")]);
    await until(async () => (await local.run(["ssh", "-F", local.path("ssh_config"), "a", "true"])).status === 0);
  });
  afterAll(() => sshd.child.kill());

  test("doctor exits 0 where the machines agree, and marks the row where they do not", async () => {
    const options = { cwd: `home/${DIR}` };
    expect(await local.onstyle(["doctor", ...over("a")], options)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Loaded style +Team +Team/),
    });
    const { status, stdout } = await local.onstyle(["doctor", "--dir", `~/${DIR}`, ...over("a", "b")]);
    expect([status, stdout.match(/^! .*?(?= {2})/gm)]).toEqual([1, ["! Text hash"]]);
    const keys = { styles: { Team: { reminder: "Short", rules: [{ reply: { "max-lines": 5 } }] } } };
    homes.a.write({ "home/.claude/onstyle.yaml": keys });
    const differing = await local.onstyle(["doctor", ...over("a")], options);
    rmSync(homes.a.path("home/.claude/onstyle.yaml"));
    expect([differing.status, differing.stdout.match(/^! .*?(?= {2})/gm)]).toEqual([
      1,
      ["! Rules hash", "! Reminder hash"],
    ]);
    expect(homes.a.has("home/pwned")).toBe(false);
  });

  test("report merges the hosts, counts a copied session once, and sends no text", async () => {
    const { total, groups, partial } = await local.json(["report", "--by", "host", ...over("a", "b")]);
    expect([total.outputTokens, total.sessions, partial]).toEqual([121, 2, false]);
    expect(groups).toMatchObject([
      { name: "b", outputTokens: 120 },
      { name: "local", outputTokens: 1 },
    ]);
    expect((await homes.a.onstyle(["export", "usage"])).stdout).not.toContain("SECRET");
  });

  test("each failing host is named with its cause, while the others still report", async () => {
    const { status, stdout } = await local.onstyle([
      "report",
      "--json",
      "--timeout",
      "5",
      ...over("a", "bare", "silent", "stranger"),
    ]);
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      total: { outputTokens: 101 },
      partial: true,
      gaps: [
        /^bare: onstyle is not installed/,
        /^silent: no answer within 5 s/,
        /^stranger: .*Host key verification failed/,
      ].map((cause) => expect.stringMatching(cause)),
    });
  });

  test.each(["-oProxyCommand=true", "a;true", "$(true)", "a b"])("%s is refused as a host name", async (host) => {
    expect(await local.onstyle(["report", ...over(), `--host=${host}`])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not a host name"),
    });
  });
});
