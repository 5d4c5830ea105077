// Talks to the server.

export class Refused extends Error {
  /** @param {string} why @param {boolean} isStale */
  constructor(why, isStale) {
    super(why);
    this.isStale = isStale;
  }
}

/** @typedef {{ do: string } & Record<string, unknown>} Command */

/**
 * @param {Command} command
 * @returns {Promise<any>} The reply, whose shape depends on the command.
 */
export async function ask(command) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch("/table", request).catch(() => {
    throw new Refused("The table has closed. Start `houserule serve` again to go on.", false);
  });
  const reply = await response.json();
  if (!response.ok) throw new Refused(reply.error, response.status === 409);
  return reply;
}
