// Generated from the curation by gen.ts. Do not edit.
export const index: string = `
chat 04
daily 05
detail 03
get 05
host 06
member 17
nudg 16
one 15
owner 04
post 15
remind 17
scrum 05
show 03
stand 05 16
standup 05 16
team 04 15
tell 04
their 15
up 04 15
updat 15
ups 03 13
what 03
which 04
who 04
主 07
主持 07
人 05
会 07 17
会主 05
会提 16
信 03
催 16
催站 16
取 03
息 03
情 03
持 07
持人 05
持站 05
提 16
提醒 16
查 03
看 03
站 07 17
站会 07 17
获 03
询 03
详 03
谁 05
谁主 05
醒 16
`;
