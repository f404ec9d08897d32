const ATTENDEES = ["张三", "李四", "王五"];

export const recipes = [{
  job: 9,
  request: "我今天有什么会 / What meetings do I have today?",
  calls: [["calendar.list_events", {}]],
}, {
  job: 10,
  request: "约三人下周开半小时会，订会议室 / Book 30 minutes and a room for three people",
  calls: [
    ["calendar.find_free_slots", { attendees: ATTENDEES, since: "下周", minutes: 30, room: "any", max_items: 3 }],
    ["calendar.create_event", ({ items: [slot] }) => ({
      summary: "项目对齐",
      start: slot.start,
      attendees: ATTENDEES,
      room: slot.room.name,
    })],
  ],
}, {
  job: 11,
  request: "把本周例会挪到周四，加上王五 / Move this week's meeting and add Wang Wu",
  calls: [["calendar.update_event", { event: "例会", on: "本周", start: "本周四", add_attendees: ["王五"] }]],
}, {
  job: 12,
  request: "我有哪些逾期任务？把第一个标完成 / List overdue tasks; finish the first",
  calls: [
    ["task.list_tasks", { status: "overdue" }],
    ["task.complete_task", ({ items: [first] }) => ({ task: first.task_id })],
  ],
}, {
  job: 13,
  request: "把会议纪要里的待办分给大家 / Assign the meeting's action items",
  calls: [
    ["minutes.read_transcript", { minutes: "https://example.feishu.cn/minutes/obcnWeekly" }],
    ["task.create_tasks", {
      tasks: [
        { summary: "完成登录接口", assignees: ["张三"], due: "周五" },
        { summary: "交付设计稿", assignees: ["李四"], due: "下周一" },
      ],
    }],
  ],
}];
