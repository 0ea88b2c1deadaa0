/** A failure. Its code is one of the protocol's, a Cause, or "offline", "too_large" or "gone". */
export class RequestError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const offline = () => new RequestError("offline", "There is no connection to the server just now.");
