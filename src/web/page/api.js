// Talks to the server. Addresses are relative, so that a seat's link leads them all.

export class Refused extends Error {
  /** @param {string} why @param {number} status It is 0 if the server is out of reach. */
  constructor(why, status) {
    super(why);
    this.status = status;
  }
}

export const STATUS = { unreachable: 0, gone: 404, stale: 409 };

/** @typedef {{ do: string } & Record<string, unknown>} Command */

/**
 * @param {Command} command
 * @returns {Promise<any>} The reply, whose shape depends on the command.
 */
export async function ask(command) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(command) };
  const response = await fetch("table", request).catch(() => null);
  // A proxy answers for a closed table with a page of its own.
  const reply = await response?.json().catch(() => null);
  if (!response || !reply) throw new Refused("The table has closed, or is out of reach.", STATUS.unreachable);
  if (!response.ok) throw new Refused(reply.error, response.status);
  return reply;
}
