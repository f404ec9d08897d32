import type { Router } from "../server.ts";
import { createPdf } from "../chats/sample_files.ts";
import { DEMO_USER_ID, type People } from "../people.ts";
import { serveMailOrganizing } from "./organizing.ts";
import { serveMailReading } from "./reading.ts";
import { serveMailSending } from "./sending.ts";
import { type Mail, type Mailboxes, MailStore } from "./store.ts";

const HOUR_MS = 3_600_000;

function seedMail(store: MailStore, now: number): void {
  const mailbox = store.get(DEMO_USER_ID);
  const customer = { mail_address: "linyue@xinghe.example", name: "林悦" };
  const salesperson = store.get("ou_wangwu").owner;
  const addMail = (
    id: string,
    hoursAgo: number,
    fields: Pick<Mail, "subject" | "head_from" | "text"> & Partial<Mail>,
  ): number =>
    mailbox.messages.push({
      message_id: `mail_${id}`,
      thread_id: `thread_${id}`,
      smtp_message_id: `${id}@example.com`,
      to: [mailbox.owner],
      folder_id: "INBOX",
      label_ids: [],
      time: now - hoursAgo * HOUR_MS,
      ...fields,
    });

  mailbox.folders.push({ id: "7100000000000000001", name: "客户", parent_folder_id: "0" });
  mailbox.labels.push({ id: "7200000000000000001", name: "待跟进" });
  addMail("budget", 72, {
    subject: "下季度预算",
    head_from: store.get("ou_zhaoliu").owner,
    text: "请按去年的模板填写，周五前发我。",
    label_ids: ["FLAGGED"],
  });
  addMail("schedule", 26, {
    subject: "Atlas 验收安排",
    head_from: mailbox.owner,
    to: [customer],
    text: "林悦你好，月底验收，你们哪天方便？",
    folder_id: "SENT",
  });
  addMail("acceptance", 2, {
    thread_id: "thread_schedule",
    references: "<schedule@example.com>",
    subject: "Re: Atlas 验收安排",
    head_from: customer,
    cc: [salesperson],
    text: "最后一个周五可以，验收清单见附件。",
    html: "<p>最后一个<b>周五</b>可以，验收清单见附件。</p>",
    attachments: [{
      id: "attachment_checklist",
      filename: "验收清单.pdf",
      bytes: createPdf(["Atlas acceptance checklist", "1. Report export", "2. Single sign-on"]),
    }],
    label_ids: ["UNREAD"],
  });
}

export function serveMail(api: Router, people: People): Mailboxes {
  const store = new MailStore(people);
  seedMail(store, api.now());
  serveMailReading(api, store);
  serveMailOrganizing(api, store);
  serveMailSending(api, store);
  return store;
}
