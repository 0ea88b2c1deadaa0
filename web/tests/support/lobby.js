import { button, DESKTOP, expect, PHONE } from "./fixtures.js";
import { asText } from "./frames.js";

export const SIZES = Object.entries({ desktop: DESKTOP, phone: PHONE });

export const heading = (page) => page.getByRole("heading", { level: 1 });
export const link = (page, name) => page.getByRole("link", { name, exact: true });

/** Makes an invite from the lobby, and returns its link. */
export async function invite(page) {
  await button(page, "Invite a friend").click();
  await expect(heading(page)).toHaveText("Invite a friend");
  return page.getByLabel("Invite link", { exact: true }).inputValue();
}

/** Returns a `before` for visit that changes the text of each message from the server. */
export function rewriting(change) {
  return (page) =>
    page.routeWebSocket(/\/ws/, (socket) => {
      socket.connectToServer().onMessage(asText((text) => socket.send(change(text))));
    });
}
