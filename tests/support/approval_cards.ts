import { waitUntil } from "./hosts.ts";

export const APPROVER = "ou_chenjing";

/** Returns the parts of an approval card's JSON. */
export function parseCard({ header, body: { elements } }) {
  const buttons = elements.filter(({ tag }) => tag === "button").map(({ behaviors }) => behaviors[0].value);
  return {
    title: header.title.content,
    body: elements[0].text.content,
    status: elements[2].text.content,
    buttons,
    approveValue: buttons.find(({ approved }) => approved),
    declineValue: buttons.find(({ approved }) => !approved),
  };
}

/** Returns the approval cards in `sandbox`, in their current state. */
export const listCards = (sandbox) =>
  sandbox.chats.messages.filter(({ content }) => content.includes('"element_id":"mud_approval"'))
    .map(({ message_id: messageId, content }) => ({ messageId, content, ...parseCard(JSON.parse(content)) }));

/** Returns the number of sent messages that contain `text` and are not approval cards. */
export const countMessages = (sandbox, text) =>
  sandbox.chats.messages.filter(({ content }) => content.includes(text) && !content.includes("mud_approval")).length;

/** Clicks the button with `value` on `card`, and returns the callback's response. */
export async function clickButton(sandbox, { messageId }, value, operator = APPROVER) {
  return (await sandbox.events.clickCard({ messageId, operator, value })).response;
}

/** Waits for the card at `index` and approves it. Unlike a person, a test can click before the card's id is stored. */
export async function approveCard(sandbox, index = 0) {
  await waitUntil(() => listCards(sandbox).length > index);
  const card = listCards(sandbox)[index];
  await waitUntil(async () => (await clickButton(sandbox, card, card.approveValue))?.card !== undefined);
}
